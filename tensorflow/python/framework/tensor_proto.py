"""Converts between arrays and TensorProtos."""

from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, host_values, tensor_shape
from tensorflow.python.util.tf_export import tf_export

# The repeated field for each type, and the NumPy type whose bits match that field's items. The
# narrow integers and the quantized types are all in `int_val`.
_FIELDS = {
  dtypes.float16: ("half_val", np.uint16),
  dtypes.bfloat16: ("half_val", np.uint16),
  dtypes.float32: ("float_val", np.float32),
  dtypes.float64: ("double_val", np.float64),
  dtypes.complex64: ("scomplex_val", np.float32),
  dtypes.complex128: ("dcomplex_val", np.float64),
  dtypes.int64: ("int64_val", np.int64),
  dtypes.uint32: ("uint32_val", np.uint32),
  dtypes.uint64: ("uint64_val", np.uint64),
  dtypes.bool: ("bool_val", np.bool_),
  dtypes.string: ("string_val", object),
}
_MAX_CONTENT_BYTES = 2**31 - 1


def _field(dtype: dtypes.DType) -> tuple[str, Any]:
  numpy = np.dtype(dtype.as_numpy_dtype)
  return _FIELDS.get(dtype, ("int_val", numpy[0] if numpy.names else numpy))


@tf_export("make_tensor_proto")
def make_tensor_proto(
  values: Any,
  dtype: Any = None,
  shape: Any = None,
  verify_shape: bool = False,
  allow_broadcast: bool = False,
) -> Any:
  """Returns a TensorProto of `values`, by the rules of `tf.constant`.

  With `allow_broadcast`, `values` must either fill `shape` or be a single value.
  """
  from tensorflow.core.framework import tensor_pb2

  if isinstance(values, tensor_pb2.TensorProto):
    return values
  if allow_broadcast and verify_shape:
    raise ValueError("allow_broadcast and verify_shape are not both allowed.")
  array = host_values.to_array(values, dtype)
  sizes = array.shape if shape is None else host_values.check_fit(array, shape, verify_shape)
  is_full = array.size == np.prod(sizes)
  if allow_broadcast and array.size != 1 and not is_full:
    raise TypeError(f"Expected Tensor's shape: {sizes}, got {array.shape}.")
  dtype = dtypes.as_dtype(array.dtype)
  proto = tensor_pb2.TensorProto(
    dtype=dtype.as_datatype_enum, tensor_shape=tensor_shape.TensorShape(sizes).as_proto()
  )
  field, item_type = _field(dtype)
  # Readers of the original's protos expect these types in their lists.
  is_listed = field in ("half_val", "scomplex_val", "dcomplex_val", "bool_val", "string_val")
  if is_full and array.size > 1 and not is_listed:
    if array.nbytes > _MAX_CONTENT_BYTES:
      raise ValueError("Cannot create a tensor proto whose content is larger than 2GB.")
    proto.tensor_content = array.tobytes()
  elif 0 not in sizes:
    getattr(proto, field).extend(array.ravel().view(item_type).tolist())
  return proto


@tf_export("make_ndarray")
def MakeNdarray(tensor: Any) -> np.ndarray:
  """Returns the array that a TensorProto holds."""
  dtype = dtypes.as_dtype(tensor.dtype).base_dtype
  shape = tuple(dim.size for dim in tensor.tensor_shape.dim)
  if tensor.tensor_content:
    return np.frombuffer(tensor.tensor_content, dtype.as_numpy_dtype).reshape(shape).copy()
  field, item_type = _field(dtype)
  values = np.array(list(getattr(tensor, field)), item_type).view(dtype.as_numpy_dtype)
  return host_values.repeat_last(values, shape)
