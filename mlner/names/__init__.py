"""The user's own names."""
