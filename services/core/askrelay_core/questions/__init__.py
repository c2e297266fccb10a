"""The rules of a question, as pure functions."""
