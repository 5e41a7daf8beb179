"""Making models. The only part of mlner that imports TensorFlow."""
