"""Another path that programs import `loader` by."""

from tensorflow.python.saved_model.loader import *  # noqa: F403
