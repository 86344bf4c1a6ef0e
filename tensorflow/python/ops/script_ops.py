"""Python functions as operations."""

from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import TensorLike
from tensorflow.python.ops import gen_script_ops, script_calls
from tensorflow.python.util.tf_export import tf_export

ops.NotDifferentiable("PyFunc")
ops.NotDifferentiable("PyFuncStateless")


@tf_export("py_func")
def py_func(
  func: Callable[..., Any],
  inp: Sequence[TensorLike],
  Tout: Any,
  stateful: bool = True,
  name: str | None = None,
) -> Any:
  """Calls `func` on NumPy values while the graph runs.

  The function is not saved with the graph, and runs on a thread of its own.

  Args:
    func: Takes a copy of each of `inp`. Returns one value, a list or tuple of values, or None.
    inp: A list of tensors.
    Tout: The dtype of the result, or a list of dtypes. The values must have exactly these.
    stateful: False if the results depend on the arguments alone.
    name: The operation's name.

  Returns:
    A tensor of unknown shape, or a list of them if `Tout` is a list. A stateful call without
    results is an Operation.
  """
  if not callable(func):
    raise ValueError(f"Expected func to be callable, got func of type {type(func)}")
  registration = script_calls.Registration(func)
  is_list = isinstance(Tout, list | tuple)
  make = gen_script_ops.py_func if stateful else gen_script_ops.py_func_stateless
  results = make(inp, registration.token, Tout if is_list else [Tout], name=name)
  if results:
    (results[0] if isinstance(results, list) else results).graph._py_funcs.append(registration)
  return results if is_list else results[0]


@tf_export("numpy_function")
def numpy_function(
  func: Callable[..., Any], inp: Sequence[TensorLike], Tout: Any, name: str | None = None
) -> Any:
  """A stateful `py_func`."""
  return py_func(func, inp, Tout, name=name)
