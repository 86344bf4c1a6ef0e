"""Layers that save memory by computing their activations again for the gradient."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf
from tensorflow.contrib.framework.python.ops.arg_scope import arg_scope, current_arg_scope
from tensorflow.python.util import function_utils, nest

__all__ = ["RevBlock", "recompute_grad", "rev_block"]


def _with_gradient(
  outputs: list[Any], sources: list[Any], gradient: Callable[..., Any]
) -> list[Any]:
  """Returns `outputs`, cut off from their graph: `gradient` yields the gradients of `sources`."""

  @tf.custom_gradient
  def attach(*_: tf.Tensor) -> tuple[Any, Any]:
    return [tf.stop_gradient(output) for output in outputs], gradient

  return nest.flatten(attach(*map(tf.convert_to_tensor, sources)))


def _variables_between(inputs: Sequence[Any], outputs: Sequence[Any]) -> list[Any]:
  seen, pending = {x.op for x in inputs}, [y.op for y in outputs]
  while pending:
    if (op := pending.pop()) not in seen:
      seen.add(op)
      pending += [x.op for x in op.inputs]
  return [v for v in tf.trainable_variables() if v.op in seen]


def recompute_grad(fn: Any = None, use_data_dep: Any = None, tupleize_grads: bool = False) -> Any:
  """Decorates a function of tensors, so that its gradient calls it again and reuses its variables.

  If `fn` takes `is_recomputing`, that tells the calls apart. The second call always waits for the
  incoming gradients by control edges, which is all that `use_data_dep` is for. With
  `tupleize_grads`, no gradient is passed on until all are ready.
  """
  if fn is None:
    return functools.partial(
      recompute_grad, use_data_dep=use_data_dep, tupleize_grads=tupleize_grads
    )

  def call(args: Sequence[Any], again: bool) -> Any:
    is_told = "is_recomputing" in function_utils.fn_args(fn)
    return fn(*args, is_recomputing=again) if is_told else fn(*args)

  @functools.wraps(fn)
  def wrapped(*args: Any) -> Any:
    inputs = [tf.identity(arg) for arg in args]
    scope, defaults = tf.get_variable_scope(), current_arg_scope()
    result = call(inputs, again=False)
    outputs = nest.flatten(result)
    variables = _variables_between(inputs, outputs)

    def gradient(*incoming: Any) -> Any:
      with tf.control_dependencies([dy for dy in incoming if dy is not None]):
        copies = [tf.identity(x) for x in inputs]
      with arg_scope(defaults), tf.variable_scope(scope, reuse=True):
        gradients = tf.gradients(
          nest.flatten(call(copies, again=True)), copies + variables, list(incoming)
        )
      return tf.tuple(gradients) if tupleize_grads else gradients

    return nest.pack_sequence_as(result, _with_gradient(outputs, inputs + variables, gradient))

  return wrapped


class RevBlock(tf.layers.Layer):
  """Reversible residual layers (Gomez et al., 2017): `y1 = x1 + f(x2)`, `y2 = x2 + g(y1)`.

  `f` and `g` are functions, or lists with one for each layer. They get their list of side inputs
  as a second argument. With `use_efficient_backprop`, the gradient rebuilds inputs from outputs.
  """

  def __init__(
    self,
    f: Any,
    g: Any,
    num_layers: int = 1,
    f_side_input: Any = None,
    g_side_input: Any = None,
    use_efficient_backprop: bool = True,
    name: str = "revblock",
    **kwargs: Any,
  ) -> None:
    super().__init__(name=name, **kwargs)
    self._is_efficient = use_efficient_backprop
    self._halves: list[tuple[Any, list[Any]]] = []  # Each a template and its side inputs.
    for i in range(num_layers):
      for letter, fn, sides in ("f", f, f_side_input), ("g", g, g_side_input):
        template = tf.make_template(f"revlayer_{i}/{letter}", fn[i] if isinstance(fn, list) else fn)
        self._halves.append((template, list(sides or ())))

  def forward(self, x1: Any, x2: Any) -> tuple[Any, Any]:
    """Returns `y1, y2`."""
    return self([x1, x2])

  def backward(self, y1: Any, y2: Any) -> tuple[Any, Any]:
    """Returns `x1, x2`."""
    return self([y1, y2], forward=False)

  def call(self, inputs: Any, forward: bool = True) -> tuple[Any, Any]:
    a, b = inputs = [tf.identity(x) for x in inputs]
    if not forward:
      for fn, sides in reversed(self._halves):
        a, b = b - _residual(fn, a, sides), a
      return a, b
    for fn, sides in self._halves:
      a, b = b, a + _residual(fn, b, sides)
    if not self._is_efficient:
      return a, b
    all_sides = list(dict.fromkeys(side for _, sides in self._halves for side in sides))
    others = all_sides + _variables_between(inputs + all_sides, [a, b])
    y1, y2 = _with_gradient(
      [a, b], inputs + others, functools.partial(self._gradient, a, b, others)
    )
    return y1, y2

  def _gradient(self, a: Any, b: Any, others: list[Any], da: Any, db: Any) -> list[Any]:
    da, db = (tf.zeros_like(y) if dy is None else dy for y, dy in ((a, da), (b, db)))
    terms: list[list[Any]] = [[] for _ in others]
    for fn, sides in reversed(self._halves):
      with tf.control_dependencies([db]):
        a = tf.stop_gradient(a)
      residual = _residual(fn, a, sides)
      through, *gradients = tf.gradients(residual, [a, *others], db, stop_gradients=[a, *sides])
      for collected, gradient in zip(terms, gradients):
        collected += [] if gradient is None else [gradient]
      a, b, da, db = b - residual, a, db, da if through is None else da + through
    return [da, db, *(tf.add_n(collected) if collected else None for collected in terms)]


def _residual(fn: Any, x: Any, sides: list[Any]) -> Any:
  return fn(x, sides) if sides else fn(x)


def rev_block(
  x1: Any,
  x2: Any,
  f: Any,
  g: Any,
  num_layers: int = 1,
  f_side_input: Any = None,
  g_side_input: Any = None,
  is_training: bool = True,
) -> tuple[Any, Any]:
  """Applies a new `RevBlock`."""
  reuse = tf.get_variable_scope().reuse
  return RevBlock(f, g, num_layers, f_side_input, g_side_input, is_training, _reuse=reuse).forward(
    x1, x2
  )
