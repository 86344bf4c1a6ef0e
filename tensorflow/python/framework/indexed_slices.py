"""Some rows of a larger tensor."""

import collections
from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import conversion, dtypes, op_def_library, tensor_util
from tensorflow.python.framework.default_graph import _get_graph_from_inputs
from tensorflow.python.framework.graph import Graph
from tensorflow.python.framework.operation import Operation
from tensorflow.python.framework.tensor import Tensor, TensorLike, _TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

IndexedSlicesValue = collections.namedtuple("IndexedSlicesValue", "values indices dense_shape")


@tf_export("IndexedSlices")
class IndexedSlices(_TensorLike, nest.Composite):
  """Stands for a tensor of `dense_shape` whose row `indices[i]` is `values[i]`.

  Other rows are zero, and rows with the same index add up. The gradient of `tf.gather` is one.
  """

  def __init__(self, values: Tensor, indices: Tensor, dense_shape: Tensor | None = None) -> None:
    _get_graph_from_inputs([values, indices, dense_shape])
    self._values, self._indices, self._dense_shape = values, indices, dense_shape

  @property
  def values(self) -> Tensor:
    return self._values

  @property
  def indices(self) -> Tensor:
    return self._indices

  @property
  def dense_shape(self) -> Any:
    """A vector, or None if it is unknown."""
    return self._dense_shape

  @property
  def shape(self) -> TensorShape:
    """What is known of `dense_shape` without running the graph."""
    if self._dense_shape is None:
      return TensorShape(None)
    return tensor_util.constant_value_as_shape(conversion.convert_to_tensor(self._dense_shape))

  @property
  def name(self) -> str:
    return self._values.name

  @property
  def device(self) -> str:
    return self._values.device

  @property
  def op(self) -> Operation:
    return self._values.op

  @property
  def dtype(self) -> dtypes.DType:
    return self._values.dtype

  @property
  def graph(self) -> Graph:
    return self._values.graph

  def consumers(self) -> list[Operation]:
    """Returns the operations that read any of its tensors."""
    return list({op: None for part in self._to_components() for op in part.consumers()})

  def _to_components(self) -> Sequence[Tensor]:
    return [part for part in (self._values, self._indices, self._dense_shape) if part is not None]

  def _with_components(self, components: Sequence[Tensor]) -> "IndexedSlices":
    return IndexedSlices(*components)

  def __neg__(self) -> "IndexedSlices":
    return IndexedSlices(-self._values, self._indices, self._dense_shape)

  def __str__(self) -> str:
    shape = "" if self._dense_shape is None else f", dense_shape={self._dense_shape}"
    return f"IndexedSlices(indices={self._indices}, values={self._values}{shape})"


def _to_dense(
  value: IndexedSlices, dtype: dtypes.DType | None, name: str | None, as_ref: bool
) -> Tensor:
  if dtype is not None and not dtype.is_compatible_with(value.dtype):
    raise ValueError(
      f"Tensor conversion requested dtype {dtype.name} for IndexedSlices with dtype "
      f"{value.dtype.name}"
    )
  if value.dense_shape is None:
    raise ValueError(f"Tensor conversion requested for IndexedSlices without dense_shape: {value}")
  inputs = value.values, value.indices, value.dense_shape[0]
  return op_def_library.apply_op("UnsortedSegmentSum", name, inputs, {})


conversion.register_tensor_conversion_function(IndexedSlices, _to_dense)


def internal_convert_to_tensor_or_indexed_slices(
  value: TensorLike, dtype: Any = None, name: str | None = None, as_ref: bool = False
) -> Any:
  """Like `internal_convert_to_tensor`, but sparse values stay as they are."""
  if not isinstance(value, nest.Composite):
    return conversion.internal_convert_to_tensor(value, dtype, name, as_ref)
  found = value.dtype  # type: ignore[attr-defined]
  if dtype is not None and not dtypes.as_dtype(dtype).is_compatible_with(found):
    raise ValueError(
      f"Tensor conversion requested dtype {dtypes.as_dtype(dtype).name} for Tensor with dtype "
      f"{found.name}: {value}"
    )
  return value


@tf_export("convert_to_tensor_or_indexed_slices")
def convert_to_tensor_or_indexed_slices(
  value: TensorLike, dtype: Any = None, name: str | None = None
) -> Any:
  """Like `convert_to_tensor`, but IndexedSlices and SparseTensors stay as they are."""
  return internal_convert_to_tensor_or_indexed_slices(value, dtype, name)


def internal_convert_n_to_tensor_or_indexed_slices(
  values: Sequence[TensorLike], dtype: Any = None, name: str | None = None, as_ref: bool = False
) -> list[Any]:
  """Converts each of `values` that is not None."""
  convert = internal_convert_to_tensor_or_indexed_slices
  return [
    None if value is None else convert(value, dtype, name and f"{name}_{index}", as_ref)
    for index, value in enumerate(values)
  ]


convert_n_to_tensor_or_indexed_slices = internal_convert_n_to_tensor_or_indexed_slices
