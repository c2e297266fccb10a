"""Web Push delivery."""
