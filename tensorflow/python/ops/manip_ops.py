"""Rolling a tensor."""

from tensorflow.python.ops import gen_manip_ops
from tensorflow.python.util.tf_export import tf_export

roll = tf_export("roll", "manip.roll")(gen_manip_ops.roll)
