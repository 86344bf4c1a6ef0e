"""`ragged[...]`."""

from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import math_ops
from tensorflow.python.ops.ragged import ragged_rows


def subscript(ragged: Any, key: Any) -> Any:
  """Takes integers, slices, `...` and `tf.newaxis`. An integer cannot index a ragged axis.

  >>> rows = tf.ragged.constant([[1, 2, 3], [], [4, 5]])
  >>> rows[-1].eval().tolist()
  [4, 5]
  >>> tf.get_default_session().run(rows[:, -2:]).to_list()
  [[2, 3], [], [4, 5]]
  """
  keys = list(key) if isinstance(key, list | tuple) else [key]
  if dots := [position for position, item in enumerate(keys) if item is Ellipsis]:
    if len(dots) > 1 or ragged.shape.rank is None:
      raise ValueError(
        f"`...` may stand once, and needs a known rank. The shape is {ragged.shape}."
      )
    others = sum(item is not None for item in keys) - 1
    keys[dots[0] : dots[0] + 1] = [slice(None)] * (ragged.shape.rank - others)
  with ops.name_scope(None, "RaggedGetItem", [ragged.row_splits]):
    return _from_first_axis(ragged, keys)


def _is_everything(key: Any) -> bool:
  return isinstance(key, slice) and key.start is key.stop is key.step is None


def _from_first_axis(x: Any, keys: Sequence[Any]) -> Any:
  if not keys:
    return x
  if isinstance(x, Tensor):
    return x[tuple(keys)]
  key, *rest = keys
  if key is None:
    inner = _from_first_axis(x, rest)
    return type(x)(inner, [0, ragged_rows.count(inner)])
  if _is_everything(key):
    return _from_second_axis(x, rest)
  if isinstance(key, slice):
    return _from_second_axis(ragged_rows.take(x, math_ops.range(x.nrows())[key]), rest)
  return _from_first_axis(x.values[x.row_starts()[key] : x.row_limits()[key]], rest)


def _from_second_axis(x: Any, keys: Sequence[Any]) -> Any:
  if not keys:
    return x
  if isinstance(x, Tensor):
    return x[(slice(None), *keys)]
  key, *rest = keys
  if key is None:
    return type(x)(_from_second_axis(x, rest), math_ops.range(x.nrows() + 1))
  if not isinstance(key, slice):
    raise ValueError(f"Cannot index into an inner ragged dimension: some rows may lack {key}.")
  x = x if _is_everything(key) else _slice_of_each_row(x, key)
  return x.with_values(_from_second_axis(x.values, rest))


def _bound(value: Any) -> Tensor:
  bound = ops.convert_to_tensor(value, preferred_dtype=dtypes.int64)
  if not bound.dtype.is_integer:
    raise TypeError(f"slice offsets must be integers or None, not {value!r}")
  return math_ops.cast(bound, dtypes.int64)


def _slice_of_each_row(x: Any, key: slice) -> Any:
  """Clips the bounds to each row as Python does. Going backwards, they lie one place lower."""
  if isinstance(key.step, int) and key.step == 0:
    raise ValueError("slice step cannot be zero")
  lengths, step = x.row_lengths(), _bound(1 if key.step is None else key.step)
  backwards = math_ops.cast(step < 0, dtypes.int64)

  def place(bound: Any, default: Tensor) -> Tensor:
    if bound is None:
      return default - backwards
    bound = _bound(bound)
    bound += lengths * math_ops.cast(bound < 0, dtypes.int64)
    return math_ops.minimum(math_ops.maximum(bound, -backwards), lengths - backwards)

  start, stop = place(key.start, lengths * backwards), place(key.stop, lengths * (1 - backwards))
  counts = math_ops.maximum(-((start - stop) // step), 0)
  return ragged_rows.runs(x, x.row_starts() + start, counts, step)
