"""Which function differentiates each op. The built-in ones are imported when first asked for."""

import importlib
from collections.abc import Callable
from typing import Any, TypeVar

from tensorflow.python.framework.operation import Operation
from tensorflow.python.util import api_index
from tensorflow.python.util.tf_export import tf_export

GradientFunction = Callable[..., Any]
_F = TypeVar("_F", bound=GradientFunction)

_gradients: dict[str, GradientFunction | None] = {}


def _load_built_in(op_type: str) -> None:
  if op_type in api_index.GRADIENTS:
    importlib.import_module(api_index.GRADIENTS[op_type])


def _register(op_type: str, function: GradientFunction | None) -> None:
  _load_built_in(op_type)  # So that it is the user's clash that fails, not a later import.
  if op_type in _gradients:
    raise KeyError(f"Registering two gradient with name '{op_type}'!")
  _gradients[op_type] = function


def _check_op_type(op_type: str) -> None:
  if not isinstance(op_type, str):
    raise TypeError(f"op_type must be a string: {op_type!r}")


@tf_export("RegisterGradient")
class RegisterGradient:
  """A decorator that makes a function the gradient of an op.

  The function takes the Operation and a gradient for each output, and returns one for each input:

      @tf.RegisterGradient("Sub")
      def _sub_grad(op, grad):
        return grad, -grad
  """

  def __init__(self, op_type: str) -> None:
    _check_op_type(op_type)
    self._op_type = op_type

  def __call__(self, f: _F) -> _F:
    _register(self._op_type, f)
    return f


@tf_export("NotDifferentiable", "NoGradient", "no_gradient")
def NotDifferentiable(op_type: str) -> None:
  """Declares that no gradient flows through an op."""
  _check_op_type(op_type)
  _register(op_type, None)


NoGradient = NotDifferentiable


def lookup(op_type: str) -> GradientFunction | None:
  """Returns an op's gradient, or None if it is not differentiable; else raises LookupError."""
  if op_type not in _gradients:
    _load_built_in(op_type)
  if op_type not in _gradients:  # The index knows only the names that are written as literals.
    for module in api_index.GRADIENT_MODULES:
      importlib.import_module(module)
  if op_type not in _gradients:
    raise LookupError(f"gradient registry has no entry for: {op_type}")
  return _gradients[op_type]


def get_gradient_function(op: Operation) -> GradientFunction | None:
  """Looks up the gradient of `op`, honouring `Graph.gradient_override_map`."""
  if not op.inputs:
    return None
  if op._gradient_function is not None:
    return op._gradient_function
  try:
    op_type = op.get_attr("_gradient_op_type").decode()
  except ValueError:
    op_type = op.type
  if op_type in op.graph._functions:
    return op.graph._functions[op_type].gradient
  return lookup(op_type)
