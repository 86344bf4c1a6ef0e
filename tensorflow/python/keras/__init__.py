"""Keras in graph mode, and the layers that all of the layer libraries share."""

from tensorflow.python.keras.public_names import getter as _getter

__getattr__ = _getter(__name__, "tensorflow.keras")
