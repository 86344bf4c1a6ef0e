"""Reverse-mode differentiation of a graph.

Operations are visited from the outputs back. A whole loop counts as one, whose gradient is a
BackwardLoop filled by visiting the loop's body in the same way. The gradient of an operation in a
branch goes into a branch on the same predicate: its mirror.
"""

import contextlib
import contextvars
import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Operation, Tensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import (
  array_ops,
  control_flow_cond,
  control_flow_recovery,
  gradients_util,
)
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops import control_flow_primitives as primitives
from tensorflow.python.ops.backward_loop import BackwardLoop
from tensorflow.python.ops.control_flow_context import Cond, Loop
from tensorflow.python.ops.gradients_util import Gradient

Node: TypeAlias = Operation | Loop

# While gradient functions run: a name that tells this call of `tf.gradients` from any other.
source: contextvars.ContextVar[str] = contextvars.ContextVar("source")


@dataclasses.dataclass(frozen=True)
class Options:
  colocate: bool
  gate: bool
  aggregation: int


class Backprop:
  """One call of `tf.gradients`, made in the current context. No gradient passes `stops`."""

  def __init__(
    self, ys: list[Tensor], xs: list[Tensor], stops: set[Tensor], options: Options
  ) -> None:
    control_flow_recovery.recover_for_gradients(ops.get_default_graph())
    self._options = options
    self._stops = stops
    self._source = ops.get_default_graph().unique_name("source")
    here = contexts.current()
    # The caller is inside these, so what they capture is simply the same value.
    self._open: tuple[contexts.Context, ...] = here.lineage if here else ()
    self._mirrors: dict[Any, Any] = dict.fromkeys((None, *self._open), here)
    self._active = self._between(xs, ys)
    self._terms: dict[Tensor, list[Gradient]] = {}

  def add(self, tensor: Tensor, grad: Gradient) -> None:
    """Adds a term to the gradient of `tensor`."""
    if grad is not None and tensor in self._active:
      self._terms.setdefault(tensor, []).append(grad)

  def total(self, tensor: Tensor) -> Gradient:
    """Returns the gradient of `tensor`, all of whose terms must have been added."""
    terms = self._terms.get(tensor)
    if terms and len(terms) > 1:
      with self.mirroring(contexts.context_of(tensor)):
        terms[:] = [gradients_util.add_up(terms, self._options.aggregation)]
    return terms[0] if terms else None

  def propagate(self, tensors: Iterable[Tensor]) -> None:
    """Carries the gradients of `tensors` back, as far as the start of the loop that they are in."""
    token = source.set(self._source)
    try:
      for node in reversed(self._in_order(tensors)):
        if isinstance(node, Loop):
          self._visit_loop(node)
        else:
          self._visit_op(node)
    finally:
      source.reset(token)

  # ---- What to visit ----

  def _between(self, xs: list[Tensor], ys: list[Tensor]) -> set[Tensor]:
    """Returns the tensors on the differentiable paths from `xs` to `ys`."""
    readers: dict[Tensor, list[Tensor]] = {y: [] for y in ys if gradients_util.is_differentiable(y)}
    waiting = list(readers)
    while waiting:
      tensor = waiting.pop()
      for needed in filter(gradients_util.is_differentiable, self._sources_of(tensor)):
        if needed not in readers:
          waiting.append(needed)
        readers.setdefault(needed, []).append(tensor)
    active = {x for x in xs if x in readers}
    waiting = list(active)
    while waiting:
      for tensor in readers[waiting.pop()]:
        if tensor not in active and not _blocks_gradients(tensor.op):
          active.add(tensor)
          waiting.append(tensor)
    return active

  def _sources_of(self, tensor: Tensor) -> Iterable[Tensor]:
    op, construct = tensor.op, tensor.op._construct
    if tensor in self._stops or (op.type == "Merge" and construct in self._open):
      return ()
    if op.type == "Exit" and construct and construct.reversed_loop:
      return [*op.inputs, *construct.reversed_loop.inputs()]  # They reach it through stacks.
    return op.inputs

  def _inputs_of(self, node: Node) -> list[Tensor]:
    if isinstance(node, Loop):
      inputs: Iterable[Tensor] = node.inputs()
    elif isinstance(node._construct, Loop) and node.type.endswith(("Merge", "Enter")):
      inputs = node.inputs if node.type != "Merge" and node._construct in self._open else ()
    else:
      inputs = node.inputs
    return [tensor for tensor in inputs if tensor in self._active]

  def _in_order(self, tensors: Iterable[Tensor]) -> list[Node]:
    """Returns the nodes behind `tensors`, each after its inputs. Graphs are too deep to recurse."""
    order: list[Node] = []
    seen: set[Node] = set()
    path: list[tuple[Any, Iterator[Tensor]]] = [(None, filter(self._active.__contains__, tensors))]
    while path:
      tensor = next(path[-1][1], None)
      if tensor is None:
        order.append(path.pop()[0])
      elif (node := _node_of(tensor)) not in seen:
        seen.add(node)
        path.append((node, iter(self._inputs_of(node))))
    return order[:-1]

  # ---- Where gradients go ----

  def _mirror(self, context: Any) -> Any:
    """Returns the context for the gradients of operations in `context`."""
    if context not in self._mirrors:
      if isinstance(context, Loop):
        raise ValueError(f"Cannot differentiate inside the while loop '{context.name}' from here")
      self._mirrors[context] = self._mirror_cond(context.cond).branches[context.side]
    return self._mirrors[context]

  def _mirror_cond(self, cond: Cond) -> Cond:
    if cond not in self._mirrors:
      with self.mirroring(cond.outer):
        self._mirrors[cond] = cond if contexts.current() is cond.outer else Cond(cond.pred)
    return self._mirrors[cond]

  def mirroring(self, context: Any) -> contextlib.AbstractContextManager[None]:
    """Puts new operations where the gradients of `context` belong."""
    mirror = self._mirror(context)
    return contextlib.nullcontext() if mirror is contexts.current() else contexts.inside(mirror)

  def placed_for(self, op: Operation) -> contextlib.AbstractContextManager[None]:
    """Puts new operations on the device where the gradient of `op` belongs."""
    return ops.colocate_with(op) if self._options.colocate else contextlib.nullcontext()

  # ---- Operations ----

  def _visit_op(self, op: Operation) -> None:
    if not self._inputs_of(op) or not any(output in self._terms for output in op.outputs):
      return
    with self.placed_for(op):
      grads = [None if output in self._stops else self.total(output) for output in op.outputs]
      if all(grad is None for grad in grads):
        return
      with ops.name_scope(op.name + "_grad"), op.graph._original_op(op):
        if op._construct is None:
          with self.mirroring(op._control_flow_context):
            results = self._call_gradient_function(op, grads)
        else:
          results = self._cross_boundary(op, grads)
    for tensor, grad in zip(op.inputs, results):
      self.add(tensor, grad)

  def _call_gradient_function(self, op: Operation, grads: list[Gradient]) -> list[Gradient]:
    try:
      function = ops.get_gradient_function(op)
    except LookupError:
      raise LookupError(
        f"No gradient defined for operation '{op.name}' (op type: {op.type})"
      ) from None
    if function is None:
      return []
    if not op.type.endswith("Switch"):
      grads = [_or_zeros(output, grad) for output, grad in zip(op.outputs, grads)]
    op._unwanted_gradients = {i for i, tensor in enumerate(op.inputs) if tensor not in self._active}
    try:
      results = gradients_util.checked_results(op, function(op, *grads))
    finally:
      op._unwanted_gradients = ()
    results = [grad if x in self._active else None for x, grad in zip(op.inputs, results)]
    if self._options.gate and sum(grad is not None for grad in results) > 1:
      with ops.colocate_with(None, ignore_existing=True):
        return primitives.tuple(results)
    return results

  def _cross_boundary(self, op: Operation, grads: list[Gradient]) -> list[Gradient]:
    """Returns the input gradients of an operation that joins a cond or loop to its surroundings."""
    cond = op._construct
    if isinstance(cond, Loop) or (
      op.type.endswith("Switch") and any(branch in self._open for branch in cond.branches)
    ):
      return [next(grad for grad in grads if grad is not None)]
    mirror = self._mirror_cond(cond)
    if op.type.endswith("Merge"):
      order = [mirror.branches[cond.branches.index(contexts.context_of(x))] for x in op.inputs]
      return [primitives.map_components(branch.capture, grads[0]) for branch in order]
    dtype = next(grad.dtype.base_dtype for grad in grads if grad is not None)
    sides = []
    for branch, output, grad in zip(mirror.branches, op.outputs, grads):
      with contexts.inside(branch):
        side = gradients_util.zeros_for(output, dtype) if grad is None else grad
        sides.append(primitives.map_components(branch.capture, side))
    return gradients_util.checked_results(op, [control_flow_cond.join(mirror, *sides), None])

  # ---- Loops ----

  def _visit_loop(self, loop: Loop) -> None:
    variables = [variable for variable in loop.variables if variable.merged in self._active]
    if not any(v.final in self._terms and v.final not in self._stops for v in loop.variables):
      return
    if loop.reversed_loop is not None:
      raise TypeError("Second-order gradient for while loops not supported.")
    with ops.name_scope(loop.name + "_grad"), self.mirroring(loop.outer):
      backward = self._mirrors[loop] = BackwardLoop(loop, self._mirror)
      carried = [backward.add_variable(self._dense(v.final), v.merged.shape) for v in variables]
      with contexts.inside(backward):
        for variable, grad in zip(variables, carried):
          self.add(variable.next, grad.value)
        self.propagate(variable.next for variable in variables)
        for variable, grad in zip(variables, carried):
          backward.close(grad, self._dense(variable.merged))
          self.add(variable.initial, grad.final)
      for invariant in list(loop.invariants):
        if invariant in self._terms:
          outside = invariant.op.inputs[0]
          self.add(outside, _sum_over_iterations(backward, outside, self.total(invariant)))
      backward.finish()

  def _dense(self, tensor: Tensor) -> Tensor:
    grad = None if tensor in self._stops else self.total(tensor)
    return gradients_util.zeros_for(tensor) if grad is None else ops.convert_to_tensor(grad)


