"""Set-up for the hosts that run agents."""
