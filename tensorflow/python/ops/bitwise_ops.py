"""Functions of the bits of integers: `tf.bitwise`."""

from tensorflow.python.ops import gen_bitwise_ops
from tensorflow.python.util.tf_export import tf_export

bitwise_and = tf_export("bitwise.bitwise_and")(gen_bitwise_ops.bitwise_and)
bitwise_or = tf_export("bitwise.bitwise_or")(gen_bitwise_ops.bitwise_or)
bitwise_xor = tf_export("bitwise.bitwise_xor")(gen_bitwise_ops.bitwise_xor)
invert = tf_export("bitwise.invert")(gen_bitwise_ops.invert)
left_shift = tf_export("bitwise.left_shift")(gen_bitwise_ops.left_shift)
right_shift = tf_export("bitwise.right_shift")(gen_bitwise_ops.right_shift)
population_count = gen_bitwise_ops.population_count
