"""Another path that programs import `main_op` by."""

from tensorflow.python.saved_model.main_op import *  # noqa: F403
