"""TensorFlow and Keras, imported quietly."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN builds a kernel for each new shape, and nearly every batch has its own.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")

import keras
import tensorflow as tf

from mlner.errors import MlnerError

if keras.backend.backend() != "tensorflow":
    raise MlnerError(f"Keras is running on {keras.backend.backend()}. Set KERAS_BACKEND=tensorflow to train.")

__all__ = ["keras", "tf"]
