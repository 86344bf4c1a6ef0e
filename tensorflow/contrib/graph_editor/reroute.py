"""Changes edges in place."""

from typing import Any

from tensorflow.contrib.graph_editor.subgraph import as_list, make_list_of_op
from tensorflow.python.framework.ops import Operation, Tensor


def _redirect(pairs: list[tuple[Tensor, Tensor]], can_modify: Any, cannot_modify: Any) -> int:
  allowed = None if can_modify is None else set(make_list_of_op(can_modify))
  barred = set(make_list_of_op(cannot_modify or ()))
  changes = []  # All are found first, since one change can bring a tensor new readers.
  for new, old in pairs:
    if new.dtype.base_dtype != old.dtype.base_dtype or not new.shape.is_compatible_with(old.shape):
      raise ValueError(f"{new!r} cannot take the place of {old!r}.")
    for op in dict.fromkeys(old.consumers()):
      if op not in barred and (allowed is None or op in allowed):
        changes += [(op, index, new) for index, x in enumerate(op.inputs) if x is old]
  for op, index, new in changes:
    op._update_input(index, new)
  return len(changes)


def reroute_ts(ts0: Any, ts1: Any, can_modify: Any = None, cannot_modify: Any = None) -> int:
  """Makes the readers of `ts1` read `ts0`, pair by pair. Returns the number of edges changed."""
  return _redirect(list(zip(as_list(ts0), as_list(ts1), strict=True)), can_modify, cannot_modify)


def swap_ts(ts0: Any, ts1: Any, can_modify: Any = None, cannot_modify: Any = None) -> int:
  """Like `reroute_ts`, in both directions."""
  pairs = list(zip(as_list(ts0), as_list(ts1), strict=True))
  return _redirect(pairs + [(b, a) for a, b in pairs], can_modify, cannot_modify)


def add_control_inputs(op: Operation, cops: Any) -> None:
  """Makes `op` wait for more operations."""
  added = make_list_of_op(cops)
  if present := [other.name for other in added if other in op.control_inputs]:
    raise ValueError(f"{present[0]} is already a control_input of {op.name}")
  op._add_control_inputs(added)


def remove_control_inputs(op: Operation, cops: Any) -> None:
  """Undoes `add_control_inputs`."""
  removed, present = make_list_of_op(cops), op.control_inputs
  if absent := [other.name for other in removed if other not in present]:
    raise ValueError(f"{absent[0]} is not a control_input of {op.name}")
  op._remove_all_control_inputs()
  op._add_control_inputs([other for other in present if other not in removed])
