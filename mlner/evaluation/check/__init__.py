"""What a labelled corpus holds, and what is wrong with it."""
