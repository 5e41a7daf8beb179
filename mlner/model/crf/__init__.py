"""The `crf` preset at prediction time."""
