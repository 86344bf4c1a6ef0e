"""Another path that programs import `signature_def_utils` by."""

from tensorflow.python.saved_model.signature_def_utils import *  # noqa: F403
