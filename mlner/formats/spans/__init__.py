"""Formats that give an entity as offsets into a text."""
