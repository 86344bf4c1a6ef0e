"""Reading tensors out of serialized `Example` and `SequenceExample` messages."""

from collections.abc import Mapping, Sequence
from typing import Any

from tensorflow.python.framework import constant_op, dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.framework.sparse_tensor import SparseTensor
from tensorflow.python.ops import array_ops, gen_parsing_ops, sparse_conversions
from tensorflow.python.ops.parsing_config import (
  FixedLenFeature,
  FixedLenSequenceFeature,
  SparseFeature,
  VarLenFeature,
)
from tensorflow.python.util.tf_export import tf_export

Features = Mapping[str, Any]
Parsed = dict[str, Any]  # Tensors and SparseTensors.

_EXAMPLE_KINDS = (VarLenFeature, SparseFeature, FixedLenFeature, FixedLenSequenceFeature)
_CONTEXT_KINDS = (VarLenFeature, FixedLenFeature)
_LIST_KINDS = (VarLenFeature, FixedLenSequenceFeature)


def _index_keys(feature: SparseFeature) -> list[Any]:
  keys = feature.index_key
  return [keys] if isinstance(keys, str | bytes) else list(keys)


def _check(key: str, feature: Any, kinds: tuple[type, ...]) -> None:
  if not isinstance(feature, _EXAMPLE_KINDS):
    raise ValueError(f"Invalid feature {key}:{feature}.")
  if not isinstance(feature, kinds):
    raise ValueError(f"Unsupported {type(feature).__name__} {feature} for feature {key}.")
  if feature.dtype is None:
    raise ValueError(f"Missing type for feature {key}.")
  if isinstance(feature, SparseFeature):
    for field in ("index_key", "value_key", "size"):
      if not getattr(feature, field):
        raise ValueError(f"Missing {field} for SparseFeature {feature}.")
  elif not isinstance(feature, VarLenFeature):
    if feature.shape is None:
      raise ValueError(f"Missing shape for feature {key}.")
    shape = tensor_shape.as_shape(feature.shape)
    if isinstance(feature, FixedLenFeature) and shape.ndims and shape.as_list()[0] is None:
      raise ValueError(
        f"First dimension of shape for feature {key} unknown. "
        "Consider using FixedLenSequenceFeature."
      )
    if not shape.is_fully_defined():
      raise ValueError(
        f"All dimensions of shape for feature {key} need to be known but received {feature.shape}."
      )


class _Request:
  """The features of one map in a record, sorted into the sparse and dense lists of the ops."""

  def __init__(self, features: Features | None, kinds: tuple[type, ...]) -> None:
    self.features = dict(sorted((features or {}).items()))
    self.sparse: dict[str, dtypes.DType] = {}
    self.dense: dict[str, Any] = {}
    for key, feature in self.features.items():
      _check(key, feature, kinds)
      if isinstance(feature, VarLenFeature):
        self._add_sparse(key, feature.dtype)
      elif isinstance(feature, SparseFeature):
        for index_key in _index_keys(feature):
          self._add_sparse(index_key, dtypes.int64)
        self._add_sparse(feature.value_key, feature.dtype)
      else:
        self.dense[key] = feature
    if both := self.sparse.keys() & self.dense.keys():
      raise ValueError(f"Dense and sparse keys must not intersect; intersection: {both}")

  def _add_sparse(self, key: str, dtype: Any) -> None:
    dtype = dtypes.as_dtype(dtype)
    if self.sparse.setdefault(key, dtype) != dtype:
      raise ValueError(f"Conflicting type {self.sparse[key]} vs {dtype} for feature {key}.")

  def shapes(self, padded: bool = False) -> list[list[int | None]]:
    """Returns the dense features' shapes; if `padded`, with an axis for a sequence's steps."""
    return [
      [None] * (padded and isinstance(feature, FixedLenSequenceFeature))
      + tensor_shape.as_shape(feature.shape).as_list()
      for feature in self.dense.values()
    ]

  def defaults(self) -> list[Tensor]:
    return [_default(feature) for feature in self.dense.values()]

  def results(self, outputs: Sequence[Sequence[Tensor]]) -> Parsed:
    """Names an op's four lists: sparse indices, values and shapes, and dense values."""
    *parts, dense = outputs
    read: Parsed = dict(zip(self.sparse, map(SparseTensor, *parts), strict=True))
    read.update(zip(self.dense, dense, strict=True))
    return {
      key: _merged(feature, read) if isinstance(feature, SparseFeature) else read[key]
      for key, feature in self.features.items()
    }


def _default(feature: FixedLenFeature | FixedLenSequenceFeature) -> Tensor:
  """Returns a dense feature's default, or its padding. An empty one means it is required."""
  value, dtype = feature.default_value, dtypes.as_dtype(feature.dtype)
  if isinstance(feature, FixedLenSequenceFeature):
    if not feature.allow_missing:
      raise ValueError("Unsupported: FixedLenSequenceFeature requires allow_missing to be True.")
    if value is None:
      value = "" if dtype == dtypes.string else 0
    return array_ops.reshape(ops.convert_to_tensor(value, dtype), [])
  if value is None:
    return constant_op.constant([], dtype)
  default, shape = ops.convert_to_tensor(value, dtype), tensor_shape.as_shape(feature.shape)
  return default if isinstance(value, Tensor) else array_ops.reshape(default, shape.as_list())


def _merged(feature: SparseFeature, read: Parsed) -> SparseTensor:
  sizes = feature.size if isinstance(feature.size, list | tuple) else [feature.size]
  ids = [read[key] for key in _index_keys(feature)]
  return sparse_conversions.sparse_merge(
    ids, read[feature.value_key], sizes, already_sorted=feature.already_sorted
  )


