"""`apply_op`, which every generated op wrapper calls."""

from collections.abc import Iterator
from typing import Any

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import attributes, conversion, default_graph, dtypes, stacks
from tensorflow.python.framework.op_signature import Arg, OpSignature
from tensorflow.python.framework.operation import Operation
from tensorflow.python.framework.tensor import Tensor

_RESOURCE = dtypes.resource.as_datatype_enum


def apply_op(op_type: str, name: str | None, inputs: tuple[Any, ...], attrs: dict[str, Any]) -> Any:
  """Adds an operation, converting its inputs and inferring their type and length attributes.

  Args:
    op_type: The op's name, such as "MatMul".
    name: The operation's name; by default, the op's.
    inputs: A value for each input argument; a list for one that takes several tensors.
    attrs: The other attributes. One that is missing or None gets its default.

  Returns:
    The Operation if the op has no outputs, its output if it has one, or else a list of them. An
    output that has several tensors is a list, but a stateful op's only output, if empty, is none.
  """
  graph = default_graph._get_graph_from_inputs(_leaves(inputs))
  signature = graph._signature(op_type)
  scopes = graph._scopes
  prefix = graph._open_name_scope(op_type if name is None else name)
  # This is `with graph.as_default(), graph.name_scope(name)`, unrolled because it is so hot.
  outer, scopes.name = scopes.name, prefix[:-1]
  stacks.graphs.items.append(graph)
  try:
    binder = _InputBinder(signature)
    tensors = [binder.bind(arg, value) for arg, value in zip(signature.inputs, inputs, strict=True)]
    settings = binder.settings
    for key, value in attrs.items():
      attr = signature.attrs[key]
      if value is not None or not attr.has_default:
        settings[key] = attributes.prepare(op_type, attr, value)
  finally:
    stacks.graphs.items.pop()
    scopes.name = outer
  with graph.as_default():  # Device functions and control flow may add operations of their own.
    if binder.state is None:
      return _results(signature, graph._add_op(signature, tensors, settings, prefix))
    with graph.colocate_with(binder.state, ignore_existing=True):
      return _results(signature, graph._add_op(signature, tensors, settings, prefix))


def _leaves(values: Any) -> Iterator[Any]:
  for value in values:
    if isinstance(value, list | tuple):
      yield from _leaves(value)
    elif type(value) not in (int, float):
      yield value


def _results(signature: OpSignature, op: Operation) -> Any:
  if not signature.outputs:
    return op
  if len(signature.outputs) == 1:
    if signature.is_stateful and not op.outputs:
      return op
    return list(op.outputs) if signature.outputs[0].is_list else op.outputs[0]
  rest = iter(op.outputs)
  return [
    [next(rest) for _ in range(c_api.TF_OperationOutputListLength(op._c_op, arg.name))]
    if arg.is_list
    else next(rest)
    for arg in signature.outputs
  ]


def _type_names(values: Any) -> str:
  names = [
    value.dtype.base_dtype.name
    if isinstance(getattr(value, "dtype", None), dtypes.DType)
    else "<NOT CONVERTIBLE TO TENSOR>"
    for value in values
  ]
  return f"[{', '.join(names)}]"


