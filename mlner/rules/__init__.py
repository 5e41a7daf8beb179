"""Dates, times, money and numbers by rule."""
