"""The subcommands. Each imports its service when it runs, so that the others start quickly."""
