"""Dealing rows out to several tensors, and merging them again."""

from tensorflow.python.ops import gen_data_flow_ops
from tensorflow.python.util.tf_export import tf_export

dynamic_partition = tf_export("dynamic_partition")(gen_data_flow_ops.dynamic_partition)
dynamic_stitch = tf_export("dynamic_stitch")(gen_data_flow_ops.dynamic_stitch)
parallel_dynamic_stitch = gen_data_flow_ops.parallel_dynamic_stitch
