"""Gradients of activations, biases, softmax and losses."""

from tensorflow.python.framework import dtypes, ops, tensor_util
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_nn_ops, math_ops


@ops.RegisterGradient("Relu")
def _relu_grad(op: Operation, grad: Tensor) -> Tensor:
  """Looks at the output, so that the input's memory can be reused."""
  return gen_nn_ops.relu_grad(grad, op.outputs[0])


@ops.RegisterGradient("ReluGrad")
def _relu_grad_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  return gen_nn_ops.relu_grad(grad, op.inputs[1]), array_ops.zeros_like(op.inputs[1])


@ops.RegisterGradient("Relu6")
def _relu6_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_nn_ops.relu6_grad(grad, op.outputs[0])


@ops.RegisterGradient("Relu6Grad")
def _relu6_grad_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  return gen_nn_ops.relu6_grad(grad, op.inputs[1]), array_ops.zeros_like(op.inputs[1])


@ops.RegisterGradient("LeakyRelu")
def _leaky_relu_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_nn_ops.leaky_relu_grad(grad, op.inputs[0], op.get_attr("alpha"))


@ops.RegisterGradient("LeakyReluGrad")
def _leaky_relu_grad_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  x = op.inputs[1]
  return gen_nn_ops.leaky_relu_grad(grad, x, op.get_attr("alpha")), array_ops.zeros_like(x)


@ops.RegisterGradient("Elu")
def _elu_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_nn_ops.elu_grad(grad, op.outputs[0])


@ops.RegisterGradient("Selu")
def _selu_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_nn_ops.selu_grad(grad, op.outputs[0])


@ops.RegisterGradient("EluGrad")
@ops.RegisterGradient("SeluGrad")
def _exponential_unit_grad_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  """Below zero, the slope of either is its output plus a constant."""
  upstream, y = op.inputs
  again = gen_nn_ops.elu_grad if op.type == "EluGrad" else gen_nn_ops.selu_grad
  return again(grad, y), array_ops.where(y < 0, grad * upstream, array_ops.zeros_like(y))


@ops.RegisterGradient("Softplus")
def _softplus_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_nn_ops.softplus_grad(grad, op.inputs[0])


@ops.RegisterGradient("SoftplusGrad")
def _softplus_grad_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  upstream, x = op.inputs
  along = gen_nn_ops.softplus_grad(grad, x)
  return along, along * upstream * math_ops.sigmoid(-x)


@ops.RegisterGradient("Softsign")
def _softsign_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_nn_ops.softsign_grad(grad, op.inputs[0])


@ops.RegisterGradient("SoftsignGrad")
def _softsign_grad_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  upstream, x = op.inputs
  along = gen_nn_ops.softsign_grad(grad, x)
  return along, along * upstream * (-2 * math_ops.sign(x) / (1 + math_ops.abs(x)))


@ops.RegisterGradient("BiasAdd")
def _bias_add_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  return grad, gen_nn_ops.bias_add_grad(grad, op.get_attr("data_format"))


@ops.RegisterGradient("BiasAddV1")
def _bias_add_v1_grad(op: Operation, grad: Tensor) -> tuple[Tensor, Tensor]:
  return grad, gen_nn_ops.bias_add_grad(grad)


@ops.RegisterGradient("BiasAddGrad")
def _bias_add_grad_grad(op: Operation, grad: Tensor) -> Tensor:
  return gen_nn_ops.bias_add(array_ops.zeros_like(op.inputs[0]), grad, op.get_attr("data_format"))


def _through_softmax(probabilities: Tensor, grad: Tensor) -> Tensor:
  return (grad - math_ops.reduce_sum(grad * probabilities, -1, keepdims=True)) * probabilities


@ops.RegisterGradient("Softmax")
def _softmax_grad(op: Operation, grad: Tensor) -> Tensor:
  return _through_softmax(op.outputs[0], grad)


@ops.RegisterGradient("LogSoftmax")
def _log_softmax_grad(op: Operation, grad: Tensor) -> Tensor:
  return grad - math_ops.reduce_sum(grad, -1, keepdims=True) * math_ops.exp(op.outputs[0])


def _is_used(grad: Tensor | None) -> bool:
  """False for the zeros that stand for the gradient of an output that nothing depends on."""
  if grad is None or grad.op.type == "ZerosLike":
    return False
  source = grad.op.inputs[1] if grad.op.type == "Fill" else grad
  return source.op.type != "Const" or bool(tensor_util.constant_value(source).any())


def _cross_entropy_logits_grad(op: Operation, loss_grad: Tensor, backprop_grad: Tensor) -> Tensor:
  """The op's second output is the first's gradient, so second derivatives arrive through it."""
  grad = array_ops.expand_dims(loss_grad, -1) * op.outputs[1]
  if _is_used(backprop_grad):
    grad += _through_softmax(gen_nn_ops.softmax(op.inputs[0]), backprop_grad)
  return grad


@ops.RegisterGradient("SoftmaxCrossEntropyWithLogits")
def _softmax_cross_entropy_grad(
  op: Operation, loss_grad: Tensor, backprop_grad: Tensor
) -> tuple[Tensor, Tensor]:
  labels_grad = -array_ops.expand_dims(loss_grad, -1) * gen_nn_ops.log_softmax(op.inputs[0])
  if _is_used(backprop_grad):
    labels_grad -= backprop_grad
  return _cross_entropy_logits_grad(op, loss_grad, backprop_grad), labels_grad


@ops.RegisterGradient("SparseSoftmaxCrossEntropyWithLogits")
def _sparse_softmax_cross_entropy_grad(
  op: Operation, loss_grad: Tensor, backprop_grad: Tensor
) -> tuple[Tensor, None]:
  return _cross_entropy_logits_grad(op, loss_grad, backprop_grad), None


@ops.RegisterGradient("L2Loss")
def _l2_loss_grad(op: Operation, grad: Tensor) -> Tensor:
  return op.inputs[0] * grad


@ops.RegisterGradient("TopK")
@ops.RegisterGradient("TopKV2")
def _top_k_grad(op: Operation, grad: Tensor, _: None) -> list[Tensor | None]:
  x, *k = op.inputs
  shape = array_ops.shape(x, out_type=dtypes.int64)
  rows = math_ops.range(math_ops.reduce_prod(shape[:-1]))
  row_starts = array_ops.reshape(rows * shape[-1], array_ops.concat([shape[:-1], [1]], 0))
  places = array_ops.reshape(math_ops.cast(op.outputs[1], dtypes.int64) + row_starts, [-1, 1])
  flat = array_ops.scatter_nd(places, array_ops.reshape(grad, [-1]), [math_ops.reduce_prod(shape)])
  return [array_ops.reshape(flat, shape), *[None] * len(k)]
