"""Training the network in Keras."""
