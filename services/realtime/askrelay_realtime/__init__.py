"""Everything that people's browsers call."""
