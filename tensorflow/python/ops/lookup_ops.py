"""Lookup tables."""

from tensorflow.python.framework import ops
from tensorflow.python.ops import control_flow_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("tables_initializer", "initializers.tables_initializer", "initialize_all_tables")
def tables_initializer(name: str = "init_all_tables") -> ops.Operation:
  """Returns an operation that runs the collection `GraphKeys.TABLE_INITIALIZERS`."""
  return control_flow_ops.group(*ops.get_collection(ops.GraphKeys.TABLE_INITIALIZERS), name=name)
