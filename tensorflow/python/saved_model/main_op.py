"""The usual operation for a SavedModel to run when it is loaded."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.ops import control_flow_ops, lookup_ops, variables
from tensorflow.python.util.tf_export import tf_export


@tf_export("saved_model.main_op.main_op")
def main_op() -> ops.Operation:
  """Returns an operation that initializes all variables and tables.

  It runs after the restore, so the global variables lose their saved values. To keep those, use
  `tf.group(tf.local_variables_initializer(), tf.tables_initializer())`.
  """
  return control_flow_ops.group(
    variables.global_variables_initializer(),
    variables.local_variables_initializer(),
    lookup_ops.tables_initializer(),
  )


@tf_export("saved_model.main_op_with_restore", "saved_model.main_op.main_op_with_restore")
def main_op_with_restore(restore_op_name: Any) -> ops.Operation:
  """Returns an operation that runs `main_op()` and a restore, given as an operation or its name."""
  restore = ops.get_default_graph().as_graph_element(restore_op_name)
  with ops.control_dependencies([main_op()]):
    return control_flow_ops.group(restore)
