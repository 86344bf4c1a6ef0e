"""Gradients of TensorArrays: a read becomes a write to a twin array, and a write a read from it.

The gradient of a flow has no meaningful value. It arrives once the twin holds all that came later.
"""

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import backprop
from tensorflow.python.ops.tensor_array_ops import TensorArray

ops.NotDifferentiable("TensorArrayV3")
ops.NotDifferentiable("TensorArrayGradV3")
ops.NotDifferentiable("TensorArraySizeV3")


def _twin(op: Operation, dtype_attr: str, forward_flow: Tensor) -> TensorArray:
  array = TensorArray(
    op.get_attr(dtype_attr), handle=op.inputs[0], flow=forward_flow, infer_shape=False
  )
  return array.grad(backprop.source.get())


def _twin_to_write(op: Operation) -> TensorArray:
  return _twin(op, "dtype", op.inputs[-1])


def _twin_to_read(op: Operation, flow_grad: Tensor) -> TensorArray:
  """It comes after the forward write too, which tells it the shape of an element left at zero."""
  return _twin(op, "T", op.outputs[0])._with_components([flow_grad])


@ops.RegisterGradient("TensorArrayReadV3")
def _read_grad(op: Operation, grad: Tensor) -> list[Tensor | None]:
  return [None, None, _twin_to_write(op).write(op.inputs[1], grad).flow]


@ops.RegisterGradient("TensorArrayGatherV3")
def _gather_grad(op: Operation, grad: Tensor) -> list[Tensor | None]:
  return [None, None, _twin_to_write(op).scatter(op.inputs[1], grad).flow]


@ops.RegisterGradient("TensorArrayConcatV3")
def _concat_grad(op: Operation, grad: Tensor, _: None) -> list[Tensor | None]:
  return [None, _twin_to_write(op).split(grad, op.outputs[1]).flow]


@ops.RegisterGradient("TensorArrayWriteV3")
def _write_grad(op: Operation, flow: Tensor) -> list[Tensor | None]:
  return [None, None, _twin_to_read(op, flow).read(op.inputs[1]), flow]


@ops.RegisterGradient("TensorArrayScatterV3")
def _scatter_grad(op: Operation, flow: Tensor) -> list[Tensor | None]:
  return [None, None, _twin_to_read(op, flow).gather(op.inputs[1]), flow]


@ops.RegisterGradient("TensorArraySplitV3")
def _split_grad(op: Operation, flow: Tensor) -> list[Tensor | None]:
  return [None, _twin_to_read(op, flow).concat(), None, flow]
