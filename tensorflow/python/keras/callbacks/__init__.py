"""Objects that are told of each stage of training."""

from tensorflow.python.keras import public_names

__getattr__ = public_names.getter(__name__, "tensorflow.keras.callbacks")
