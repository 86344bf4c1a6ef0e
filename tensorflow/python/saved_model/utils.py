"""TensorInfos, by which signatures name tensors; and the places of a SavedModel's parts."""

import os
from typing import Any

from tensorflow.core.protobuf import meta_graph_pb2
from tensorflow.python.framework import dtypes, graph_io, ops
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.lib.io import file_io
from tensorflow.python.saved_model import constants
from tensorflow.python.util.tf_export import tf_export

TensorInfo = tf_export("TensorInfo")(meta_graph_pb2.TensorInfo)


@tf_export("saved_model.build_tensor_info", "saved_model.utils.build_tensor_info")
def build_tensor_info(tensor: Any) -> Any:
  """Returns the TensorInfo of a tensor, variable or SparseTensor."""
  info = TensorInfo(
    dtype=dtypes.as_dtype(tensor.dtype).as_datatype_enum, tensor_shape=tensor.get_shape().as_proto()
  )
  if isinstance(tensor, SparseTensor):
    info.coo_sparse.indices_tensor_name = tensor.indices.name
    info.coo_sparse.values_tensor_name = tensor.values.name
    info.coo_sparse.dense_shape_tensor_name = tensor.dense_shape.name
  else:
    info.name = tensor.name
  return info


def build_tensor_info_from_op(op: ops.Operation) -> Any:
  """Returns a TensorInfo that names an operation."""
  return TensorInfo(name=op.name, tensor_shape=TensorShape(None).as_proto())


@tf_export(
  "saved_model.get_tensor_from_tensor_info", "saved_model.utils.get_tensor_from_tensor_info"
)
def get_tensor_from_tensor_info(
  tensor_info: Any, graph: ops.Graph | None = None, import_scope: str | None = None
) -> Any:
  """Returns the Tensor or SparseTensor that a TensorInfo names, or raises KeyError."""
  searched = graph or ops.get_default_graph()

  def find(name: str) -> ops.Tensor:
    return searched.get_tensor_by_name(ops.prepend_name_scope(name, import_scope))

  if tensor_info.HasField("name"):
    return find(tensor_info.name)
  if not tensor_info.HasField("coo_sparse"):
    raise ValueError("Invalid TensorInfo.encoding: it has neither a name nor coo_sparse.")
  parts = tensor_info.coo_sparse
  names = parts.indices_tensor_name, parts.values_tensor_name, parts.dense_shape_tensor_name
  return SparseTensor(*map(find, names))


def get_element_from_tensor_info(
  tensor_info: Any, graph: ops.Graph | None = None, import_scope: str | None = None
) -> Any:
  """Returns the Tensor or Operation that a TensorInfo names, or raises KeyError."""
  name = ops.prepend_name_scope(tensor_info.name, import_scope)
  return (graph or ops.get_default_graph()).as_graph_element(name)


def get_variables_dir(export_dir: Any) -> str:
  return os.path.join(graph_io.as_path(export_dir), constants.VARIABLES_DIRECTORY)


def get_variables_path(export_dir: Any) -> str:
  """Returns the prefix of a SavedModel's checkpoint."""
  return os.path.join(get_variables_dir(export_dir), constants.VARIABLES_FILENAME)


def get_assets_dir(export_dir: Any) -> str:
  return os.path.join(graph_io.as_path(export_dir), constants.ASSETS_DIRECTORY)


def get_or_create_variables_dir(export_dir: Any) -> str:
  file_io.recursive_create_dir(get_variables_dir(export_dir))
  return get_variables_dir(export_dir)


def get_or_create_assets_dir(export_dir: Any) -> str:
  file_io.recursive_create_dir(get_assets_dir(export_dir))
  return get_assets_dir(export_dir)