def _node_of(tensor: Tensor) -> Node:
  op = tensor.op
  return op._construct if op.type == "Exit" and op._construct else op


def _blocks_gradients(op: Operation) -> bool:
  if op._construct is not None:
    return op.type == "Exit" and not op._construct.back_prop
  try:
    return ops.get_gradient_function(op) is None
  except LookupError:
    return False  # It is an error only if a gradient arrives.


def _or_zeros(output: Tensor, grad: Gradient) -> Gradient:
  is_number = output.dtype.is_floating or output.dtype.is_complex
  return array_ops.zeros_like(output) if grad is None and is_number else grad


def _sum_over_iterations(loop: BackwardLoop, tensor: Tensor, grad: Gradient) -> Gradient:
  """Returns the sum of `grad`: each iteration's gradient for `tensor`, which is from outside."""
  dtype = grad.dtype.base_dtype
  if isinstance(grad, Tensor):
    shape = grad.shape if tensor.dtype == dtypes.resource else tensor.shape
    total = loop.add_variable(gradients_util.zeros_for(tensor, dtype), shape)
    with contexts.inside(loop):
      loop.close(total, total.value + grad)
    return total.final

  def concatenated(part: Tensor, empty: Tensor) -> Tensor:
    rows = loop.add_variable(empty, TensorShape([None]).concatenate(part.shape[1:]))
    with contexts.inside(loop):
      loop.close(rows, array_ops.concat([rows.value, part], 0))
    return rows.final

  dense_shape = gradients_util.shape_of(tensor)
  no_rows = array_ops.zeros(array_ops.concat([[0], dense_shape[1:]], 0), dtype)
  return IndexedSlices(
    concatenated(grad.values, no_rows),
    concatenated(grad.indices, array_ops.zeros([0], grad.indices.dtype.base_dtype)),
    dense_shape,
  )
