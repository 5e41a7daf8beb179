"""Who a mention stands for: the catalogue, keys and display names, and the user's own names."""
