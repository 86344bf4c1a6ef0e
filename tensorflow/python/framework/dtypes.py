"""The types of a tensor's elements."""

import builtins
from typing import Any

import numpy as np

from tensorflow.python.util.tf_export import tf_export

_REF_OFFSET = 100  # A reference type's number, less its base type's.
_BFLOAT16_MAX = float.fromhex("0x1.FEp127")
_BY_NUMBER: dict[int, "DType"] = {}


@tf_export("DType", "dtypes.DType")
class DType:
  """An element type, such as `tf.float32`.

  A variable's tensor has the matching reference type, such as `float32_ref`, which any op that
  takes the base type accepts.
  """

  name: str
  as_datatype_enum: int
  base_dtype: "DType"
  _is_ref_dtype: builtins.bool
  _numpy: np.dtype | None
  _kind: str  # NumPy's letter, or "q" for quantized, or "" for a type that NumPy cannot hold.

  def __new__(cls, type_enum: int) -> "DType":
    """Returns the type with this number in the DataType enum."""
    if type_enum not in _BY_NUMBER:
      raise TypeError(f"type_enum is not a valid types_pb2.DataType: {type_enum}")
    return _BY_NUMBER[type_enum]

  def __reduce__(self) -> tuple[Any, ...]:
    return DType, (self.as_datatype_enum,)

  @property
  def _as_ref(self) -> "DType":
    return _BY_NUMBER[self.base_dtype.as_datatype_enum + _REF_OFFSET]

  @property
  def real_dtype(self) -> "DType":
    """The type of a complex number's parts; for other types, the type itself."""
    return {complex64: float32, complex128: float64}.get(self.base_dtype, self)

  @property
  def is_numpy_compatible(self) -> builtins.bool:
    return self._numpy is not None

  @property
  def as_numpy_dtype(self) -> Any:
    """NumPy's scalar type; for bfloat16 and quantized types, a record that holds the bits."""
    if self._numpy is None:
      raise TypeError(f"NumPy has no type like {self.name}")
    if self._numpy.names:
      return self._numpy
    return object if self._kind == "O" else self._numpy.type

  @property
  def is_bool(self) -> builtins.bool:
    return self._kind == "b"

  @property
  def is_integer(self) -> builtins.bool:
    return self._kind in ("i", "u")

  @property
  def is_unsigned(self) -> builtins.bool:
    return self._kind == "u"

  @property
  def is_floating(self) -> builtins.bool:
    return self._kind == "f"

  @property
  def is_complex(self) -> builtins.bool:
    return self._kind == "c"

  @property
  def is_quantized(self) -> builtins.bool:
    return self._kind == "q"

  @property
  def size(self) -> int:
    """The bytes in one element."""
    return 1 if self._numpy is None else self._numpy.itemsize

  def _extremes(self, which: str) -> tuple[Any, Any]:
    if self.base_dtype is bfloat16:
      return -_BFLOAT16_MAX, _BFLOAT16_MAX
    if not (self.is_floating or self.is_integer):
      raise TypeError(f"Cannot find {which} value of {self}.")
    info = np.finfo(self.as_numpy_dtype) if self.is_floating else np.iinfo(self.as_numpy_dtype)
    return info.min, info.max

  @property
  def min(self) -> Any:
    """The lowest finite value."""
    return self._extremes("minimum")[0]

  @property
  def max(self) -> Any:
    """The highest finite value."""
    return self._extremes("maximum")[1]

  @property
  def limits(self) -> tuple[Any, Any]:
    """The range of a pixel's intensity in an image of this type."""
    if self.is_bool:
      return False, True
    return 0, 1 if self.is_floating else self.max

  def is_compatible_with(self, other: Any) -> builtins.bool:
    """Returns whether a tensor of type `other` may stand where this type is wanted."""
    other = as_dtype(other)
    return self is other or self is other.base_dtype

  def __eq__(self, other: object) -> builtins.bool:
    try:
      return self is as_dtype(other)
    except TypeError:
      return False

  def __hash__(self) -> int:
    return self.as_datatype_enum

  def __int__(self) -> int:
    return self.as_datatype_enum

  def __str__(self) -> str:
    return f"<dtype: {self.name!r}>"

  def __repr__(self) -> str:
    return f"tf.{self.name}"


def _define(name: str, number: int, numpy: Any, kind: str | None = None) -> DType:
  """Makes a type and its reference type, and returns the first."""
  for suffix, offset in ("", 0), ("_ref", _REF_OFFSET):
    dtype = _BY_NUMBER[number + offset] = object.__new__(DType)
    dtype.name = name + suffix
    dtype.as_datatype_enum = number + offset
    dtype.base_dtype = _BY_NUMBER[number]
    dtype._is_ref_dtype = offset != 0
    dtype._numpy = None if numpy is None else np.dtype(numpy)
    dtype._kind = np.dtype(numpy).kind if kind is None else kind
  return _BY_NUMBER[number]


