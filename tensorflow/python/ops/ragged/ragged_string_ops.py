"""String ops that yield, or take, a list for each string.

A scalar gives a vector, and anything else a ragged tensor with one more axis. Encodings are
US-ASCII, ISO-8859-1, UTF-8, UTF-16 and UTF-32; the last two may end in -BE or -LE. `errors` is for
malformed text: "strict" fails, "replace" puts `replacement_char`, and "ignore" drops it.
"""

from typing import Any

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import array_ops, gen_string_ops, math_ops, string_ops
from tensorflow.python.ops.ragged import segment_id_ops
from tensorflow.python.ops.ragged.ragged_tensor import RaggedTensor
from tensorflow.python.util.tf_export import tf_export

_REPLACEMENT = 0xFFFD

strings_split_v1 = string_ops.string_split_v2


def _rank(tensor: Tensor) -> int:
  if tensor.shape.rank is None:
    raise ValueError(f"Rank of `input` must be statically known. That of {tensor.name} is not.")
  return tensor.shape.rank


def _even_splits(tensor: Tensor, axis: int) -> Tensor:
  """The row splits that make a ragged axis of `axis`."""
  shape = array_ops.shape(tensor, out_type=dtypes.int64)
  rows = tensor.shape[:axis].num_elements()
  count = math_ops.reduce_prod(shape[:axis]) if rows is None else rows
  return math_ops.range(count + 1, dtype=dtypes.int64) * shape[axis]


def flatten(strings: Any) -> tuple[Tensor, list[Tensor] | None]:
  """Returns the strings as a vector, and the splits that restore their axes; None for a scalar."""
  splits = list(getattr(strings, "nested_row_splits", ()))
  dense = ops.convert_to_tensor(getattr(strings, "flat_values", strings), dtypes.string)
  splits += [_even_splits(dense, axis) for axis in range(1, _rank(dense))]
  return array_ops.reshape(dense, [-1]), splits if _rank(dense) else None


def unflatten(values: Tensor, row_splits: Tensor, outer: list[Tensor] | None) -> Any:
  """Lays out a row of `values` for each of the strings that `flatten` was given."""
  if outer is None:
    return values
  return RaggedTensor.from_nested_row_splits(values, [*outer, row_splits], validate=False)


def string_split_v2(
  input: Any, sep: Any = None, maxsplit: int = -1, name: str | None = None
) -> Any:
  """`tf.strings.split`, with a ragged result."""
  return strings_split_v1(input, sep, maxsplit, "RaggedTensor", name=name)


@tf_export("strings.bytes_split")
def string_bytes_split(input: Any, name: str | None = None) -> Any:
  """Splits each string into strings of one byte."""
  with ops.name_scope(name, "StringsByteSplit"):
    flat, outer = flatten(input)
    lengths = math_ops.cast(gen_string_ops.string_length(flat), dtypes.int64)
    splits = segment_id_ops.splits_of(lengths)
    return unflatten(gen_string_ops.string_split(flat, "").values, splits, outer)


@tf_export("strings.unicode_decode")
def unicode_decode(
  input: Any,
  input_encoding: str,
  errors: str = "replace",
  replacement_char: int = _REPLACEMENT,
  replace_control_characters: bool = False,
  name: str | None = None,
) -> Any:
  """Returns the int32 code points of each string."""
  with ops.name_scope(name, "UnicodeDecode"):
    flat, outer = flatten(input)
    splits, codes = gen_string_ops.unicode_decode(
      flat, input_encoding, errors, replacement_char, replace_control_characters
    )
    return unflatten(codes, splits, outer)


@tf_export("strings.unicode_decode_with_offsets")
def unicode_decode_with_offsets(
  input: Any,
  input_encoding: str,
  errors: str = "replace",
  replacement_char: int = _REPLACEMENT,
  replace_control_characters: bool = False,
  name: str | None = None,
) -> tuple[Any, Any]:
  """Returns the code points of each string, and the byte at which each starts."""
  with ops.name_scope(name, "UnicodeDecodeWithOffsets"):
    flat, outer = flatten(input)
    splits, codes, offsets = gen_string_ops.unicode_decode_with_offsets(
      flat, input_encoding, errors, replacement_char, replace_control_characters
    )
    return unflatten(codes, splits, outer), unflatten(offsets, splits, outer)


@tf_export("strings.unicode_encode")
def unicode_encode(
  input: Any,
  output_encoding: str,
  errors: str = "replace",
  replacement_char: int = _REPLACEMENT,
  name: str | None = None,
) -> Any:
  """Makes a string of the code points along the last axis: UTF-8, UTF-16-BE or UTF-32-BE."""
  policy = output_encoding, errors, replacement_char
  with ops.name_scope(name, "UnicodeEncode"):
    if isinstance(input, RaggedTensor):
      if input.shape.rank == 2:
        return gen_string_ops.unicode_encode(input.values, input.row_splits, *policy)
      return input.with_values(unicode_encode(input.values, *policy))
    codes = ops.convert_to_tensor(input, dtypes.int32)
    if _rank(codes) == 0:
      raise ValueError("input's rank must be at least 1.")
    splits = _even_splits(codes, _rank(codes) - 1)
    strings = gen_string_ops.unicode_encode(array_ops.reshape(codes, [-1]), splits, *policy)
    return array_ops.reshape(strings, array_ops.shape(codes)[:-1])


def _one_by_one(codes: Any, encoding: str) -> Any:
  if isinstance(codes, RaggedTensor):
    return codes.with_values(_one_by_one(codes.values, encoding))
  return unicode_encode(codes[:, None], encoding)


@tf_export("strings.unicode_split")
def unicode_split(
  input: Any,
  input_encoding: str,
  errors: str = "replace",
  replacement_char: int = _REPLACEMENT,
  name: str | None = None,
) -> Any:
  """Splits each string into strings of one character."""
  with ops.name_scope(name, "UnicodeSplit"):
    codes = unicode_decode(input, input_encoding, errors, replacement_char)
    return _one_by_one(codes, input_encoding)


@tf_export("strings.unicode_split_with_offsets")
def unicode_split_with_offsets(
  input: Any,
  input_encoding: str,
  errors: str = "replace",
  replacement_char: int = _REPLACEMENT,
  name: str | None = None,
) -> tuple[Any, Any]:
  """Returns `unicode_split` of each string, and the byte at which each character starts."""
  with ops.name_scope(name, "UnicodeSplitWithOffsets"):
    codes, offsets = unicode_decode_with_offsets(input, input_encoding, errors, replacement_char)
    return _one_by_one(codes, input_encoding), offsets
