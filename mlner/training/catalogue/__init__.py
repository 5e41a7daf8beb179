"""Learns what resolving names needs: case endings, cross-script spelling and the ordinary words."""
