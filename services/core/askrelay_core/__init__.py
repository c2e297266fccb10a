"""What the services share: the rules of a question, the store, settings and errors."""

__version__ = "0.1.0"
