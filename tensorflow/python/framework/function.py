"""`Defun`, which turns a Python function into one that graphs call as a single operation."""

import copy
import functools
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.function_graph import FunctionGraph
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, library_function

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


class Defun:
  """A decorator that builds a function's operations once, however often it is called.

      @Defun(tf.float32, tf.float32)
      def sum_and_difference(x, y):
        return x + y, x - y

  The function may use tensors and variables from outside. Its arguments have unknown shapes.

  Args:
    *input_types: The arguments' types. Without them, each combination that is used gets a function.
    func_name: The name in the library; by default, the Python name and a hash of the body.
    grad_func: A Defun from the inputs, then the outputs' gradients, to the inputs' gradients.
    python_grad_func: The gradient of a call, written as for `tf.RegisterGradient`.
    out_names: A name for each output.
    shape_func: Takes a call's Operation, and returns a shape for each output.
    noinline: Stored with the function, for runtimes that inline calls.
  """

  def __init__(
    self,
    *input_types: Any,
    func_name: str | None = None,
    grad_func: Any = None,
    python_grad_func: Callable[..., Any] | None = None,
    out_names: Sequence[str] | None = None,
    shape_func: Callable[[ops.Operation], Any] | None = None,
    noinline: bool | None = None,
  ) -> None:
    if not isinstance(grad_func, _DefinedFunction | _OverloadedFunction | None):
      raise TypeError(f"grad_func must be decorated with Defun: {grad_func!r}")
    self._input_types = [dtypes.as_dtype(dtype) for dtype in input_types]
    self._func_name = func_name
    self._grad_func = grad_func
    self._python_grad_func = python_grad_func
    self._out_names = out_names or ()
    self._shape_func = shape_func
    self._noinline = noinline

  def __call__(self, func: Callable[..., Any]) -> "_DefinedFunction | _OverloadedFunction":
    if not callable(func):
      raise ValueError(f"function {func!r} must be callable")
    parameters = inspect.signature(func).parameters.values()
    if any(p.default is not p.empty or p.kind == p.VAR_KEYWORD for p in parameters):
      raise ValueError("Functions with argument defaults or keywords arguments are not supported.")
    if parameters and not self._input_types:
      return _OverloadedFunction(func, self)
    return _DefinedFunction(func, self)


class _DefinedFunction:
  """A Defun whose input types are known. Its body is built at its first use."""

  def __init__(self, func: Callable[..., Any], options: Defun) -> None:
    self._func = func
    self._options = options
    parameters = inspect.signature(func).parameters.values()
    names = [p.name for p in parameters if p.kind in _POSITIONAL]
    count = len(options._input_types)
    takes_more = any(p.kind == p.VAR_POSITIONAL for p in parameters)
    if count < len(names) or (count > len(names) and not takes_more):
      raise ValueError(f"The function has {len(names)} arguments, but {count} input types")
    self._argument_names = names + [f"arg{index}" for index in range(len(names), count)]

  @functools.cached_property
  def _function(self) -> library_function.LibraryFunction:
    options = self._options
    body = self._build_body()
    function = library_function.define(
      body,
      options._func_name or _as_name(getattr(self._func, "__name__", type(self._func).__name__)),
      append_hash=not options._func_name,
      effects=[op for op in body.graph.get_operations() if op._is_stateful],
      out_names=options._out_names,
    )
    if options._noinline is not None:
      from tensorflow.core.framework import attr_value_pb2

      value = attr_value_pb2.AttrValue(b=options._noinline).SerializeToString()
      c_api.TF_FunctionSetAttrValueProto(function.c_function, "_noinline", value)
    if isinstance(grad_func := options._grad_func, _OverloadedFunction):
      tensors = [*body.inputs, *function.captured, *body.outputs]
      grad_func = grad_func.instantiate([tensor.dtype for tensor in tensors])
    function.grad_func = grad_func._function if grad_func else None
    return function

  def _build_body(self) -> library_function.Body:
    graph = FunctionGraph(ops.get_default_graph())
    with graph.as_default():
      names = map(_as_name, self._argument_names)
      inputs = list(map(graph.add_argument, self._options._input_types, names))
      results = self._func(*inputs)
      if not isinstance(results, list | tuple):
        results = [] if results is None else [results]
      if any(result is None for result in results):
        raise ValueError(f"Function {self._func!r} can not return None among its results.")
      # Each output gets a node of its own, so that one tensor may be returned twice.
      outputs = [array_ops.identity(ops.convert_to_tensor(result)) for result in results]
    return library_function.Body(graph, inputs, outputs)

  @property
  def name(self) -> str:
    """The name in the library, which is the type of the operations that call it."""
    return self._function.name

  @property
  def definition(self) -> Any:
    """The function as a FunctionDef."""
    from tensorflow.core.framework import function_pb2

    serialized = c_api.TF_FunctionToFunctionDef(self._function.c_function)
    return function_pb2.FunctionDef.FromString(serialized)

  @property
  def declared_input_types(self) -> list[dtypes.DType]:
    return self._options._input_types

  @property
  def captured_inputs(self) -> list[Tensor]:
    """The tensors from outside that the body reads."""
    return self._function.captured

  @property
  def python_grad_func(self) -> Callable[..., Any] | None:
    return self._options._python_grad_func

  @property
  def grad_func_name(self) -> str | None:
    return self._function.grad_func.name if self._function.grad_func else None

  def add_to_graph(self, g: ops.Graph) -> None:
    """Puts the function in the library of `g`, as calling it does."""
    self._function.add_to_graph(g)

  def __call__(self, *args: TensorLike, name: str | None = None) -> Any:
    """Returns the call's only output, a tuple of several, or else its Operation."""
    with ops._get_graph_from_inputs(args).as_default():
      op = self._function.call(args, name)
    if self.python_grad_func is not None:
      op._gradient_function = self.python_grad_func
    if self._options._shape_func is not None:
      shapes = self._options._shape_func(op)
      if len(shapes) != len(op.outputs):
        raise ValueError(f"shape_func produced {len(shapes)} shapes for {len(op.outputs)} outputs")
      for output, shape in zip(op.outputs, shapes):
        output.set_shape(shape)
    return op.outputs[0] if len(op.outputs) == 1 else tuple(op.outputs) or op


class _OverloadedFunction:
  """A Defun that takes its input types from each call."""

  def __init__(self, func: Callable[..., Any], options: Defun) -> None:
    self._func = func
    self._options = options
    self._instances: dict[tuple[dtypes.DType, ...], _DefinedFunction] = {}

  def instantiate(self, input_types: Sequence[Any]) -> _DefinedFunction:
    """Returns the function for these types."""
    key = tuple(dtypes.as_dtype(dtype).base_dtype for dtype in input_types)
    if key not in self._instances:
      options = copy.copy(self._options)
      options._input_types = list(key)
      if options._func_name:
        short = (re.sub(r"(?<=^[^q])[a-z]+", "", dtype.name) for dtype in key)  # As in "f32".
        options._func_name = "_".join([options._func_name, *short])
      self._instances[key] = _DefinedFunction(self._func, options)
    return self._instances[key]

  def __call__(self, *args: TensorLike, name: str | None = None) -> Any:
    with ops._get_graph_from_inputs(args).as_default():
      tensors = [ops.convert_to_tensor(arg) for arg in args]
      return self.instantiate([tensor.dtype for tensor in tensors])(*tensors, name=name)


def _as_name(python_name: str) -> str:
  return re.sub(r"[^A-Za-z0-9_]", "", python_name).lstrip("_") or "unnamed"
