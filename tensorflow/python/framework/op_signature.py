"""An op's declaration, read from a serialized OpDef.

Importing the protobuf package would take longer than building most graphs, so the few messages
that building needs are decoded here. The wrapper generator runs this file before the rest of the
package exists: it must import only the standard library.
"""

import collections
import struct
from typing import Any, NamedTuple

# Field number -> its values: an unsigned int for a varint, otherwise bytes.
Fields = collections.defaultdict[int, list[Any]]

# Where AttrValue, and its ListValue, keep each type.
_VALUE_FIELDS = {"string": 2, "int": 3, "float": 4, "bool": 5, "type": 6, "shape": 7, "tensor": 8}
_FUNC_FIELD, _FUNC_LIST_FIELD = 10, 9


class Arg(NamedTuple):
  """An input or output. Its type is `dtype` (a DataType number), or is given by an attribute."""

  name: str
  description: str
  dtype: int
  type_attr: str
  number_attr: str
  type_list_attr: str
  is_ref: bool

  @property
  def is_list(self) -> bool:
    return bool(self.number_attr or self.type_list_attr)


class Attr(NamedTuple):
  """An attribute. In `default` and `allowed`, types are numbers and shapes are lists or None."""

  name: str
  description: str
  kind: str  # "int" for both int and list(int).
  is_list: bool
  has_default: bool
  default: Any
  minimum: int | None
  allowed: list[Any]


class OpSignature(NamedTuple):
  """An op's arguments and documentation."""

  name: str
  summary: str
  description: str
  inputs: list[Arg]
  outputs: list[Arg]
  attrs: dict[str, Attr]
  is_stateful: bool


def _read_varint(data: bytes, position: int) -> tuple[int, int]:
  value = shift = 0
  while True:
    byte = data[position]
    value |= (byte & 0x7F) << shift
    position, shift = position + 1, shift + 7
    if byte < 0x80:
      return value, position


def read_fields(message: bytes) -> Fields:
  """Splits a well-formed message into its fields."""
  fields: Fields = collections.defaultdict(list)
  position = 0
  while position < len(message):
    tag, position = _read_varint(message, position)
    number, wire_type = divmod(tag, 8)
    if wire_type == 0:
      value, position = _read_varint(message, position)
      fields[number].append(value)
      continue
    if wire_type == 2:
      length, position = _read_varint(message, position)
    else:
      length = 8 if wire_type == 1 else 4
    fields[number].append(message[position : position + length])
    position += length
  return fields


def _integers(values: list[Any]) -> list[int]:
  """Decodes signed integers, packed or not."""
  unsigned = []
  for value in values:
    if isinstance(value, int):
      unsigned.append(value)
      continue
    position = 0
    while position < len(value):
      item, position = _read_varint(value, position)
      unsigned.append(item)
  return [item - (item >> 63 << 64) for item in unsigned]


def _integer(values: list[Any]) -> int:
  return sum(_integers(values[-1:]))


def _text(values: list[bytes]) -> str:
  return b"".join(values).decode()


def _shape(message: bytes) -> list[int] | None:
  fields = read_fields(message)
  return None if _integer(fields[3]) else [_integer(read_fields(dim)[1]) for dim in fields[2]]


def _values(kind: str, is_list: bool, attr_value: bytes) -> list[Any]:
  """Returns the items of an AttrValue. Tensors and functions stay serialized."""
  fields = read_fields(attr_value)
  if is_list:
    fields = read_fields(b"".join(fields[1]))
  values = fields[_VALUE_FIELDS.get(kind, _FUNC_LIST_FIELD if is_list else _FUNC_FIELD)]
  match kind:
    case "int" | "type":
      return _integers(values)
    case "bool":
      return [bool(value) for value in _integers(values)]
    case "float":
      return [value for (value,) in struct.iter_unpack("<f", b"".join(values))]
    case "shape":
      return [_shape(value) for value in values]
  return values


def _arg(message: bytes) -> Arg:
  f = read_fields(message)
  attrs = _text(f[4]), _text(f[5]), _text(f[6])
  return Arg(_text(f[1]), _text(f[2]), _integer(f[3]), *attrs, is_ref=bool(_integer(f[16])))


def _attr(message: bytes) -> Attr:
  f = read_fields(message)
  is_list = _text(f[2]).startswith("list(")
  kind = _text(f[2]).removeprefix("list(").removesuffix(")")
  default = _values(kind, is_list, b"".join(f[3]))
  return Attr(
    name=_text(f[1]),
    description=_text(f[4]),
    kind=kind,
    is_list=is_list,
    has_default=bool(f[3]),
    default=default if is_list else next(iter(default), None),
    minimum=_integer(f[6]) if _integer(f[5]) else None,
    allowed=_values(kind, True, b"".join(f[7])),
  )


def parse_op_def(op_def: bytes) -> OpSignature:
  """Decodes an OpDef."""
  f = read_fields(op_def)
  return OpSignature(
    name=_text(f[1]),
    summary=_text(f[5]),
    description=_text(f[6]),
    inputs=[_arg(arg) for arg in f[2]],
    outputs=[_arg(arg) for arg in f[3]],
    attrs={attr.name: attr for attr in map(_attr, f[4])},
    is_stateful=bool(_integer(f[17])),
  )


def parse_op_list(op_list: bytes) -> list[OpSignature]:
  """Decodes an OpList."""
  return [parse_op_def(op_def) for op_def in read_fields(op_list)[1]]
