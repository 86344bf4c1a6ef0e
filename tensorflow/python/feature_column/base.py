"""What all feature columns share: their kinds, and the features that they read."""

import abc
import re
from collections.abc import Iterable, Mapping
from typing import Any

from tensorflow.python.framework import dtypes, ops, sparse_tensor, tensor_shape
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.ops import array_ops, math_ops, sparse_layouts
from tensorflow.python.util.tf_export import tf_export


class FeatureColumn(abc.ABC):
  """Describes how a feature becomes a model's input. Columns are immutable and hashable."""

  @property
  @abc.abstractmethod
  def name(self) -> str:
    """Orders the columns of a model, and names their variables."""

  @property
  @abc.abstractmethod
  def parse_example_spec(self) -> dict[str, Any]:
    """The features that the column reads, as `tf.parse_example` wants them described."""

  @abc.abstractmethod
  def _transform(self, features: "Features") -> Any:
    """Returns the column's values, before any variable is involved."""

  @property
  def _scope_name(self) -> str:
    return as_scope_name(self.name)

  @property
  def _is_sequence(self) -> bool:
    return False


class CategoricalColumn(FeatureColumn):
  """A column whose values are a SparseTensor of ids from 0 up to `num_buckets`."""

  num_buckets: Any

  def _ids_and_weights(self, features: "Features") -> tuple[SparseTensor, SparseTensor | None]:
    return features.transformed(self), None


class DenseColumn(FeatureColumn):
  """A column that a network can take: floats of `variable_shape` for each example."""

  @property
  @abc.abstractmethod
  def variable_shape(self) -> tensor_shape.TensorShape:
    """The shape of one example's values, or of one time step's."""

  def _create_state(self, make_variable: Any) -> Any:
    """Makes the variable that `_dense` needs, if any. `make_variable` is like `get_variable`."""
    return None

  def _dense(self, features: "Features", state: Any) -> ops.Tensor:
    return features.transformed(self)

  def _sequence_length(self, features: "Features") -> ops.Tensor:
    raise NotImplementedError(f"{self.name} is not a sequence column")


class Features:
  """A batch of features. Each is converted once, and each column is computed once."""

  def __init__(self, features: Mapping[Any, Any]) -> None:
    if not isinstance(features, Mapping):
      raise ValueError(f"features should be a dictionary of tensors. Given: {features!r}")
    self._given = features
    self._cache: dict[Any, Any] = {}

  def raw(self, key: str) -> Any:
    """Returns a feature as a Tensor or SparseTensor with at least two axes."""
    if key not in self._given:
      raise ValueError(f"Feature {key} is not in features dictionary: {list(self._given)}.")
    if key not in self._cache:
      tensor = sparse_tensor.convert_to_tensor_or_sparse_tensor(self._given[key])
      if tensor.shape.ndims == 0:
        raise ValueError(f"Feature (key: {key}) cannot have rank 0. Given: {tensor}")
      self._cache[key] = _at_least_matrix(tensor)
    return self._cache[key]

  def sparse(self, key: str) -> SparseTensor:
    """Returns a feature without the values that stand for none: "", -1 or 0.0."""
    tensor = self.raw(key)
    if isinstance(tensor, SparseTensor):
      return tensor
    dtype = tensor.dtype.base_dtype
    if dtype.is_integer:  # Widened, since an unsigned type has no -1.
      present = math_ops.not_equal(math_ops.cast(tensor, dtypes.int64), -1)
    else:
      present = math_ops.not_equal(tensor, array_ops.zeros([], dtype))
    indices = array_ops.where(present)
    shape = array_ops.shape(tensor, out_type=dtypes.int64)
    values = array_ops.gather_nd(tensor, indices)
    values.set_shape([None])
    return SparseTensor(indices, values, shape)

  def transformed(self, column: FeatureColumn) -> Any:
    if column not in self._cache:
      self._cache[column] = column._transform(self)
    return self._cache[column]


def _at_least_matrix(tensor: Any) -> Any:
  rank, is_sparse = tensor.shape.ndims, isinstance(tensor, SparseTensor)
  if rank is not None and rank > 1:
    return tensor
  if rank == 1 and not is_sparse:
    return array_ops.expand_dims(tensor, -1)
  shape = tensor.dense_shape if is_sparse else array_ops.shape(tensor, out_type=dtypes.int64)
  missing = 1 if rank == 1 else math_ops.maximum(2 - array_ops.size(shape), 0)
  shape = array_ops.pad(shape, [[0, missing]], constant_values=1)
  return (sparse_layouts.sparse_reshape if is_sparse else array_ops.reshape)(tensor, shape)


def with_values(tensor: SparseTensor, values: ops.Tensor) -> SparseTensor:
  return SparseTensor(tensor.indices, values, tensor.dense_shape)


def merge_axes_from(tensor: SparseTensor, axis: int) -> SparseTensor:
  """Makes one axis of those from `axis` on; it has size 1 if there are none."""
  shape = tensor.dense_shape
  sizes = [*(shape[i] for i in range(axis)), math_ops.reduce_prod(shape[axis:])]
  return sparse_layouts.sparse_reshape(tensor, array_ops.stack(sizes))


def row_lengths(tensor: SparseTensor) -> ops.Tensor:
  """Returns how far along axis 1 each row has values."""
  rows, ends = tensor.indices[:, 0], tensor.indices[:, 1] + 1
  return math_ops.maximum(math_ops.unsorted_segment_max(ends, rows, tensor.dense_shape[0]), 0)


def as_scope_name(name: str) -> str:
  return re.sub(r"[^A-Za-z0-9_.\-/]", "_", name)


def check_key(key: Any) -> None:
  if not isinstance(key, str):
    raise ValueError(f"key must be a string. Got: {type(key)}. Given key: {key!r}.")


def sorted_columns(feature_columns: Any) -> list[Any]:
  """Checks a column or an iterable of them, and returns them in the order of their names."""
  if isinstance(feature_columns, Mapping):
    raise ValueError("Expected feature_columns to be iterable, found dict.")
  columns = [feature_columns] if isinstance(feature_columns, FeatureColumn) else feature_columns
  by_name: dict[str, FeatureColumn] = {}
  for column in columns:
    if not isinstance(column, FeatureColumn):
      raise ValueError(f"Items of feature_columns must be a FeatureColumn. Given: {column!r}.")
    if column.name in by_name:
      raise ValueError(
        f"Duplicate feature column name found for columns: {column} and {by_name[column.name]}."
      )
    by_name[column.name] = column
  if not by_name:
    raise ValueError("feature_columns must not be empty.")
  return [by_name[name] for name in sorted(by_name)]


@tf_export("feature_column.make_parse_example_spec")
def make_parse_example_spec(feature_columns: Iterable[FeatureColumn]) -> dict[str, Any]:
  """Returns the `features` argument of `tf.parse_example` that provides for some columns."""
  specs: dict[str, Any] = {}
  for column in feature_columns:
    if not isinstance(column, FeatureColumn):
      raise ValueError(f"All feature_columns must be FeatureColumn instances. Given: {column!r}")
    for key, spec in column.parse_example_spec.items():
      if specs.setdefault(key, spec) != spec:
        raise ValueError(
          f"feature_columns contain different parse_spec for key {key}. "
          f"Given {spec} and {specs[key]}"
        )
  return specs
