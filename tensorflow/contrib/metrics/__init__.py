"""The older face of `tf.metrics`, and metrics that it lacks."""
# ruff: noqa: F401, F403

from tensorflow.contrib.metrics.python.metrics.classification import accuracy, f1_score
from tensorflow.contrib.metrics.python.ops.metric_ops import *
from tensorflow.python.ops.confusion_matrix import confusion_matrix
from tensorflow.python.ops.sets_impl import set_difference, set_intersection, set_size, set_union
