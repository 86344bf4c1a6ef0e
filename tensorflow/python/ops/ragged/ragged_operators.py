"""The arithmetic, logical and ordering operators of ragged tensors."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, check_ops, math_ops
from tensorflow.python.ops.ragged import ragged_rows

NAMES = Tensor.OVERLOADABLE_OPERATORS - {"__getitem__", "__matmul__", "__rmatmul__"}


def operator(name: str) -> Callable[..., Any]:
  """Returns the method that applies Tensor's operator of that name to each value."""

  def apply(x: Any, *others: Any) -> Any:
    for other in others:
      if isinstance(other, type(x)):
        if other.ragged_rank != x.ragged_rank or other.shape.rank != x.shape.rank:
          raise ValueError(
            f"Ragged operands must have the same axes, not {x.shape} and {other.shape}, of which "
            f"{x.ragged_rank} and {other.ragged_rank} are ragged."
          )
        splits = ragged_rows.shared_splits(x.row_splits, other.row_splits)
        return type(x)(getattr(x.values, name)(other.values), splits)
    flat = [_for_each_value(x, other) for other in others]
    return x.with_flat_values(getattr(x.flat_values, name)(*flat))

  return apply


def _for_each_value(x: Any, dense: Any) -> Tensor:
  """Broadcasts a dense operand along the first axis of `x` and its ragged ones."""
  dense = ops.convert_to_tensor(dense, preferred_dtype=x.dtype)
  rank, have = x.shape.rank, dense.shape.rank
  if have == 0:
    return dense
  if rank is None or have is None or have > rank:
    raise ValueError(f"Cannot broadcast shape {dense.shape} to the ragged shape {x.shape}.")
  outer = have - (rank - 1 - x.ragged_rank)  # How many of its axes face those.
  if outer <= 0:
    return dense
  sizes = array_ops.unstack(array_ops.shape(dense, out_type=dtypes.int64))[:outer]
  lengths = [x.nrows(), *x.nested_row_lengths()][-outer:]
  message = "Unable to broadcast: a dense size must be 1, or the length of every row"
  checks = [
    check_ops.assert_equal((size - 1) * (size - length), 0 * size, message=message)
    for size, length in zip(sizes, lengths)
  ]
  with ops.control_dependencies(checks):
    places = [math_ops.minimum(i, size - 1) for i, size in zip(x._coordinates()[-outer:], sizes)]
  return array_ops.gather_nd(dense, array_ops.stack(places, axis=1))
