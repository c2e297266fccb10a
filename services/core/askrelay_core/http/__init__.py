"""The HTTP plumbing that the services share."""
