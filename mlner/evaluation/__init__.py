"""Scores, corpus checks and the name audit."""
