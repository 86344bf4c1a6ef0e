"""Reading values out of strings."""

from typing import Any

from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_parsing_ops
from tensorflow.python.util.deprecation import deprecated_argument_lookup
from tensorflow.python.util.tf_export import tf_export


@tf_export("io.decode_raw", "decode_raw")
def decode_raw(
  input_bytes: TensorLike = None,
  out_type: Any = None,
  little_endian: bool = True,
  name: str | None = None,
  bytes: TensorLike = None,
) -> Tensor:
  """Reads the bytes of equally long strings as numbers, which make a new last axis.

  >>> tf.decode_raw([b"AB", b"CD"], tf.uint8).eval().tolist()
  [[65, 66], [67, 68]]

  `bytes` is another name for `input_bytes`.
  """
  input_bytes = deprecated_argument_lookup("input_bytes", input_bytes, "bytes", bytes)
  if out_type is None:
    raise ValueError("decode_raw() missing 1 positional argument: 'out_type'")
  return gen_parsing_ops.decode_raw(input_bytes, out_type, little_endian, name=name)