class _InputBinder:
  """Converts one operation's inputs in order, each under the types that earlier ones have set."""

  __slots__ = ("_signature", "_sources", "settings", "state")

  def __init__(self, signature: OpSignature) -> None:
    self._signature = signature
    self._sources: dict[str, str] = {}  # An inferred attribute -> the argument that decided it.
    self.settings: dict[str, attributes.Setting] = {}
    self.state: Tensor | None = None  # The first ref or handle, whose device the op must share.

  def bind(self, arg: Arg, value: Any) -> Tensor | list[Tensor]:
    if not arg.is_list:
      tensor = self._convert(arg, value)
      self._accept(arg, tensor)
      if self.state is None and (arg.is_ref or arg.dtype == _RESOURCE):
        self.state = tensor
      return tensor
    if not isinstance(value, list | tuple):
      raise TypeError(
        f"Expected list for '{arg.name}' argument to '{self._signature.name}' Op, not {value!r}."
      )
    self._check_length(arg, len(value))
    tensors = self._convert_uniform(arg, value) if arg.number_attr else self._mixed(arg, value)
    for tensor in tensors:
      self._accept(arg, tensor)
    return tensors

  def _infer(self, arg: Arg, attr_name: str, setter: Any, value: Any) -> None:
    self.settings[attr_name] = setter, value
    self._sources[attr_name] = arg.name

  def _required_dtype(self, arg: Arg) -> dtypes.DType | None:
    if arg.type_attr in self.settings:
      return dtypes.DType(self.settings[arg.type_attr][1])
    return dtypes.DType(arg.dtype) if arg.dtype else None

  def _default_dtype(self, arg: Arg) -> int | None:
    return self._signature.attrs[arg.type_attr].default if arg.type_attr else None

  def _convert(self, arg: Arg, value: Any) -> Tensor:
    dtype = self._required_dtype(arg)
    if isinstance(value, Tensor) and (dtype is None or dtype is value._dtype.base_dtype):
      return value
    op_type = self._signature.name
    try:
      return conversion.internal_convert_to_tensor(
        value, dtype, arg.name, arg.is_ref, self._default_dtype(arg)
      )
    except TypeError as error:
      if dtype is None:
        raise
      raise TypeError(
        f"Expected {dtype.name} passed to parameter '{arg.name}' of op '{op_type}', got a value of "
        f"type '{type(value).__name__}' instead. Error: {error}"
      ) from None
    except ValueError:
      pass  # Either the type is wrong, or the value is no tensor at all.
    try:
      found = conversion.internal_convert_to_tensor(value, as_ref=arg.is_ref).dtype
    except ValueError as error:
      raise ValueError(
        f"Tried to convert '{arg.name}' to a tensor and failed. Error: {error}"
      ) from None
    raise TypeError(
      f"Input '{arg.name}' of '{op_type}' Op has type {found.name} that does not match "
      f"{self._expectation(arg)}."
    )

  def _expectation(self, arg: Arg) -> str:
    dtype = self._required_dtype(arg)
    assert dtype is not None
    if arg.dtype:
      return f"expected type of {dtype.name}"
    return f"type {dtype.name} of argument '{self._sources[arg.type_attr]}'"

  def _convert_uniform(self, arg: Arg, values: Any) -> list[Tensor]:
    """Converts a list whose tensors share one type."""
    required = self._required_dtype(arg)
    own_types = (getattr(value, "dtype", None) for value in values)
    dtype = required or next((t.base_dtype for t in own_types if isinstance(t, dtypes.DType)), None)
    try:
      tensors = conversion.internal_convert_n_to_tensor(
        values, dtype, arg.name, arg.is_ref, self._default_dtype(arg)
      )
      if len({tensor.dtype.base_dtype for tensor in tensors}) <= 1:
        return tensors
    except (TypeError, ValueError):
      tensors = [_tensor_or_none(value) for value in values]
    problem = f"do not match {self._expectation(arg)}" if required else "don't all match"
    raise TypeError(
      f"Tensors in list passed to '{arg.name}' of '{self._signature.name}' Op have types "
      f"{_type_names(tensors)} that {problem}."
    )

  def _mixed(self, arg: Arg, values: Any) -> list[Tensor]:
    """Converts a list whose tensors each have their own type."""
    tensors = conversion.internal_convert_n_to_tensor(values, None, arg.name, arg.is_ref)
    numbers = [tensor.dtype.base_dtype.as_datatype_enum for tensor in tensors]
    attr = self._signature.attrs[arg.type_list_attr]
    if attr.name not in self.settings:
      for tensor in tensors:
        attributes.check_type(attr, tensor.dtype, arg.name)
      self._infer(arg, attr.name, c_api.TF_SetAttrTypeList, numbers)
    elif numbers != self.settings[attr.name][1]:
      raise TypeError(
        f"Input '{arg.name}' of '{self._signature.name}' Op has type list of "
        f"{_type_names(tensors)} that does not match that of argument '{self._sources[attr.name]}'."
      )
    return tensors

  def _check_length(self, arg: Arg, length: int) -> None:
    attr = self._signature.attrs[arg.number_attr or arg.type_list_attr]
    prefix = f"List argument '{arg.name}' to '{self._signature.name}' Op with length {length}"
    if length < (attr.minimum or 0):
      raise ValueError(f"{prefix} shorter than minimum length {attr.minimum}.")
    if not arg.number_attr:
      return
    if attr.name not in self.settings:
      self._infer(arg, attr.name, c_api.TF_SetAttrInt, length)
    elif length != (earlier := self.settings[attr.name][1]):
      source = self._sources[attr.name]
      raise ValueError(f"{prefix} must match length {earlier} of argument '{source}'.")

  def _accept(self, arg: Arg, tensor: Tensor) -> None:
    dtype = tensor._dtype
    if arg.type_attr and arg.type_attr not in self.settings:
      attributes.check_type(self._signature.attrs[arg.type_attr], dtype.base_dtype, arg.name)
      self._infer(arg, arg.type_attr, c_api.TF_SetAttrType, dtype.base_dtype.as_datatype_enum)
    if arg.is_ref and not dtype._is_ref_dtype:
      raise TypeError(
        f"'{self._signature.name}' Op requires that input '{arg.name}' be a mutable tensor "
        "(e.g.: a tf.Variable)"
      )


def _tensor_or_none(value: Any) -> Any:
  try:
    return conversion.convert_to_tensor(value)
  except (TypeError, ValueError):
    return None
