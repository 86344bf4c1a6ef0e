"""Moves attribute values between Python and the C API."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import dtypes, tensor_shape
from tensorflow.python.framework.op_signature import Attr
from tensorflow.python.util import compat


def _to_int(value: Any) -> int:
  if isinstance(value, str | bytes):
    raise TypeError
  return int(value)


def _to_float(value: Any) -> float:
  if isinstance(value, str | bytes):
    raise TypeError
  return float(value)


def _to_bool(value: Any) -> bool:
  if not isinstance(value, bool | np.bool_):
    raise TypeError
  return bool(value)


def _to_type(value: Any) -> int:
  return dtypes.as_dtype(value).base_dtype.as_datatype_enum


def _to_tensor(value: Any) -> np.ndarray:
  if isinstance(value, np.ndarray):
    return value
  from tensorflow.python.framework import tensor_proto

  if not hasattr(value, "tensor_content"):
    raise TypeError
  return tensor_proto.MakeNdarray(value)


def _to_function_name(value: Any) -> bytes:
  return compat.as_bytes(getattr(value, "name", value))


class _Kind(NamedTuple):
  label: str  # What an error message calls it.
  suffix: str  # Of the C API's setters.
  convert: Callable[[Any], Any]


_KINDS = {
  "string": _Kind("string", "String", compat.as_bytes),
  "int": _Kind("int", "Int", _to_int),
  "float": _Kind("float", "Float", _to_float),
  "bool": _Kind("bool", "Bool", _to_bool),
  "type": _Kind("DataType", "Type", _to_type),
  "shape": _Kind("shape", "Shape", tensor_shape.to_sizes),
  "tensor": _Kind("TensorProto", "Tensor", _to_tensor),
  "func": _Kind("function", "FuncName", _to_function_name),
}

# The kinds that can be read without protobuf.
_PLAIN_SUFFIXES = {
  c_api.TF_ATTR_STRING: "String",
  c_api.TF_ATTR_INT: "Int",
  c_api.TF_ATTR_FLOAT: "Float",
  c_api.TF_ATTR_BOOL: "Bool",
  c_api.TF_ATTR_TYPE: "Type",
}

# An attribute that is ready for the C API: the function that sets it, and the value to pass.
Setting = tuple[Callable[[Any, str, Any], None], Any]


def check_type(attr: Attr, dtype: dtypes.DType, parameter: str) -> None:
  """Raises TypeError if the op does not take `dtype`."""
  if attr.allowed and dtype.base_dtype.as_datatype_enum not in attr.allowed:
    allowed = ", ".join(dtypes.DType(number).name for number in attr.allowed)
    raise TypeError(
      f"Value passed to parameter '{parameter}' has DataType {dtype.name} "
      f"not in list of allowed values: {allowed}"
    )


def _convert_item(op_type: str, attr: Attr, value: Any) -> Any:
  kind = _KINDS[attr.kind]
  try:
    item = kind.convert(value)
  except (TypeError, ValueError) as error:
    if attr.kind == "shape":
      raise type(error)(f"Error converting {attr.name} to a TensorShape: {error}.") from None
    raise TypeError(f"Expected {kind.label} for argument '{attr.name}' not {value!r}.") from None
  if attr.kind == "type":
    check_type(attr, dtypes.DType(item), attr.name)
  elif attr.allowed and item not in attr.allowed:
    allowed = ", ".join(f'"{compat.as_str_any(choice)}"' for choice in attr.allowed)
    raise ValueError(
      f"Attr '{attr.name}' of '{op_type}' Op passed {attr.kind} '{compat.as_str_any(item)}' "
      f"not in: {allowed}."
    )
  return item


def prepare(op_type: str, attr: Attr, value: Any) -> Setting:
  """Checks a Python value against the attribute's declaration, and converts it."""
  setter = f"TF_SetAttr{_KINDS[attr.kind].suffix}"
  if not attr.is_list:
    item = _convert_item(op_type, attr, value)
    if attr.minimum is not None and item < attr.minimum:
      raise ValueError(
        f"Attr '{attr.name}' of '{op_type}' Op passed {item} less than minimum {attr.minimum}."
      )
    return getattr(c_api, setter), item
  if isinstance(value, str | bytes) or not np.iterable(value):
    raise TypeError(f"Expected list for '{attr.name}' argument to '{op_type}' Op, not {value!r}.")
  items = [_convert_item(op_type, attr, item) for item in value]
  if len(items) < (attr.minimum or 0):
    raise ValueError(
      f"Attr '{attr.name}' of '{op_type}' Op passed list of length {len(items)} "
      f"less than minimum {attr.minimum}."
    )
  if attr.kind == "func":
    return from_proto(_attr_value(list={"func": [{"name": name} for name in items]}))
  return getattr(c_api, f"{setter}List"), items


def _attr_value(**fields: Any) -> Any:
  from tensorflow.core.framework import attr_value_pb2

  return attr_value_pb2.AttrValue(**fields)


def from_proto(attr_value: Any) -> Setting:
  """Prepares an AttrValue."""
  return c_api.TF_SetAttrValueProto, attr_value.SerializeToString()


def read(c_op: Any, name: str) -> Any:
  """Returns an operation's attribute; a shape, tensor or function as a protocol buffer."""
  is_list, _, kind, _ = c_api.TF_OperationGetAttrMetadata(c_op, name)
  if kind in _PLAIN_SUFFIXES:
    getter = f"TF_OperationGetAttr{_PLAIN_SUFFIXES[kind]}{'List' if is_list else ''}"
    value = getattr(c_api, getter)(c_op, name)
    if kind != c_api.TF_ATTR_TYPE:
      return value
    return [dtypes.DType(number) for number in value] if is_list else dtypes.DType(value)
  proto = _attr_value()
  proto.ParseFromString(c_api.TF_OperationGetAttrValueProto(c_op, name))
  if is_list:
    return [item for _, items in proto.list.ListFields() for item in items]
  return getattr(proto, proto.WhichOneof("value"))
