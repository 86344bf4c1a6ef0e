"""The framework's main names, under the module path that programs import them from."""

from tensorflow.python.framework.common_shapes import RegisterShape
from tensorflow.python.framework.conversion import (
  convert_n_to_tensor,
  convert_to_tensor,
  internal_convert_n_to_tensor,
  internal_convert_to_tensor,
  register_tensor_conversion_function,
)
from tensorflow.python.framework.default_graph import (
  _get_graph_from_inputs,
  add_to_collection,
  add_to_collections,
  colocate_with,
  container,
  control_dependencies,
  device,
  get_all_collection_keys,
  get_collection,
  get_collection_ref,
  get_default_graph,
  get_name_scope,
  has_default_graph,
  init_scope,
  name_from_scope_name,
  name_scope,
  op_scope,
  prepend_name_scope,
  reset_default_graph,
  strip_name_scope,
)
from tensorflow.python.framework.gradient_registry import (
  NoGradient,
  NotDifferentiable,
  RegisterGradient,
  get_gradient_function,
)
from tensorflow.python.framework.graph import Graph
from tensorflow.python.framework.graph_collections import GraphKeys
from tensorflow.python.framework.indexed_slices import (
  IndexedSlices,
  IndexedSlicesValue,
  convert_n_to_tensor_or_indexed_slices,
  convert_to_tensor_or_indexed_slices,
  internal_convert_n_to_tensor_or_indexed_slices,
  internal_convert_to_tensor_or_indexed_slices,
)
from tensorflow.python.framework.op_statistics import (
  OpStats,
  RegisterStatistics,
  get_stats_for_node_def,
)
from tensorflow.python.framework.operation import Operation
from tensorflow.python.framework.proto_functions import (
  get_collection_proto_type,
  get_from_proto_function,
  get_to_proto_function,
  register_proto_function,
)
from tensorflow.python.framework.stacks import default_session, get_default_session
from tensorflow.python.framework.tensor import (
  Tensor,
  TensorLike,
  _as_graph_element,
  _TensorLike,
  is_dense_tensor_like,
)

__all__ = [
  "Graph",
  "GraphKeys",
  "IndexedSlices",
  "IndexedSlicesValue",
  "NoGradient",
  "NotDifferentiable",
  "OpStats",
  "Operation",
  "RegisterGradient",
  "RegisterShape",
  "RegisterStatistics",
  "Tensor",
  "TensorLike",
  "_TensorLike",
  "_as_graph_element",
  "_get_graph_from_inputs",
  "add_to_collection",
  "add_to_collections",
  "colocate_with",
  "container",
  "control_dependencies",
  "convert_n_to_tensor",
  "convert_n_to_tensor_or_indexed_slices",
  "convert_to_tensor",
  "convert_to_tensor_or_indexed_slices",
  "default_session",
  "device",
  "get_all_collection_keys",
  "get_collection",
  "get_collection_proto_type",
  "get_collection_ref",
  "get_default_graph",
  "get_default_session",
  "get_from_proto_function",
  "get_gradient_function",
  "get_name_scope",
  "get_stats_for_node_def",
  "get_to_proto_function",
  "has_default_graph",
  "init_scope",
  "internal_convert_n_to_tensor",
  "internal_convert_n_to_tensor_or_indexed_slices",
  "internal_convert_to_tensor",
  "internal_convert_to_tensor_or_indexed_slices",
  "is_dense_tensor_like",
  "name_from_scope_name",
  "name_scope",
  "op_scope",
  "prepend_name_scope",
  "register_proto_function",
  "register_tensor_conversion_function",
  "reset_default_graph",
  "strip_name_scope",
]
