"""Functions that make ragged tensors of others."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, check_ops, math_ops
from tensorflow.python.ops.ragged import ragged_rows, ragged_tensor, segment_id_ops
from tensorflow.python.ops.ragged.ragged_tensor import RaggedTensor
from tensorflow.python.util import nest
from tensorflow.python.util.tf_export import tf_export

# Of the types of `range`'s arguments, the result has the last in this order.
_RANGE_TYPES = (dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64)


@tf_export("ragged.map_flat_values")
def map_flat_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
  """Calls `op` with the flat values of its ragged arguments, and gives the result their rows.

      embedded = tf.ragged.map_flat_values(tf.nn.embedding_lookup, table, word_ids)

  The ragged arguments, which may be in lists or dicts, must have the same rows.
  """
  ragged = [x for x in nest.flatten([args, kwargs]) if isinstance(x, RaggedTensor)]
  if not ragged:
    return op(*args, **kwargs)
  if len(ranks := {x.ragged_rank for x in ragged}) > 1:
    raise ValueError(f"Inputs must have identical ragged splits, not ragged ranks {sorted(ranks)}")
  splits = list(map(ragged_rows.shared_splits, *(x.nested_row_splits for x in ragged)))
  args, kwargs = nest.map_structure(
    lambda x: x.flat_values if isinstance(x, RaggedTensor) else x, [args, kwargs]
  )
  return RaggedTensor.from_nested_row_splits(op(*args, **kwargs), splits, validate=False)


@tf_export("ragged.boolean_mask")
def boolean_mask(data: Any, mask: Any, name: str | None = None) -> Any:
  """Drops what is false in `mask`, whose shape is the start of that of `data`. The rank stays.

  >>> kept = tf.ragged.boolean_mask([[1, 2], [3, 4]], [[False, True], [True, True]])
  >>> tf.get_default_session().run(kept).to_list()
  [[2], [3, 4]]
  """
  with ops.name_scope(name, "RaggedMask"):
    data = ragged_tensor.convert_to_tensor_or_ragged_tensor(data, name="data")
    mask = ragged_tensor.convert_to_tensor_or_ragged_tensor(mask, dtypes.bool, name="mask")
    if not mask.shape.rank:
      raise ValueError(f"mask cannot be scalar, and its rank must be known. It is {mask.shape}.")
    return _masked(data, mask)


def _masked(data: Any, mask: Any) -> Any:
  if mask.shape.rank == 1:
    sizes = ragged_rows.count(data), ragged_rows.count(mask)
    check = check_ops.assert_equal(*sizes, message="mask must have an element for each row")
    with ops.control_dependencies([check]):
      return ragged_rows.take(data, array_ops.where(mask)[:, 0])
  data, mask = (RaggedTensor.from_tensor(x) if isinstance(x, Tensor) else x for x in (data, mask))
  splits = ragged_rows.shared_splits(data.row_splits, mask.row_splits)
  if mask.shape.rank == 2:
    kept_before = segment_id_ops.splits_of(math_ops.cast(mask.values, dtypes.int64))
    splits = array_ops.gather(kept_before, splits)
  return RaggedTensor(_masked(data.values, mask.values), splits)


@tf_export("ragged.range")
def range(
  starts: TensorLike,
  limits: TensorLike = None,
  deltas: TensorLike = 1,
  dtype: Any = None,
  name: str | None = None,
  row_splits_dtype: Any = dtypes.int64,
) -> RaggedTensor:
  """Returns a `tf.range` for each element of the arguments, which are vectors or scalars.

  >>> tf.get_default_session().run(tf.ragged.range([2, 0, 3])).to_list()
  [[0, 1], [], [0, 1, 2]]
  """
  ragged_tensor.check_row_splits_dtype(row_splits_dtype)
  if limits is None:
    starts, limits = 0, starts
  with ops.name_scope(name, "RaggedRange", [starts, limits, deltas]):
    given = [ops.convert_to_tensor(x, dtype) for x in (starts, limits, deltas)]
    for x in given:
      x.shape.with_rank_at_most(1)
      if x.dtype.base_dtype not in _RANGE_TYPES:
        raise TypeError(f"A range cannot have the type {x.dtype.name}.")
    dtype = max((x.dtype.base_dtype for x in given), key=_RANGE_TYPES.index)
    given = [array_ops.reshape(math_ops.cast(x, dtype), [-1]) for x in given]
    zeros = sum(map(array_ops.zeros_like, given))
    starts, limits, deltas = (x + zeros for x in given)
    check = check_ops.assert_none_equal(deltas, zeros, message="Requires delta != 0")
    with ops.control_dependencies([check]):
      spans = limits - starts
    lengths = -(-spans // deltas) if dtype.is_integer else math_ops.ceil(spans / deltas)
    splits = segment_id_ops.splits_of(math_ops.maximum(math_ops.cast(lengths, dtypes.int64), 0))
    rows, columns = segment_id_ops.places_in_rows(splits)
    steps = math_ops.cast(columns, dtype) * array_ops.gather(deltas, rows)
    return RaggedTensor(array_ops.gather(starts, rows) + steps, splits)
