"""Posts from files and pipes, and results to them, in flat memory."""
