"""The op that spells out beams."""

from tensorflow.python.framework import ops
from tensorflow.python.ops import gen_nn_ops

gather_tree = gen_nn_ops.gather_tree
ops.NotDifferentiable("GatherTree")
