"""Learning rates that are a function of the global step."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, math_ops, random_ops
from tensorflow.python.util.tf_export import tf_export


@contextlib.contextmanager
def _schedule(
  name: str | None, default_name: str, learning_rate: Any, global_step: Any, *settings: Any
) -> Iterator[list[Any]]:
  """Opens a name scope, and yields it and the other arguments, all in the type of the rate."""
  if global_step is None:
    raise ValueError(f"global_step is required for {default_name}.")
  with ops.name_scope(name, default_name, [learning_rate, global_step, *settings]) as scope:
    rate = ops.convert_to_tensor(learning_rate, name="learning_rate")
    dtype = rate.dtype.base_dtype
    tensors = [ops.convert_to_tensor(x, preferred_dtype=dtype) for x in (global_step, *settings)]
    yield [scope, rate, *(math_ops.cast(tensor, dtype) for tensor in tensors)]


def _periods(step: Tensor, steps: Tensor, staircase: bool) -> Tensor:
  return math_ops.floor(step / steps) if staircase else step / steps


def _cosine(fraction: Tensor) -> Tensor:
  """Falls from 1 to 0 as `fraction` goes from 0 to 1."""
  return 0.5 * (1 + math_ops.cos(math.pi * fraction))


@tf_export("train.exponential_decay")
def exponential_decay(
  learning_rate: TensorLike,
  global_step: TensorLike,
  decay_steps: TensorLike,
  decay_rate: TensorLike,
  staircase: bool = False,
  name: str | None = None,
) -> Tensor:
  """`learning_rate * decay_rate ** (global_step / decay_steps)`; `staircase` floors the ratio."""
  arguments = learning_rate, global_step, decay_steps, decay_rate
  with _schedule(name, "ExponentialDecay", *arguments) as (scope, rate, step, steps, decay):
    return math_ops.multiply(rate, decay ** _periods(step, steps, staircase), name=scope)


@tf_export("train.natural_exp_decay")
def natural_exp_decay(
  learning_rate: TensorLike,
  global_step: TensorLike,
  decay_steps: TensorLike,
  decay_rate: TensorLike,
  staircase: bool = False,
  name: str | None = None,
) -> Tensor:
  """`learning_rate * exp(-decay_rate * global_step / decay_steps)`."""
  arguments = learning_rate, global_step, decay_steps, decay_rate
  with _schedule(name, "ExponentialDecay", *arguments) as (scope, rate, step, steps, decay):
    factor = math_ops.exp(-decay * _periods(step, steps, staircase))
    return math_ops.multiply(rate, factor, name=scope)


@tf_export("train.inverse_time_decay")
def inverse_time_decay(
  learning_rate: TensorLike,
  global_step: TensorLike,
  decay_steps: TensorLike,
  decay_rate: TensorLike,
  staircase: bool = False,
  name: str | None = None,
) -> Tensor:
  """`learning_rate / (1 + decay_rate * global_step / decay_steps)`."""
  arguments = learning_rate, global_step, decay_steps, decay_rate
  with _schedule(name, "InverseTimeDecay", *arguments) as (scope, rate, step, steps, decay):
    return math_ops.realdiv(rate, 1 + decay * _periods(step, steps, staircase), name=scope)


@tf_export("train.polynomial_decay")
def polynomial_decay(
  learning_rate: TensorLike,
  global_step: TensorLike,
  decay_steps: TensorLike,
  end_learning_rate: TensorLike = 0.0001,
  power: TensorLike = 1.0,
  cycle: bool = False,
  name: str | None = None,
) -> Tensor:
  """Falls to `end_learning_rate` as `(1 - global_step / decay_steps) ** power`, and stays there.

  With `cycle`, the end moves on to the next multiple of `decay_steps` whenever it is passed.
  """
  arguments = learning_rate, global_step, decay_steps, end_learning_rate, power
  with _schedule(name, "PolynomialDecay", *arguments) as (scope, rate, step, steps, end, exponent):
    if cycle:
      steps *= math_ops.maximum(math_ops.ceil(step / steps), 1)
    remaining = 1 - math_ops.minimum(step, steps) / steps
    return math_ops.add((rate - end) * remaining**exponent, end, name=scope)


@tf_export("train.cosine_decay")
def cosine_decay(
  learning_rate: TensorLike,
  global_step: TensorLike,
  decay_steps: TensorLike,
  alpha: TensorLike = 0.0,
  name: str | None = None,
) -> Tensor:
  """Falls along half a cosine to `alpha * learning_rate` in `decay_steps`, and stays there."""
  arguments = learning_rate, global_step, decay_steps, alpha
  with _schedule(name, "CosineDecay", *arguments) as (scope, rate, step, steps, floor):
    factor = _cosine(math_ops.minimum(step, steps) / steps)
    return math_ops.multiply(rate, (1 - floor) * factor + floor, name=scope)


@tf_export("train.cosine_decay_restarts")
def cosine_decay_restarts(
  learning_rate: TensorLike,
  global_step: TensorLike,
  first_decay_steps: TensorLike,
  t_mul: TensorLike = 2.0,
  m_mul: TensorLike = 1.0,
  alpha: TensorLike = 0.0,
  name: str | None = None,
) -> Tensor:
  """Repeats `cosine_decay`, each time `t_mul` times as long and `m_mul` times as high."""
  arguments = learning_rate, global_step, first_decay_steps, t_mul, m_mul, alpha
  with _schedule(name, "SGDRDecay", *arguments) as (scope, rate, step, steps, growth, peak, floor):
    time = step / steps
    # Period n starts at the sum of a geometric series, which has its own form for a ratio of one.
    steady = math_ops.equal(growth, 1)
    periods = math_ops.log(1 + time * (growth - 1)) / math_ops.log(growth)
    period = math_ops.floor(array_ops.where(steady, time, periods))
    start = array_ops.where(steady, period, (growth**period - 1) / (growth - 1))
    factor = peak**period * _cosine((time - start) / growth**period)
    return math_ops.multiply(rate, (1 - floor) * factor + floor, name=scope)


@tf_export("train.linear_cosine_decay")
def linear_cosine_decay(
  learning_rate: TensorLike,
  global_step: TensorLike,
  decay_steps: TensorLike,
  num_periods: TensorLike = 0.5,
  alpha: TensorLike = 0.0,
  beta: TensorLike = 0.001,
  name: str | None = None,
) -> Tensor:
  """`learning_rate * ((alpha + line) * wave + beta)`, where the line falls from 1 to 0."""
  arguments = learning_rate, global_step, decay_steps, num_periods, alpha, beta
  with _schedule(name, "LinearCosineDecay", *arguments) as (scope, rate, step, steps, waves, a, b):
    done = math_ops.minimum(step, steps) / steps
    return math_ops.multiply(rate, (a + 1 - done) * _cosine(2 * waves * done) + b, name=scope)


@tf_export("train.noisy_linear_cosine_decay")
def noisy_linear_cosine_decay(
  learning_rate: TensorLike,
  global_step: TensorLike,
  decay_steps: TensorLike,
  initial_variance: TensorLike = 1.0,
  variance_decay: TensorLike = 0.55,
  num_periods: TensorLike = 0.5,
  alpha: TensorLike = 0.0,
  beta: TensorLike = 0.001,
  name: str | None = None,
) -> Tensor:
  """`linear_cosine_decay` with normal noise on the line, whose variance falls with the step."""
  arguments = learning_rate, global_step, decay_steps, initial_variance, variance_decay, alpha
  with _schedule(name, "NoisyLinearCosineDecay", *arguments) as converted:
    scope, rate, step, steps, variance, decay, offset = converted
    stddev = math_ops.sqrt(variance / (1 + math_ops.minimum(step, steps)) ** decay)
    noisy = random_ops.random_normal(array_ops.shape(step), offset, stddev, rate.dtype.base_dtype)
    return linear_cosine_decay(rate, step, steps, num_periods, noisy, beta, name=scope)


@tf_export("train.piecewise_constant", "train.piecewise_constant_decay")
def piecewise_constant(
  x: TensorLike,
  boundaries: Sequence[TensorLike],
  values: Sequence[TensorLike],
  name: str | None = None,
) -> Tensor:
  """Returns `values[i]`, where `i` is the number of `boundaries` that are less than `x`."""
  if len(boundaries) != len(values) - 1:
    raise ValueError(
      "The length of boundaries should be 1 less than the length of values, "
      f"but they are {len(boundaries)} and {len(values)}"
    )
  with ops.name_scope(name, "PiecewiseConstant", [x, *boundaries, *values]) as scope:
    x = ops.convert_to_tensor(x)
    levels = ops.convert_n_to_tensor(list(values))
    if len(types := {level.dtype.base_dtype.name for level in levels}) > 1:
      raise ValueError(f"Values must have elements all with the same dtype: {sorted(types)}")
    result = levels[0]
    for boundary, level in zip(boundaries, levels[1:]):
      limit = ops.convert_to_tensor(boundary, preferred_dtype=x.dtype.base_dtype)
      if limit.dtype.is_integer and x.dtype.is_integer:
        limit = math_ops.cast(limit, x.dtype.base_dtype)
      if limit.dtype.base_dtype != x.dtype.base_dtype:
        raise ValueError(
          f"Boundaries ({limit.dtype.name}) must have the same dtype as x ({x.dtype.name})."
        )
      result = array_ops.where(x > limit, level, result)
    return array_ops.identity(result, name=scope)
