"""Helpers of Keras's layers and models."""

from tensorflow.python.keras import public_names

__getattr__ = public_names.getter(__name__, "tensorflow.keras.utils")
