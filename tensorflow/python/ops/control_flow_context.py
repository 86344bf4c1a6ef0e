"""Where an operation stands: at the top level (None), in a Branch of a Cond, or in a Loop.

The graph shows each new operation to the current context, which reroutes inputs that come from
outside: through a Switch into a branch, and through an Enter into a loop. An operation that nothing
else would hold back also waits for the context's pivot, which is dead whenever it must not run.
"""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any

from tensorflow.python.framework import constant_op, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import gen_array_ops, gen_control_flow_ops


@contextlib.contextmanager
def inside(context: Context | None) -> Iterator[None]:
  """Puts new operations in `context`, free of the enclosing control dependencies."""
  graph = ops.get_default_graph()
  with graph.control_dependencies(None):  # It restores the context afterwards.
    graph._control_flow_context = context
    yield


def current() -> Context | None:
  """Returns the context of new operations."""
  return ops.get_default_graph()._control_flow_context


def context_of(tensor: Tensor) -> Context | None:
  """Returns the context in which `tensor` is alive."""
  op = tensor.op
  if isinstance(op._construct, Cond) and op.type.endswith("Switch"):
    return op._construct.branches[tensor.value_index]
  return op._control_flow_context


def loop_of(context: Context | None) -> Loop | None:
  """Returns the innermost loop that is, or holds, `context`."""
  return context.loop if context else None


def is_captured(tensor: Tensor) -> bool:
  """Returns whether `tensor` only brings its operation's first input into a context."""
  construct = tensor.op._construct
  if isinstance(construct, Loop):
    return tensor in construct.invariants
  return construct is not None and tensor.op.type.endswith("Switch")


def has_one_switch(tensor: Tensor) -> bool:
  """Returns whether both branches of a cond read `tensor` through the same Switch.

  TensorFlow could not differentiate such a Switch in a graph that we export.
  """
  return tensor.dtype.is_bool or tensor.dtype.is_integer


class Context:
  """A part of a graph that may run any number of times in a step."""

  pivot: Operation
  allows_fetching = False

  def __init__(self, outer: Context | None) -> None:
    self.outer = outer
    self.lineage: tuple[Context, ...] = (self, *outer.lineage) if outer else (self,)
    self.loop: Loop | None = loop_of(outer)
    self.backward: Any = outer.backward if outer else None  # The innermost BackwardLoop.

  def encloses(self, context: Context | None) -> bool:
    return context is not None and self in context.lineage

  def check_visible(self, op: Operation, user: Context | None) -> None:
    """Raises ValueError unless `op`, which is in this context, may be used in `user`."""
    if self.loop is not None and not self.loop.encloses(user):
      raise ValueError(
        f"Cannot use '{op.name}' here because it is in a while loop, '{self.loop.name}'. "
        "A value leaves a loop only as one of its loop variables."
      )

  def add_op(self, op: Operation) -> None:
    """Connects an operation that has just been made here."""
    if self.backward and self.backward.move_to_forward_loop(op):
      return
    for index, tensor in enumerate(op.inputs):
      if (local := self.capture(tensor)) is not tensor:
        op._update_input(index, local)
    given = op.control_inputs
    awaited = [self._capture_control(other) for other in given]
    if awaited != given:
      op._remove_all_control_inputs()
      op._add_control_inputs(awaited)
    if not any(map(self._holds_back, op.inputs)):
      op._add_control_input(self.pivot)
    if self.loop is not None:
      for output in op.outputs:
        op.graph.prevent_feeding(output)

  def capture(self, tensor: Tensor) -> Tensor:
    """Returns the tensor by which operations in this context read `tensor`."""
    if self.backward:
      tensor = self.backward.recall(tensor)
    home = context_of(tensor)
    if home is None or self not in home.lineage:
      return self._bring_in(tensor)
    home.check_visible(tensor.op, self)
    return tensor

  def _capture_control(self, op: Operation) -> Operation:
    home = op._control_flow_context
    if self.backward and self.backward.reverses(loop_of(home)):
      return self.pivot
    if home is not None:
      home.check_visible(op, self)
    if self.loop is None or loop_of(home) is self.loop:
      return op
    with inside(self.loop.outer), ops.control_dependencies([op]):
      done = constant_op.constant(True, name="done")  # Only a tensor can enter a loop.
    return self.loop.capture(done).op

  def _bring_in(self, tensor: Tensor) -> Tensor:
    raise NotImplementedError

  def _holds_back(self, tensor: Tensor) -> bool:
    """Returns whether a tensor of this context is dead whenever the pivot is."""
    return True


class Branch(Context):
  """What runs if the predicate of `cond` equals `side`."""

  def __init__(self, cond: Cond, side: bool) -> None:
    super().__init__(cond.outer)
    self.cond = cond
    self.side = side

  def _bring_in(self, tensor: Tensor) -> Tensor:
    return self.cond.switch(tensor, self.side)


class Cond:
  """A choice between two branches, false then true, made in the current context."""

  def __init__(self, pred: Tensor) -> None:
    self.outer = current()
    # Everything in the branches follows this, and so the enclosing control dependencies.
    self.pred = gen_array_ops.identity(pred, name="pred_id")
    self.branches = Branch(self, False), Branch(self, True)
    self._switches: dict[tuple[Tensor, bool], Operation] = {}
    for branch, name in zip(self.branches, ("switch_f", "switch_t")):
      with inside(branch):
        branch.pivot = gen_array_ops.identity(self.pred, name=name).op

  def switch(self, tensor: Tensor, side: bool) -> Tensor:
    """Returns `tensor` as a branch sees it."""
    key = tensor, side or has_one_switch(tensor)
    if key not in self._switches:
      is_ref = tensor.dtype._is_ref_dtype
      make = gen_control_flow_ops.ref_switch if is_ref else gen_control_flow_ops.switch
      with inside(self.outer), ops.colocate_with(tensor, ignore_existing=True):
        op = make(tensor, self.pred, name="Switch")[0].op
      op._construct = self
      self._switches[key] = op
    return self._switches[key].outputs[side]

  def merge(self, if_false: Tensor, if_true: Tensor) -> Tensor:
    """Returns, outside the branches, the value of the one that ran."""
    values = [self.branches[0].capture(if_false), self.branches[1].capture(if_true)]
    is_ref = all(value.dtype._is_ref_dtype for value in values)
    make = gen_control_flow_ops.ref_merge if is_ref else gen_control_flow_ops.merge
    with inside(self.outer):
      merged = make(values, name="Merge")[0]
    merged.op._construct = self
    return merged


