"""Programs written for TensorFlow 2 call these to get graph mode, which is the only mode here."""

from tensorflow.python.util.tf_export import tf_export


@tf_export(
  "disable_v2_behavior",
  "disable_eager_execution",
  "disable_v2_tensorshape",
  "disable_control_flow_v2",
  "disable_tensor_equality",
)
def disable_v2_behavior() -> None:
  """Does nothing, since TensorFlow 2's behaviours are always off."""


@tf_export("executing_eagerly")
def executing_eagerly() -> bool:
  """Returns False: ops are always added to a graph."""
  return False
