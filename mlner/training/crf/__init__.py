"""Training the `crf` preset."""
