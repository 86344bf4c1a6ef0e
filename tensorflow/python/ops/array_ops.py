"""Every array op, under the module path that programs import them from."""

# The order matters: a later module's function replaces the raw op of the same name.
# ruff: noqa: F401, F403, I001
# mypy: disable-error-code="assignment"

from typing import TYPE_CHECKING

if not TYPE_CHECKING:  # A type checker would keep the raw signature of a replaced name.
  from tensorflow.python.ops.gen_array_ops import *
from tensorflow.python.framework.constant_op import constant
from tensorflow.python.ops.array_distances import edit_distance
from tensorflow.python.ops.array_gathers import (
  batch_gather,
  batch_gather_nd,
  boolean_mask,
  gather,
  gather_nd,
  invert_permutation,
  scatter_nd,
  searchsorted,
  setdiff1d,
  sparse_mask,
  tensor_scatter_add,
  tensor_scatter_sub,
  tensor_scatter_update,
  unique,
  unique_with_counts,
  unravel_index,
  where,
  where_v2,
)
from tensorflow.python.ops.array_joins import (
  concat,
  parallel_stack,
  split,
  stack,
  unstack,
)
from tensorflow.python.ops.array_layouts import (
  batch_to_space,
  batch_to_space_nd,
  broadcast_to,
  depth_to_space,
  diag,
  diag_part,
  extract_image_patches,
  extract_image_patches_v2,
  matrix_band_part,
  matrix_diag,
  matrix_diag_part,
  matrix_set_diag,
  matrix_transpose,
  pad,
  required_space_to_batch_paddings,
  reverse,
  reverse_sequence,
  space_to_batch,
  space_to_batch_nd,
  space_to_depth,
  tile,
  transpose,
)
from tensorflow.python.ops.array_patches import extract_volume_patches
from tensorflow.python.ops.array_repeats import repeat, unique_v2
from tensorflow.python.ops.array_shapes import (
  bitcast,
  broadcast_dynamic_shape,
  broadcast_static_shape,
  ensure_shape,
  expand_dims,
  rank,
  rank_internal,
  reshape,
  shape,
  shape_internal,
  shape_n,
  size,
  size_internal,
  squeeze,
)
from tensorflow.python.ops.array_slices import (
  _slice_helper,
  newaxis,
  slice,
  strided_slice,
)
from tensorflow.python.ops.array_sources import (
  check_numerics,
  fill,
  fingerprint,
  guarantee_const,
  identity,
  identity_n,
  meshgrid,
  one_hot,
  ones,
  ones_like,
  placeholder,
  placeholder_with_default,
  sequence_mask,
  sparse_placeholder,
  stop_gradient,
  zeros,
  zeros_like,
)