def _quantized(name: str, number: int, storage: str) -> DType:
  return _define(name, number, [(name, storage)], "q")


float16 = half = tf_export("float16", "half", "dtypes.float16", "dtypes.half")(
  _define("float16", 19, np.float16)
)
float32 = tf_export("float32", "dtypes.float32")(_define("float32", 1, np.float32))
float64 = double = tf_export("float64", "double", "dtypes.float64", "dtypes.double")(
  _define("float64", 2, np.float64)
)
bfloat16 = tf_export("bfloat16", "dtypes.bfloat16")(
  _define("bfloat16", 14, [("bfloat16", "u2")], "f")
)
complex64 = tf_export("complex64", "dtypes.complex64")(_define("complex64", 8, np.complex64))
complex128 = tf_export("complex128", "dtypes.complex128")(_define("complex128", 18, np.complex128))
int8 = tf_export("int8", "dtypes.int8")(_define("int8", 6, np.int8))
int16 = tf_export("int16", "dtypes.int16")(_define("int16", 5, np.int16))
int32 = tf_export("int32", "dtypes.int32")(_define("int32", 3, np.int32))
int64 = tf_export("int64", "dtypes.int64")(_define("int64", 9, np.int64))
uint8 = tf_export("uint8", "dtypes.uint8")(_define("uint8", 4, np.uint8))
uint16 = tf_export("uint16", "dtypes.uint16")(_define("uint16", 17, np.uint16))
uint32 = tf_export("uint32", "dtypes.uint32")(_define("uint32", 22, np.uint32))
uint64 = tf_export("uint64", "dtypes.uint64")(_define("uint64", 23, np.uint64))
bool = tf_export("bool", "dtypes.bool")(_define("bool", 10, np.bool_))
string = tf_export("string", "dtypes.string")(_define("string", 7, object))
qint8 = tf_export("qint8", "dtypes.qint8")(_quantized("qint8", 11, "i1"))
qint16 = tf_export("qint16", "dtypes.qint16")(_quantized("qint16", 15, "i2"))
qint32 = tf_export("qint32", "dtypes.qint32")(_quantized("qint32", 13, "i4"))
quint8 = tf_export("quint8", "dtypes.quint8")(_quantized("quint8", 12, "u1"))
quint16 = tf_export("quint16", "dtypes.quint16")(_quantized("quint16", 16, "u2"))
resource = tf_export("resource", "dtypes.resource")(_define("resource", 20, None, ""))
variant = tf_export("variant", "dtypes.variant")(_define("variant", 21, None, ""))

QUANTIZED_DTYPES = tf_export("QUANTIZED_DTYPES", "dtypes.QUANTIZED_DTYPES")(
  frozenset(dtype for dtype in _BY_NUMBER.values() if dtype.is_quantized)
)

globals().update({dtype.name: dtype for dtype in _BY_NUMBER.values() if dtype._is_ref_dtype})

_BY_NUMPY = {dtype._numpy: dtype.base_dtype for dtype in _BY_NUMBER.values() if dtype._kind}
_BY_NAME = {dtype.name: dtype for dtype in _BY_NUMBER.values()}
_BY_NAME |= {
  alias + suffix: _BY_NAME[name + suffix]
  for alias, name in [("half", "float16"), ("float", "float32"), ("double", "float64")]
  for suffix in ("", "_ref")
}
_BY_PYTHON_TYPE = {float: float32, int: int64, builtins.bool: bool, object: string}


@tf_export("as_dtype", "dtypes.as_dtype")
def as_dtype(type_value: Any) -> DType:
  """Returns the DType for a DType, a name, a DataType number, or a NumPy or Python type."""
  if isinstance(type_value, DType):
    return type_value
  found = None
  if isinstance(type_value, int | np.integer):
    found = _BY_NUMBER.get(int(type_value))
  elif isinstance(type_value, str):
    found = _BY_NAME.get(type_value)
  elif isinstance(type_value, type) and not issubclass(type_value, np.generic):
    found = _BY_PYTHON_TYPE.get(type_value)
  elif isinstance(type_value, np.dtype | type):
    numpy = np.dtype(type_value)
    found = string if numpy.kind in "SUT" else _BY_NUMPY.get(numpy.newbyteorder("="))
  if found is None:
    raise TypeError(f"Cannot convert value {type_value!r} to a TensorFlow DType.")
  return found
