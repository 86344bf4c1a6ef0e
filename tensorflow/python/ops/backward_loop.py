"""The loop that computes a loop's gradient, visiting its iterations from last to first.

Gradient functions refer to tensors of the forward loop. The forward loop pushes each of these on a
stack of its own, and the backward loop pops it. A stack belongs to one run of its loop; in nested
loops, its handle is just another tensor that the outer loop keeps in the same way.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import constant_op, ops, tensor_util
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.framework.tensor_shape import TensorShape
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops import gen_control_flow_ops, gen_data_flow_ops


class BackwardLoop(contexts.Loop):
  """Runs as many times as `forward` did. Add and close its variables, then call `finish`.

  Args:
    forward: The loop to reverse.
    mirror: Maps `forward`, and each branch in it, to the context that computes its gradient.
  """

  def __init__(self, forward: contexts.Loop, mirror: Callable[[Any], Any]) -> None:
    super().__init__(forward.parallel_iterations, True, forward.swap_memory)
    self.forward = self.reversed_loop = forward
    self._mirror = mirror
    self._enclosing: BackwardLoop | None = self.backward
    self.backward = self
    self._recalled: dict[Tensor, Tensor] = {}
    self._push_of: dict[Operation, Operation] = {}  # For each pop.
    self._stack_of: dict[Operation, Operation] = {}  # Likewise.

    with contexts.inside(forward.outer):
      self._count = forward.add_variable(constant_op.constant(0, name="count"), TensorShape([]))
    with contexts.inside(forward):
      forward.close(self._count, self._count.value + 1)
    self._remaining = self.add_variable(self._count.final, TensorShape([]))
    with contexts.inside(self):
      self.set_condition(self._remaining.merged > 0)
      self.close(self._remaining, self._remaining.value - 1)

  def reverses(self, loop: contexts.Loop | None) -> bool:
    """Returns whether this, or a backward loop around it, computes the gradient of `loop`."""
    return loop is self.forward or (self._enclosing is not None and self._enclosing.reverses(loop))

  def _origin(self, tensor: Tensor) -> Tensor:
    """Returns what `tensor` is a copy of: a value from outside need not be kept each time."""
    while contexts.is_captured(tensor) and self.reverses(_loop_of(tensor)):
      tensor = tensor.op.inputs[0]
    return tensor

  def recall(self, tensor: Tensor) -> Tensor:
    """Returns a forward tensor's value in the matching iteration. Any other is left as it is."""
    tensor = self._origin(tensor)
    if _loop_of(tensor) is not self.forward:
      return self._enclosing.recall(tensor) if self._enclosing else tensor
    if tensor not in self._recalled:
      with ops.colocate_with(tensor, ignore_existing=True):
        self._recalled[tensor] = _copy(tensor) if tensor.op.type == "Const" else self._stack(tensor)
    return self._recalled[tensor]

  def _stack(self, tensor: Tensor) -> Tensor:
    home, dtype = contexts.context_of(tensor), tensor.dtype.base_dtype
    with contexts.inside(self.forward.outer):
      stack = gen_data_flow_ops.stack_v2(-1, dtype)
    with contexts.inside(home), ops.control_dependencies([self._count.value]):
      pushed = gen_data_flow_ops.stack_push_v2(stack, tensor, self.swap_memory)
    with contexts.inside(self._mirror(home)):
      popped = gen_data_flow_ops.stack_pop_v2(stack, dtype)
    popped.set_shape(tensor.shape)
    self._push_of[popped.op] = pushed.op
    self._stack_of[popped.op] = stack.op
    return popped

  def move_to_forward_loop(self, op: Operation) -> bool:
    """If `op` only measures a forward tensor, runs it there, so that just its result is kept."""
    if op.type not in ("Shape", "Size", "Rank") or op.control_inputs:
      return False
    measured = self._origin(op.inputs[0])
    home = contexts.context_of(measured)
    if home is None or not self.reverses(home.loop):
      return False
    op._update_input(0, measured)
    op._control_flow_context = home
    home.add_op(op)
    return True

  def finish(self) -> None:
    """Keeps pushes and pops in order: a loop's counter advances only when they are done.

    That is also all that makes a push run, so nothing is kept for gradients that go unused.
    """
    needed = self._needed_ops()
    pops = [pop for pop in self._push_of if pop in needed]
    if pops:
      _advance_after(self.forward, self._count, [self._push_of[pop] for pop in pops])
      _advance_after(self, self._remaining, pops)
    if self._enclosing and self._enclosing.reverses(contexts.loop_of(self.forward.outer)):
      # The pops get these handles from another stack. If TensorFlow's optimizer saw nothing but
      # pushes use them, it would remove the pushes from an exported graph.
      self._count.initial.op._add_control_inputs([self._stack_of[pop] for pop in pops])

  def _needed_ops(self) -> set[Operation]:
    needed: set[Operation] = set()
    waiting = [variable.next.op for variable in self.variables]
    while waiting:
      op = waiting.pop()
      if op not in needed and self.encloses(op._control_flow_context):
        needed.add(op)
        waiting += [tensor.op for tensor in op.inputs] + op.control_inputs
    return needed


def _loop_of(tensor: Tensor) -> contexts.Loop | None:
  return contexts.loop_of(contexts.context_of(tensor))


def _copy(constant: Tensor) -> Tensor:
  with contexts.inside(None), ops.colocate_with(None, ignore_existing=True):
    return constant_op.constant(tensor_util.constant_value(constant), constant.dtype)


def _advance_after(
  loop: contexts.Loop, counter: contexts.LoopVariable, awaited: list[Operation]
) -> None:
  with contexts.inside(loop), ops.control_dependencies(awaited):
    done = gen_control_flow_ops.control_trigger()  # Those in a branch not taken are dead.
  counter.next.op._add_control_input(done)
