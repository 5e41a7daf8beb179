"""Everything that prediction needs: features, the model folder and the taggers. No TensorFlow."""