@dataclasses.dataclass(eq=False)
class LoopVariable:
  """The stations of a value's way round a loop."""

  initial: Tensor  # Outside the loop.
  merged: Tensor  # What the condition sees.
  value: Tensor = dataclasses.field(init=False)  # What the body sees.
  next: Tensor = dataclasses.field(init=False)  # What the body hands to the next iteration.
  final: Tensor = dataclasses.field(init=False)  # Outside the loop.


class Loop(Context):
  """A loop, made in the current context.

  Add a variable, set the condition, then close each variable. More variables may be added at any
  later time, as gradients do.
  """

  def __init__(self, parallel_iterations: int, back_prop: bool, swap_memory: bool) -> None:
    super().__init__(current())
    name = ops.get_default_graph().unique_name("while_context")
    self._start(name, parallel_iterations, back_prop, swap_memory)

  def _start(
    self, name: str, parallel_iterations: int, back_prop: bool = True, swap_memory: bool = False
  ) -> None:
    self.loop = self
    self.name = name
    self.parallel_iterations = parallel_iterations
    self.back_prop = back_prop
    self.swap_memory = swap_memory
    self.variables: list[LoopVariable] = []
    self.invariants: dict[Tensor, None] = {}  # The constant Enters, as an ordered set.
    self._entered: dict[Tensor, Tensor] = {}
    self._condition: Tensor | None = None
    self.reversed_loop: Loop | None = None  # The loop whose gradient this one computes.

  def inputs(self) -> list[Tensor]:
    """Returns all that the loop reads from outside."""
    initial = [variable.initial for variable in self.variables]
    return initial + [invariant.op.inputs[0] for invariant in self.invariants]

  def add_variable(self, initial: Tensor, shape: TensorShape) -> LoopVariable:
    """Adds a variable that always has `shape`. The current context must be the outer one."""
    entered = self._enter(gen_control_flow_ops.enter, initial, is_constant=False)
    entered.set_shape(shape)
    with inside(self):
      merged = gen_control_flow_ops.merge([entered, entered])[0]  # `close` sets the second.
    merged.op._construct = self
    variable = LoopVariable(entered.op.inputs[0], merged)
    self.variables.append(variable)
    if self._condition is not None:
      self._split(variable)
    elif len(self.variables) == 1:
      self.pivot = merged.op
    return variable

  def set_condition(self, pred: Tensor) -> None:
    """Ends the loop's condition and starts its body."""
    with inside(self):
      self._condition = gen_control_flow_ops.loop_cond(pred)
    for variable in self.variables:
      self._split(variable)
    self.pivot = self.variables[0].value.op

  def close(self, variable: LoopVariable, result: Tensor) -> None:
    """Makes `result` the variable's value in the next iteration."""
    with inside(self):
      variable.next = gen_control_flow_ops.next_iteration(result)
    variable.next.op._construct = self
    variable.next.set_shape(variable.merged.shape)
    variable.merged.op._update_input(1, variable.next)

  def _split(self, variable: LoopVariable) -> None:
    with inside(self), ops.colocate_with(None, ignore_existing=True):
      with ops.device(variable.merged.device):
        leaving, staying = gen_control_flow_ops.switch(variable.merged, self._condition)
        variable.value = gen_array_ops.identity(staying)
        variable.final = gen_control_flow_ops._exit(leaving)
    leaving.op._construct = variable.final.op._construct = self
    variable.final.op._control_flow_context = self.outer
    if loop_of(self.outer) is None:
      leaving.graph._unfeedable_tensors.discard(variable.final)

  def _enter(self, make: Any, tensor: Tensor, is_constant: bool) -> Tensor:
    entered = make(tensor, self.name, is_constant, self.parallel_iterations, name="Enter")
    entered.op._control_flow_context = entered.op._construct = self
    entered.graph.prevent_feeding(entered)
    return entered

  def _bring_in(self, tensor: Tensor) -> Tensor:
    if tensor not in self._entered:
      is_ref = tensor.dtype._is_ref_dtype
      make = gen_control_flow_ops.ref_enter if is_ref else gen_control_flow_ops.enter
      with inside(self.outer), contextlib.ExitStack() as scopes:
        if is_ref or tensor.dtype.name == "resource":  # Any other value moves to its reader, once.
          scopes.enter_context(ops.colocate_with(tensor, ignore_existing=True))
        self._entered[tensor] = self._enter(make, tensor, is_constant=True)
      self.invariants[self._entered[tensor]] = None
    return self._entered[tensor]

  def add_op(self, op: Operation) -> None:
    if op.type == "Switch" and op.inputs[1] is self._condition:
      return  # It must run when the body does not, so it cannot wait for the pivot.
    super().add_op(op)

  def _holds_back(self, tensor: Tensor) -> bool:
    # The condition's tensors are still alive when it fails, and the body must not run on them.
    in_condition = self._condition is not None and tensor.op._id < self._condition.op._id
    return not (in_condition or tensor in self.invariants)
