"""Labelled corpora and submissions, one module a format."""
