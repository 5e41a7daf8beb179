"""How the shipped models are made from a data folder."""
