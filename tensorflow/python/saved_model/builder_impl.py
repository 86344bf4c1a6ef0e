"""Another path that programs import `builder` by."""

from tensorflow.python.saved_model.builder import *  # noqa: F403
