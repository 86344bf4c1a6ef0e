"""Functions from a GraphDef to a smaller one, under the path that programs import them from."""

from tensorflow.python.framework.graph_util_impl import (
  convert_variables_to_constants,
  extract_sub_graph,
  must_run_on_cpu,
  remove_training_nodes,
  tensor_shape_from_node_def_name,
)

__all__ = [
  "convert_variables_to_constants",
  "extract_sub_graph",
  "must_run_on_cpu",
  "remove_training_nodes",
  "tensor_shape_from_node_def_name",
]
