"""`tf.gradients` and `tf.hessians`."""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import IndexedSlices, Tensor, TensorLike
from tensorflow.python.ops import array_ops, backprop, functional_ops, gradients_util, math_ops
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops.gradients_util import AggregationMethod, Gradient, UnconnectedGradients
from tensorflow.python.util.tf_export import tf_export


@tf_export("gradients")
def gradients(
  ys: Any,
  xs: Any,
  grad_ys: Any = None,
  name: str | None = "gradients",
  colocate_gradients_with_ops: bool = False,
  gate_gradients: bool = False,
  aggregation_method: int | None = None,
  stop_gradients: Any = None,
  unconnected_gradients: UnconnectedGradients | str = UnconnectedGradients.NONE,
) -> list[Gradient]:
  """Returns the derivative of the sum of all elements of `ys`, for each of `xs`.

  >>> x = tf.constant(3.0)
  >>> tf.gradients(x * x, x)[0].eval()
  6.0

  A result is a Tensor, or IndexedSlices if only gathered rows were used. Integers have no
  gradients. Results can be differentiated again, except through a `while_loop`.

  Args:
    ys: A tensor, or a list of them.
    xs: A tensor or variable, or a list of them.
    grad_ys: For each of `ys`, the weights of its elements; None means ones.
    name: The name scope.
    colocate_gradients_with_ops: Whether each operation's gradient runs on that operation's device.
    gate_gradients: Whether all input gradients of an operation are computed before any is used.
    aggregation_method: An `AggregationMethod`.
    stop_gradients: Tensors to treat as constants.
    unconnected_gradients: "none" or "zero": the result for an input that `ys` do not depend on.
  """
  ys, xs = _as_list(ys), _as_list(xs)
  grad_ys = [None] * len(ys) if grad_ys is None else _as_list(grad_ys)
  stops = [] if stop_gradients is None else _as_list(stop_gradients)
  if len(grad_ys) != len(ys):
    raise ValueError(f"Passed {len(grad_ys)} grad_ys for {len(ys)} ys")
  method = AggregationMethod.DEFAULT if aggregation_method is None else aggregation_method
  if method not in range(AggregationMethod.EXPERIMENTAL_ACCUMULATE_N + 1):
    raise ValueError(f"Invalid aggregation_method specified {method}.")
  try:
    wants_zeros = UnconnectedGradients(unconnected_gradients) is UnconnectedGradients.ZERO
  except ValueError:
    raise ValueError(
      f"Unknown value for unconnected_gradients: {unconnected_gradients!r}"
    ) from None

  with ops.name_scope(name, "gradients", ys + xs + stops + grad_ys):
    ys = ops.convert_n_to_tensor(ys, name="y")
    sources = [_source(x) for x in xs]
    if (here := contexts.current()) and here.backward:  # The caller is a gradient function.
      sources = [here.backward.recall(source) for source in sources]
    for tensor in ys + sources:
      if home := contexts.context_of(tensor):
        home.check_visible(tensor.op, here)
    options = backprop.Options(colocate_gradients_with_ops, gate_gradients, method)
    walk = backprop.Backprop(ys, sources, set(map(_source, stops)), options)
    for y, weights in zip(ys, grad_ys):
      with walk.mirroring(contexts.context_of(y)), walk.placed_for(y.op):
        walk.add(y, _first_gradient(y, weights))
    walk.propagate(ys)
    grads = [walk.total(source) for source in sources]
    return [
      gradients_util.zeros_for(source, x.dtype.base_dtype) if grad is None and wants_zeros else grad
      for x, source, grad in zip(xs, sources, grads)
    ]


def _as_list(value: Any) -> list[Any]:
  return list(value) if isinstance(value, list | tuple) else [value]


def _source(x: TensorLike) -> Tensor:
  """Returns the tensor that every use of `x` goes back to."""
  graph = ops.get_default_graph()
  handle = getattr(x, "handle", None)
  if isinstance(handle, Tensor) and handle.dtype == dtypes.resource:
    return graph._capture(handle)
  if isinstance(x, IndexedSlices):
    return x.values
  as_ref = not graph.building_function  # A function gets only a ref variable's value.
  return graph._capture(ops.internal_convert_to_tensor(x, name="x", as_ref=as_ref))


def _first_gradient(y: Tensor, weights: TensorLike) -> Gradient:
  dtype = y.dtype.base_dtype
  if weights is None:
    if dtype.is_complex:
      raise TypeError(f"Gradients of complex tensors must set grad_ys (y.dtype = {dtype!r})")
    return array_ops.ones(array_ops.shape(y), dtype, name="grad_ys") if dtype.is_floating else None
  if isinstance(weights, IndexedSlices):
    grad: Gradient = weights
  else:  # A copy, so that learning its shape leaves the caller's tensor alone.
    grad = array_ops.identity(ops.convert_to_tensor(weights, preferred_dtype=dtype), "grad_ys")
  if (dtype.is_floating or dtype.is_complex) and grad.dtype.base_dtype != dtype:
    raise TypeError(
      f"Gradient type {grad.dtype.name} generated for tensor {y.name} must be {dtype.name}"
    )
  return grad


def gradients_v2(
  ys: Any,
  xs: Any,
  grad_ys: Any = None,
  name: str | None = "gradients",
  gate_gradients: bool = False,
  aggregation_method: int | None = None,
  stop_gradients: Any = None,
  unconnected_gradients: UnconnectedGradients | str = UnconnectedGradients.NONE,
) -> list[Gradient]:
  """Like `gradients`, with each operation's gradient on that operation's device."""
  options = gate_gradients, aggregation_method, stop_gradients, unconnected_gradients
  return gradients(ys, xs, grad_ys, name, True, *options)


@tf_export("hessians")
def hessians(
  ys: Any,
  xs: Any,
  name: str = "hessians",
  colocate_gradients_with_ops: bool = False,
  gate_gradients: bool = False,
  aggregation_method: int | None = None,
) -> list[Tensor]:
  """Returns the second derivatives of the sum of `ys`: for each x, of shape `x.shape + x.shape`.

  The other arguments are those of `gradients`.
  """
  xs = _as_list(xs)

  def differentiate(y: Any, x: Any, unconnected: str) -> Gradient:
    options = colocate_gradients_with_ops, gate_gradients, aggregation_method
    return gradients(y, x, None, "gradients", *options, None, unconnected)[0]

  def hessian(x: Any) -> Tensor:
    first = differentiate(ys, x, "none")
    if first is None:
      raise ValueError(f"Cannot compute a Hessian for {x.name}: ys do not depend on it")
    flat = array_ops.reshape(first, [-1])
    rows = functional_ops.map_fn(
      lambda i: ops.convert_to_tensor(differentiate(flat[i], x, "zero")),
      math_ops.range(array_ops.size(flat)),
      flat.dtype,
    )
    return array_ops.reshape(rows, array_ops.concat([array_ops.shape(x)] * 2, 0))

  with ops.name_scope(name, "hessians", _as_list(ys) + xs):
    return [hessian(x) for x in xs]
