"""Recall on groups of names."""
