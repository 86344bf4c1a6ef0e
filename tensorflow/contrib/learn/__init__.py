"""The forerunner of `tf.estimator`, as another interface to it."""

from tensorflow.contrib.learn.python.learn import *  # noqa: F403
