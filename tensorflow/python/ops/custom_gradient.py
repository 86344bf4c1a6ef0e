"""Functions that bring their own gradient."""

import functools
from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops import gen_array_ops
from tensorflow.python.util import nest
from tensorflow.python.util.function_utils import accepts_keyword
from tensorflow.python.util.tf_export import tf_export


@tf_export("custom_gradient")
def custom_gradient(f: Callable[..., Any]) -> Callable[..., Any]:
  """A decorator for a function that returns its result together with a gradient function.

      @tf.custom_gradient
      def log1pexp(x):
        return tf.log(1 + tf.exp(x)), lambda dy: dy * tf.sigmoid(x)

  The gradient function takes a gradient for each result and returns one for each argument. If `f`
  reads trainable resource variables, it also takes them as `variables`, and returns a pair: the
  arguments' gradients and the variables'.
  """

  @functools.wraps(f)
  def decorated(*args: Any, **kwargs: Any) -> Any:
    if kwargs:
      raise ValueError(f"custom_gradient does not support keyword arguments: {sorted(kwargs)}")
    tensors = [ops.convert_to_tensor(arg) for arg in args]
    graph = ops._get_graph_from_inputs(tensors)
    start = graph.version
    result, grad_fn = f(*tensors)
    outputs = [ops.convert_to_tensor(output) for output in nest.flatten(result)]
    variables = _variables_used(graph.get_operations()[start:])
    if variables and not accepts_keyword(grad_fn, "variables"):
      raise TypeError(
        "If using @custom_gradient with a function that uses variables, then grad_fn must accept a "
        f"keyword argument 'variables'. It uses {[variable.name for variable in variables]}."
      )

    def gradient(op: Operation, *grads: Any) -> list[Any]:
      if not variables:
        return [None] * len(outputs) + nest.flatten(grad_fn(*grads[: len(outputs)]))
      arg_grads, variable_grads = grad_fn(*grads[: len(outputs)], variables=variables)
      if len(variable_grads) != len(variables):
        raise ValueError("Must return gradient for each variable from @custom_gradient grad_fn.")
      return [None] * len(outputs) + nest.flatten(arg_grads) + list(variable_grads)

    # One operation reads both results and arguments, so a gradient can skip from these to those.
    joined = gen_array_ops.identity_n([*outputs, *tensors, *variables])
    joined[0].op._gradient_function = gradient
    return nest.pack_sequence_as(result, joined[: len(outputs)])

  return decorated


def _variables_used(made: list[Operation]) -> list[Any]:
  handles: set[Tensor] = set()
  for op in made:
    if op.type in ("Variable", "VariableV2"):
      raise TypeError(
        "All variables used by a function wrapped with @custom_gradient must be "
        f"`ResourceVariable`s, but '{op.name}' is not. Create it with `use_resource=True`."
      )
    for tensor in op.inputs:
      while contexts.is_captured(tensor):
        tensor = tensor.op.inputs[0]
      if tensor.dtype == dtypes.resource:
        handles.add(tensor)
  trainable = ops.get_collection(ops.GraphKeys.TRAINABLE_VARIABLES)
  return [variable for variable in trainable if getattr(variable, "handle", None) in handles]
