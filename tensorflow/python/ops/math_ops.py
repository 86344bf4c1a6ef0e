"""Every math function, under the module path that programs import them from.

Importing this also defines the arithmetic operators of Tensor.
"""

# The order matters: a later module's function replaces the raw op of the same name.
# ruff: noqa: F401, F403, I001
# mypy: disable-error-code="assignment"

from typing import TYPE_CHECKING

if not TYPE_CHECKING:  # A type checker would keep the raw signature of a replaced name.
  from tensorflow.python.ops.gen_math_ops import *
from tensorflow.python.ops.gen_math_ops import bucketize as _bucketize
from tensorflow.python.ops.gen_math_ops import select
from tensorflow.python.ops.math_axes import reduced_shape
from tensorflow.python.ops.math_casts import *
from tensorflow.python.ops.math_operators import *
from tensorflow.python.ops.math_pointwise import *
from tensorflow.python.ops.math_products import *
from tensorflow.python.ops.math_ranges import *
from tensorflow.python.ops.math_reductions import *
from tensorflow.python.ops.math_segments import *
from tensorflow.python.ops.math_segments import _as_indexed_slices_list
