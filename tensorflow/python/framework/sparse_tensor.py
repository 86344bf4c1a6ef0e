"""A tensor given by its non-zero elements."""

import collections
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import conversion, default_graph, dtypes, stacks, tensor_util
from tensorflow.python.framework.graph import Graph
from tensorflow.python.framework.indexed_slices import convert_to_tensor_or_indexed_slices
from tensorflow.python.framework.operation import Operation
from tensorflow.python.framework.tensor import Tensor, TensorLike, _TensorLike
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

SparseTensorValue = collections.namedtuple("SparseTensorValue", "indices values dense_shape")
tf_export("SparseTensorValue")(SparseTensorValue)


@tf_export("SparseTensor", "sparse.SparseTensor")
class SparseTensor(_TensorLike, nest.Composite):
  """Stands for a tensor of `dense_shape` that is `values[i]` at `indices[i]`, and zero elsewhere.

  Args:
    indices: An int64 matrix with a row of coordinates for each value.
    values: A vector.
    dense_shape: An int64 vector.
  """

  def __init__(self, indices: TensorLike, values: TensorLike, dense_shape: TensorLike) -> None:
    with default_graph.name_scope(None, "SparseTensor", [indices, values, dense_shape]):
      self._indices = conversion.convert_to_tensor(indices, dtypes.int64, "indices")
      self._values = conversion.convert_to_tensor(values, name="values")
      self._dense_shape = conversion.convert_to_tensor(dense_shape, dtypes.int64, "dense_shape")
    count, rank = self._indices.shape.with_rank(2)
    count.assert_is_compatible_with(self._values.shape.with_rank(1)[0])
    rank.assert_is_compatible_with(self._dense_shape.shape.with_rank(1)[0])

  @classmethod
  def from_value(cls, sparse_tensor_value: Any) -> "SparseTensor":
    """Converts a SparseTensorValue."""
    if not is_sparse(sparse_tensor_value):
      raise TypeError(f"Neither a SparseTensor nor SparseTensorValue: {sparse_tensor_value}.")
    value = sparse_tensor_value
    return cls(value.indices, value.values, value.dense_shape)

  @staticmethod
  def _override_operator(operator: str, func: Callable[..., Any]) -> None:
    setattr(SparseTensor, operator, func)

  @property
  def indices(self) -> Tensor:
    return self._indices

  @property
  def values(self) -> Tensor:
    return self._values

  @property
  def dense_shape(self) -> Tensor:
    return self._dense_shape

  @property
  def shape(self) -> TensorShape:
    """What is known of `dense_shape` without running the graph."""
    return tensor_util.constant_value_as_shape(self._dense_shape)

  def get_shape(self) -> TensorShape:
    """Returns `shape`."""
    return self.shape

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

  def eval(self, feed_dict: Any = None, session: Any = None) -> SparseTensorValue:
    """Computes this tensor in `session`, or else in the default session."""
    return stacks.run_in_session(self, feed_dict, session, "evaluate tensor")

  def _to_components(self) -> Sequence[Tensor]:
    return self._indices, self._values, self._dense_shape

  def _with_components(self, components: Sequence[Tensor]) -> "SparseTensor":
    return SparseTensor(*components)

  def __str__(self) -> str:
    return (
      f"SparseTensor(indices={self._indices}, values={self._values}, "
      f"dense_shape={self._dense_shape})"
    )


SparseLike = SparseTensor | SparseTensorValue


def as_sparse_tensor(x: SparseLike) -> SparseTensor:
  """Converts a SparseTensorValue, and refuses anything else that is not a SparseTensor."""
  if not is_sparse(x):
    raise TypeError(f"Input must be a SparseTensor, not {type(x).__name__}.")
  return x if isinstance(x, SparseTensor) else SparseTensor.from_value(x)


def is_sparse(x: Any) -> bool:
  """Returns whether `x` is a SparseTensor or a SparseTensorValue."""
  return isinstance(x, SparseLike)


@tf_export("convert_to_tensor_or_sparse_tensor")
def convert_to_tensor_or_sparse_tensor(
  value: TensorLike, dtype: Any = None, name: str | None = None
) -> Tensor | SparseTensor:
  """Like `convert_to_tensor`, but a sparse value gives a SparseTensor."""
  if isinstance(value, SparseTensorValue):
    value = SparseTensor.from_value(value)
  if isinstance(value, SparseTensor):
    return convert_to_tensor_or_indexed_slices(value, dtype)
  return conversion.convert_to_tensor(value, dtype, name)
