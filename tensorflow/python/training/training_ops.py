"""The optimizers' update ops, under the module path that custom optimizers import."""

from tensorflow.python.ops.gen_training_ops import *  # noqa: F403
