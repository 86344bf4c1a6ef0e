"""The exceptions of `tf.errors`."""

from tensorflow.python.framework.errors_impl import *  # noqa: F403
