"""askrelay lets any MCP agent put a question to a person. Only the names in `__all__` are public."""

from askrelay_core import __version__

__all__ = ["__version__"]
