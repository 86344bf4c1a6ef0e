"""Gradients of a Switch or Merge that is no part of a `cond` or `while_loop`."""

from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation
from tensorflow.python.ops import control_flow_primitives as primitives
from tensorflow.python.ops import gen_array_ops, math_ops


@ops.RegisterGradient("Switch")
@ops.RegisterGradient("RefSwitch")
def _switch_grad(op: Operation, *grads: Any) -> tuple[Any, None]:
  """Each gradient is switched again, since one that is a constant would be alive on both sides."""
  sides = [
    gen_array_ops.zeros_like(output) if grad is None else primitives.switch(grad, op.inputs[1])[i]
    for i, (output, grad) in enumerate(zip(op.outputs, grads))
  ]
  return primitives.merge(sides)[0], None


@ops.RegisterGradient("Merge")
@ops.RegisterGradient("RefMerge")
def _merge_grad(op: Operation, grad: Any, _: None) -> list[Any]:
  chosen = op.outputs[1]
  return [primitives.switch(grad, math_ops.equal(chosen, i))[1] for i in range(len(op.inputs))]


@ops.RegisterGradient("Exit")
@ops.RegisterGradient("RefExit")
def _exit_grad(op: Operation, grad: Any) -> None:
  raise LookupError(
    f"No gradient defined for '{op.name}': its loop is not of the form that tf.while_loop builds."
  )
