"""Keeping a call open until its question ends."""
