"""Initializers that load a stored matrix whose rows or columns follow another vocabulary."""

from collections.abc import Callable
from typing import Any

import numpy as np

import tensorflow as tf

__all__ = [
  "load_and_remap_matrix_initializer",
  "load_embedding_initializer",
  "load_linear_multiclass_bias_initializer",
  "load_variable_slot_initializer",
]

Initializer = Callable[..., tf.Tensor]


def _old_places(
  old_file: Any, new_file: Any, size: int, extra: int, old_size: int = -1
) -> np.ndarray:
  """Returns where each of `size` new words and `extra` buckets was before, or -1."""
  if bool(old_file) != bool(new_file):
    raise ValueError(
      f"Give both the old and the new vocabulary file, or neither: {old_file}, {new_file}"
    )
  if extra < 0:
    raise ValueError(f"The number of out-of-vocabulary buckets must be >= 0, not {extra}")
  places = list(range(size))
  if old_file:
    old, new = _words(old_file), _words(new_file)
    if len(new) < size or len(old) < old_size:
      raise ValueError(f"{new_file} needs at least {size} words, and {old_file} {max(old_size, 0)}")
    index = {word: i for i, word in enumerate(old if old_size < 0 else old[:old_size])}
    places = [index.get(word, -1) for word in new[:size]]
  return np.array(places + [-1] * extra, np.int64)


def _words(path: Any) -> list[bytes]:
  with tf.gfile.GFile(path, "rb") as file:
    return file.read().removeprefix(b"\xef\xbb\xbf").splitlines()


def load_and_remap_matrix_initializer(
  ckpt_path: Any,
  old_tensor_name: str,
  new_row_vocab_size: int,
  new_col_vocab_size: int,
  old_row_vocab_size: int = -1,
  old_row_vocab_file: Any = None,
  new_row_vocab_file: Any = None,
  old_col_vocab_file: Any = None,
  new_col_vocab_file: Any = None,
  num_row_oov_buckets: int = 0,
  num_col_oov_buckets: int = 0,
  initializer: Any = None,
  max_rows_in_memory: int = -1,
) -> Initializer:
  """Moves rows and columns after their words. `initializer` fills the rest, or zeros."""
  if max_rows_in_memory > 0:
    raise ValueError("max_rows_in_memory is not supported: the stored matrix is read whole.")
  all_rows = _old_places(
    old_row_vocab_file,
    new_row_vocab_file,
    new_row_vocab_size,
    num_row_oov_buckets,
    old_row_vocab_size,
  )
  columns = _old_places(
    old_col_vocab_file, new_col_vocab_file, new_col_vocab_size, num_col_oov_buckets
  )

  def initialize(shape: Any, dtype: Any = tf.float32, partition_info: Any = None) -> tf.Tensor:
    sizes = tf.TensorShape(shape).as_list()
    whole, start = (
      (partition_info.full_shape, partition_info.var_offset[0]) if partition_info else (sizes, 0)
    )
    if list(whole) != [len(all_rows), len(columns)] or sizes[1] != len(columns):
      raise ValueError(
        f"Expected whole rows of a {len(all_rows)} x {len(columns)} matrix, not {sizes} of {whole}"
      )
    rows = all_rows[start : start + sizes[0]]
    (old,) = tf.raw_ops.RestoreV2(
      prefix=ckpt_path, tensor_names=[old_tensor_name], shape_and_slices=[""], dtypes=[dtype]
    )
    old = tf.reshape(old, [tf.shape(old)[0], -1])  # A vector counts as one column.
    moved = tf.gather(tf.gather(old, rows.clip(0)), columns.clip(0), axis=1)
    is_known = tf.logical_and(rows[:, None] >= 0, columns >= 0)
    return tf.where(
      is_known, tf.reshape(moved, sizes), (initializer or tf.zeros_initializer())(sizes, dtype)
    )

  return initialize


def load_embedding_initializer(
  ckpt_path: Any,
  embedding_tensor_name: str,
  new_vocab_size: int,
  embedding_dim: int,
  old_vocab_file: Any,
  new_vocab_file: Any,
  old_vocab_size: int = -1,
  num_oov_buckets: int = 0,
  initializer: Any = None,
  max_rows_in_memory: int = -1,
) -> Initializer:
  """Loads an embedding for a new vocabulary. By default, new words get truncated normal rows."""
  return load_and_remap_matrix_initializer(
    ckpt_path,
    embedding_tensor_name,
    new_vocab_size,
    embedding_dim,
    old_vocab_size,
    old_vocab_file,
    new_vocab_file,
    num_row_oov_buckets=num_oov_buckets,
    initializer=initializer or tf.truncated_normal_initializer(stddev=embedding_dim**-0.5),
    max_rows_in_memory=max_rows_in_memory,
  )


def load_linear_multiclass_bias_initializer(
  ckpt_path: Any,
  bias_tensor_name: str,
  new_class_vocab_size: int,
  old_class_vocab_file: Any,
  new_class_vocab_file: Any,
  num_class_oov_buckets: int = 0,
  initializer: Any = None,
  max_rows_in_memory: int = -1,
) -> Initializer:
  """Loads a column of biases for a new vocabulary of classes."""
  return load_and_remap_matrix_initializer(
    ckpt_path,
    bias_tensor_name,
    new_class_vocab_size,
    1,
    -1,
    old_class_vocab_file,
    new_class_vocab_file,
    num_row_oov_buckets=num_class_oov_buckets,
    initializer=initializer,
    max_rows_in_memory=max_rows_in_memory,
  )


def load_variable_slot_initializer(
  ckpt_path: Any,
  old_tensor_name: str,
  primary_partition_info: Any,
  new_row_vocab_size: int,
  new_col_vocab_size: int,
  old_row_vocab_file: Any = None,
  new_row_vocab_file: Any = None,
  old_col_vocab_file: Any = None,
  new_col_vocab_file: Any = None,
  num_row_oov_buckets: int = 0,
  num_col_oov_buckets: int = 0,
  initializer: Any = None,
  max_rows_in_memory: int = -1,
) -> Initializer:
  """Loads an optimizer's slot, for the part of a variable that `primary_partition_info` places."""
  options = dict(locals())
  del options["primary_partition_info"]
  load = load_and_remap_matrix_initializer(**options)
  return lambda shape, dtype=tf.float32, partition_info=None: load(
    shape, dtype, primary_partition_info
  )
