"""Raw posts from files, pipes and Python records."""