def _example_request(features: Features) -> _Request:
  if not features:
    raise ValueError(f"Missing: features was {features}.")
  return _Request(features, _EXAMPLE_KINDS)


@tf_export("io.parse_example", "parse_example")
def parse_example(
  serialized: TensorLike,
  features: Features,
  name: str | None = None,
  example_names: TensorLike = None,
) -> Parsed:
  """Reads a vector of `Example` messages into tensors whose first axis is the batch.

  Args:
    serialized: The messages.
    features: For each key, a `FixedLenFeature` or `FixedLenSequenceFeature`, which yield a
      `Tensor`; or a `VarLenFeature` or `SparseFeature`, which yield a `SparseTensor`.
    name: The scope's name.
    example_names: What to call each message in an error.
  """
  request = _example_request(features)
  with ops.name_scope(name, "ParseExample", [serialized, example_names]):
    outputs = gen_parsing_ops.parse_example(
      serialized,
      [] if example_names is None else example_names,
      list(request.sparse),
      list(request.dense),
      request.defaults(),
      list(request.sparse.values()),
      request.shapes(padded=True),
      name=name,
    )
    return request.results(outputs)


@tf_export("io.parse_single_example", "parse_single_example")
def parse_single_example(
  serialized: TensorLike,
  features: Features,
  name: str | None = None,
  example_names: TensorLike = None,
) -> Parsed:
  """Like `parse_example` for one message, without the batch axis. Errors carry no example name."""
  request = _example_request(features)
  with ops.name_scope(name, "ParseSingleExample", [serialized, example_names]):
    outputs = gen_parsing_ops.parse_single_example(
      serialized,
      request.defaults(),
      len(request.sparse),
      list(request.sparse),
      list(request.dense),
      list(request.sparse.values()),
      request.shapes(padded=True),
      name=name,
    )
    return request.results(outputs)


def _sequence_requests(
  context_features: Features | None, sequence_features: Features | None
) -> tuple[_Request, _Request]:
  if not context_features and not sequence_features:
    raise ValueError("Missing features.")
  lists = _Request(sequence_features, _LIST_KINDS)
  for key, feature in lists.dense.items():
    if feature.default_value is not None:
      raise ValueError(f"The default_value of the feature list {key} must be None")
  return _Request(context_features, _CONTEXT_KINDS), lists


def _sequence_arguments(context: _Request, lists: _Request) -> dict[str, Any]:
  """Returns the arguments that both ops for SequenceExamples take."""
  optional = [key for key, feature in lists.dense.items() if feature.allow_missing]
  return {
    "context_sparse_keys": list(context.sparse),
    "context_sparse_types": list(context.sparse.values()),
    "context_dense_keys": list(context.dense),
    "context_dense_defaults": context.defaults(),
    "context_dense_shapes": context.shapes(),
    "feature_list_sparse_keys": list(lists.sparse),
    "feature_list_sparse_types": list(lists.sparse.values()),
    "feature_list_dense_keys": list(lists.dense),
    "feature_list_dense_types": [feature.dtype for feature in lists.dense.values()],
    "feature_list_dense_shapes": lists.shapes(),
    "feature_list_dense_missing_assumed_empty": optional,
  }


@tf_export("io.parse_single_sequence_example", "parse_single_sequence_example")
def parse_single_sequence_example(
  serialized: TensorLike,
  context_features: Features | None = None,
  sequence_features: Features | None = None,
  example_name: TensorLike = None,
  name: str | None = None,
) -> tuple[Parsed, Parsed]:
  """Returns the context and the feature lists of a `SequenceExample` message.

  Args:
    serialized: The message.
    context_features: For each key, a `FixedLenFeature` or `VarLenFeature`.
    sequence_features: For each key, a `FixedLenSequenceFeature` or `VarLenFeature`. The first axis
      of each result is the list's steps.
    example_name: What to call the message in an error.
    name: The scope's name.
  """
  context, lists = _sequence_requests(context_features, sequence_features)
  with ops.name_scope(name, "ParseSingleSequenceExample", [serialized]):
    outputs = gen_parsing_ops.parse_single_sequence_example(
      serialized,
      debug_name="" if example_name is None else example_name,
      name=name,
      **_sequence_arguments(context, lists),
    )
    return context.results(outputs[:4]), lists.results(outputs[4:])


@tf_export("io.parse_sequence_example")
def parse_sequence_example(
  serialized: TensorLike,
  context_features: Features | None = None,
  sequence_features: Features | None = None,
  example_names: TensorLike = None,
  name: str | None = None,
) -> tuple[Parsed, Parsed, dict[str, Tensor]]:
  """Like `parse_single_sequence_example` for a vector of messages.

  Dense lists are padded with zeros or empty strings. The third result has their true lengths.
  """
  context, lists = _sequence_requests(context_features, sequence_features)
  with ops.name_scope(name, "ParseSequenceExample", [serialized]):
    outputs = gen_parsing_ops.parse_sequence_example(
      serialized,
      debug_name=[] if example_names is None else example_names,
      Ncontext_sparse=len(context.sparse),
      Ncontext_dense=len(context.dense),
      Nfeature_list_sparse=len(lists.sparse),
      Nfeature_list_dense=len(lists.dense),
      name=name,
      **_sequence_arguments(context, lists),
    )
    lengths = dict(zip(lists.dense, outputs[8], strict=True))
    return context.results(outputs[:4]), lists.results(outputs[4:8]), lengths
