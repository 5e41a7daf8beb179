"""Raw posts from files, pipes and Python records. `exports` has a module for each producer."""
