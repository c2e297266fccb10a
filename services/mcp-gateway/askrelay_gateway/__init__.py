"""Everything that agents call."""
