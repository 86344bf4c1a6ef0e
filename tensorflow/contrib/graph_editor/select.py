"""Finds operations and tensors, by name or by walking along edges."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from tensorflow.contrib.graph_editor.subgraph import as_list, make_list_of_op
from tensorflow.python.framework.ops import Graph, Operation, Tensor

Test = Callable[[Any], Any]


def filter_ops(ops: Any, positive_filter: Test | bool) -> list[Operation]:
  """Returns the operations that pass a test; for True, all."""
  return [op for op in make_list_of_op(ops) if not callable(positive_filter) or positive_filter(op)]


def filter_ops_from_regex(ops: Any, regex: Any) -> list[Operation]:
  """Returns the operations whose names hold a match."""
  return filter_ops(ops, lambda op: re.search(regex, op.name))


def filter_ts(ops: Any, positive_filter: Test | bool) -> list[Tensor]:
  """Returns the operations' inputs and outputs that pass a test; for True, all."""
  listed = make_list_of_op(ops)
  tensors = [x for op in listed for x in op.inputs] + [x for op in listed for x in op.outputs]
  return [x for x in dict.fromkeys(tensors) if not callable(positive_filter) or positive_filter(x)]


def filter_ts_from_regex(ops: Any, regex: Any) -> list[Tensor]:
  """Returns the operations' inputs and outputs whose names hold a match."""
  return filter_ts(ops, lambda tensor: re.search(regex, tensor.name))


def select_ops(
  *args: Any, graph: Graph | None = None, positive_filter: Test | None = None
) -> list[Operation]:
  """Returns the given operations, and those of `graph` that match the given regular expressions."""
  found = []
  for arg in args:
    if not isinstance(arg, str | re.Pattern):
      found += make_list_of_op([x for x in as_list(arg) if not isinstance(x, Tensor)])
    elif graph is None:
      raise ValueError("Use the keyword argument 'graph' to use regex.")
    else:
      found += filter_ops_from_regex(graph, arg)
  return filter_ops(dict.fromkeys(found), positive_filter or True)


def _walk(
  seeds: Iterable[Operation],
  step: Callable[[Operation], list[Operation]],
  inclusive: bool,
  within_ops: Any,
  within_ops_fn: Test | None,
) -> list[Operation]:
  within = set(make_list_of_op(within_ops)) if within_ops else None
  order = [op for op in dict.fromkeys(seeds) if within is None or op in within]
  num_seeds, seen = len(order), set(order)
  for op in order:  # It grows.
    for other in step(op):
      is_allowed = (within is None or other in within) and other not in seen
      if is_allowed and (within_ops_fn is None or within_ops_fn(other)):
        seen.add(other)
        order.append(other)
  return order if inclusive else order[num_seeds:]


def get_forward_walk_ops(
  seed_ops: Any,
  inclusive: bool = True,
  within_ops: Any = None,
  within_ops_fn: Test | None = None,
  stop_at_ts: Iterable[Tensor] = (),
  control_outputs: Any = None,
) -> list[Operation]:
  """Returns the operations that depend on the seeds. A tensor as a seed means its readers.

  Args:
    seed_ops: Where to start.
    inclusive: Whether the result has the seeds too.
    within_ops: The only operations to visit.
    within_ops_fn: Says whether to visit an operation.
    stop_at_ts: Tensors not to follow.
    control_outputs: Whether to follow control edges.
  """
  stops = set(stop_at_ts)

  def step(op: Operation) -> list[Operation]:
    readers = [reader for x in op.outputs if x not in stops for reader in x.consumers()]
    return readers + (op._control_outputs if control_outputs else [])

  seeds = [
    op for x in as_list(seed_ops) for op in (x.consumers() if isinstance(x, Tensor) else [x])
  ]
  return _walk(seeds, step, inclusive, within_ops, within_ops_fn)


def get_backward_walk_ops(
  seed_ops: Any,
  inclusive: bool = True,
  within_ops: Any = None,
  within_ops_fn: Test | None = None,
  stop_at_ts: Iterable[Tensor] = (),
  control_inputs: bool = False,
) -> list[Operation]:
  """Like `get_forward_walk_ops`, towards the inputs. A tensor as a seed means its operation."""
  stops = set(stop_at_ts)

  def step(op: Operation) -> list[Operation]:
    sources = [tensor.op for tensor in op.inputs if tensor not in stops]
    return sources + (op.control_inputs if control_inputs else [])

  seeds = [x.op if isinstance(x, Tensor) else x for x in as_list(seed_ops)]
  return _walk(seeds, step, inclusive, within_ops, within_ops_fn)


def get_walks_intersection_ops(
  forward_seed_ops: Any,
  backward_seed_ops: Any,
  forward_inclusive: bool = True,
  backward_inclusive: bool = True,
  within_ops: Any = None,
  within_ops_fn: Test | None = None,
  control_inputs: bool = False,
  control_outputs: Any = None,
) -> list[Operation]:
  """Returns the operations that are both after the first seeds and before the second."""
  limits = within_ops, within_ops_fn, ()
  before = set(
    get_backward_walk_ops(backward_seed_ops, backward_inclusive, *limits, control_inputs)
  )
  after = get_forward_walk_ops(forward_seed_ops, forward_inclusive, *limits, control_outputs)
  return [op for op in after if op in before]
