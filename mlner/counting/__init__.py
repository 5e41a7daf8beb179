"""Counts of entities, and their charts."""

from mlner.counting.counts import count_entities

__all__ = ["count_entities"]
