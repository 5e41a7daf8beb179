"""Counts of entities, their trends and their charts."""

from mlner.counting.api import count_entities

__all__ = ["count_entities"]
