"""Another path that programs import `utils` by."""

from tensorflow.python.saved_model.utils import *  # noqa: F403
