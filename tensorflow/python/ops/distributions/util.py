"""Checks and conversions of distributions' parameters."""

import hashlib
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import (
  array_ops,
  check_ops,
  control_flow_ops,
  math_ops,
  nn_ops,
  random_ops,
)


def floats(**parameters: TensorLike) -> list[Tensor]:
  """Converts parameters to tensors of one type. Python numbers take that of the others."""
  for name, value in parameters.items():
    if value is None:
      raise ValueError(f"`{name}` must not be None.")
  typed = [x for x in parameters.values() if hasattr(x, "dtype") and not isinstance(x, float)]
  default = (
    dtypes.float64
    if any(isinstance(x, np.float64) for x in parameters.values())
    else dtypes.float32
  )
  dtype = dtypes.as_dtype(typed[0].dtype).base_dtype if typed else default
  tensors = [
    ops.convert_to_tensor(value, name=name, preferred_dtype=dtype)
    for name, value in parameters.items()
  ]
  check_ops.assert_same_float_dtype(tensors)
  return [array_ops.identity(tensor, name=name) for name, tensor in zip(parameters, tensors)]


def require(x: Tensor, holds: Tensor, message: str) -> Tensor:
  """Returns `x`, which fails when it is run unless all of `holds` is true."""
  check = control_flow_ops.Assert(math_ops.reduce_all(holds), [message, x])
  return control_flow_ops.with_dependencies([check], x)


def sums_to(x: Tensor, total: TensorLike) -> Tensor:
  """Returns whether the last axis of `x` adds up to `total`, but for rounding."""
  tolerance = 10 * float(np.finfo(x.dtype.as_numpy_dtype).eps)
  return math_ops.abs(math_ops.reduce_sum(x, -1) - total) <= tolerance * (1 + total)


def is_count(x: Tensor) -> Tensor:
  return (x >= 0) & math_ops.equal(x, math_ops.floor(x))


def get_logits_and_probs(
  logits: TensorLike = None,
  probs: TensorLike = None,
  multidimensional: bool = False,
  validate_args: bool = False,
) -> tuple[Tensor, Tensor]:
  """Returns both, given one: of a yes or no, or if `multidimensional` of the last axis."""
  if (logits is None) == (probs is None):
    raise ValueError("Must pass probs or logits, but not both.")
  given = ops.convert_to_tensor(
    probs if logits is None else logits, name="probs" if logits is None else "logits"
  )
  if not given.dtype.is_floating:
    raise TypeError(f"logits and probs must have a floating type, not {given.dtype.name}.")
  if multidimensional:
    given.shape.with_rank_at_least(1)
  if probs is None:
    return given, (nn_ops.softmax if multidimensional else math_ops.sigmoid)(given, name="probs")
  if validate_args:
    given = require(given, (given >= 0) & (given <= 1), "probs must be between 0 and 1.")
    if multidimensional:
      given = require(given, sums_to(given, 1), "probs does not sum to 1.")
  if multidimensional:
    return math_ops.log(given), given
  return math_ops.log(given) - math_ops.log1p(-given), given


def weighted(weight: Tensor, log_value: Tensor) -> Tensor:
  """Returns the product, which is zero where the weight is, even against an infinite logarithm."""
  void = math_ops.equal(weight, 0) & math_ops.is_inf(log_value)
  return weight * array_ops.where_v2(void, array_ops.zeros_like(log_value), log_value)


def gen_new_seed(seed: int | None, salt: str) -> int | None:
  """Returns a seed for a second stream that is unrelated to the first."""
  if seed is None:
    return None
  digest = hashlib.md5(f"{seed}{salt}".encode(), usedforsecurity=False).digest()
  return int.from_bytes(digest[:4], "big") % 2**31


def open_uniform(shape: TensorLike, dtype: Any, seed: int | None) -> Tensor:
  """Draws from (0, 1), so that the logarithm is finite."""
  return random_ops.random_uniform(shape, np.finfo(dtype.as_numpy_dtype).tiny, 1, dtype, seed)


def softplus_inverse(x: TensorLike, name: str | None = None) -> Tensor:
  """Returns `log(exp(x) - 1)`, without overflow."""
  with ops.name_scope(name, "softplus_inverse", [x]):
    x = ops.convert_to_tensor(x, name="x")
    return x + math_ops.log(-math_ops.expm1(-x))
