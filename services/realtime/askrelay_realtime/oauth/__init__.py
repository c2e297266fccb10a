"""The OAuth authorization server for agents. It is imported only if ASKRELAY_OAUTH is on."""
