"""A training step in one call, with clipping, noise and summaries."""

import functools
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.python.training import moving_averages

__all__ = ["OPTIMIZER_CLS_NAMES", "OPTIMIZER_SUMMARIES", "adaptive_clipping_fn", "optimize_loss"]

OPTIMIZER_CLS_NAMES = {
  "Adagrad": tf.train.AdagradOptimizer,
  "Adam": tf.train.AdamOptimizer,
  "Ftrl": tf.train.FtrlOptimizer,
  "Momentum": functools.partial(tf.train.MomentumOptimizer, momentum=0.9),
  "RMSProp": tf.train.RMSPropOptimizer,
  "SGD": tf.train.GradientDescentOptimizer,
}
OPTIMIZER_SUMMARIES = [
  "learning_rate",
  "loss",
  "gradients",
  "gradient_norm",
  "global_gradient_norm",
]

Pairs = list[tuple[Any, Any]]  # Gradients and their variables.


def _learning_rate(rate: Any) -> Any:
  if rate is None or (tf.is_tensor(rate) and rate.shape.ndims == 0):
    return rate
  if not isinstance(rate, float):
    raise ValueError(f"Learning rate should be 0d Tensor or float. Got {rate!r}")
  if rate < 0:
    raise ValueError(f"Invalid learning_rate {rate}.")
  return tf.get_variable(
    "learning_rate", [], initializer=tf.constant_initializer(rate), trainable=False
  )


def _optimizer(given: Any, rate: Any) -> Any:
  if isinstance(given, str | type) and rate is None:
    raise ValueError(f"Learning rate is None, but should be specified if optimizer is {given!r}.")
  if isinstance(given, str):
    if given not in OPTIMIZER_CLS_NAMES:
      raise ValueError(
        f"Optimizer name should be one of [{', '.join(OPTIMIZER_CLS_NAMES)}], you provided {given}."
      )
    given = OPTIMIZER_CLS_NAMES[given]
  if callable(given):
    given = given() if rate is None else given(rate)
  if not isinstance(given, tf.train.Optimizer):
    raise ValueError(
      f"Unrecognized optimizer: it should be a name, an Optimizer, or make one: {given!r}"
    )
  return given


def _multiplied(gradient: Any, factor: Any) -> Any:
  if isinstance(gradient, tf.IndexedSlices):
    return tf.IndexedSlices(
      _multiplied(gradient.values, factor), gradient.indices, gradient.dense_shape
    )
  return None if gradient is None else gradient * tf.cast(factor, gradient.dtype)


def _noisy(gradient: Any, scale: Any) -> Any:
  if gradient is None:
    return None
  dense = tf.convert_to_tensor(gradient)
  return dense + tf.truncated_normal(tf.shape(dense), dtype=dense.dtype) * scale


def _norm(pairs: Pairs) -> tf.Tensor:
  return tf.global_norm([gradient for gradient, _ in pairs])


def _clipped(pairs: Pairs, clip: Any) -> Pairs:
  if callable(clip):
    return clip(pairs)
  if not isinstance(clip, float):
    raise ValueError(f"Unknown type {type(clip)} for clip_gradients")
  gradients, variables = zip(*pairs)
  return list(zip(tf.clip_by_global_norm(gradients, clip)[0], variables))


def _summarize_each(pairs: Pairs, summaries: Any) -> None:
  for gradient, variable in pairs:
    if gradient is not None:
      values = gradient.values if isinstance(gradient, tf.IndexedSlices) else gradient
      name = variable.name.replace(":", "_")
      if "gradients" in summaries:
        tf.summary.histogram(f"gradients/{name}", values)
      if "gradient_norm" in summaries:
        tf.summary.scalar(f"gradient_norm/{name}", tf.global_norm([values]))


def optimize_loss(
  loss: Any,
  global_step: Any,
  learning_rate: Any,
  optimizer: Any,
  gradient_noise_scale: Any = None,
  gradient_multipliers: Any = None,
  clip_gradients: Any = None,
  learning_rate_decay_fn: Any = None,
  update_ops: Any = None,
  variables: Any = None,
  name: str | None = None,
  summaries: Any = None,
  colocate_gradients_with_ops: bool = False,
  increment_global_step: bool = True,
) -> tf.Tensor:
  """Returns a tensor that takes one training step, and has the value of `loss`.

  Args:
    optimizer: A key of `OPTIMIZER_CLS_NAMES`, an optimizer, or a function from the rate to one.
    gradient_multipliers: Factors, by variable or by its name.
    clip_gradients: The greatest global norm, or a function of the (gradient, variable) pairs.
    learning_rate_decay_fn: A function of the rate and the global step.
    update_ops: What else each step runs; by default `GraphKeys.UPDATE_OPS`.
    summaries: Some of `OPTIMIZER_SUMMARIES`.
  """
  loss = tf.convert_to_tensor(loss)
  tf.assert_scalar(loss)
  global_step = tf.train.get_global_step() if global_step is None else global_step
  if global_step is not None:
    tf.train.assert_global_step(global_step)
  summaries = ["loss", "learning_rate", "global_gradient_norm"] if summaries is None else summaries
  if unknown := set(summaries) - set(OPTIMIZER_SUMMARIES):
    raise ValueError(f"Summaries should be one of {OPTIMIZER_SUMMARIES}, you provided {unknown}.")
  reports_norm = "global_gradient_norm" in summaries or "gradient_norm" in summaries
  with tf.variable_scope(name, "OptimizeLoss", [loss, global_step]):
    if updates := list(
      tf.get_collection(tf.GraphKeys.UPDATE_OPS) if update_ops is None else update_ops
    ):
      with tf.control_dependencies(updates):
        loss = tf.identity(loss)
    rate = _learning_rate(learning_rate)
    if rate is not None and learning_rate_decay_fn is not None:
      if global_step is None:
        raise ValueError("global_step is required for learning_rate_decay_fn.")
      rate = learning_rate_decay_fn(rate, global_step)
      if "learning_rate" in summaries:
        tf.summary.scalar("learning_rate", rate)
    optimizer = _optimizer(optimizer, rate)
    pairs = optimizer.compute_gradients(
      loss, variables, colocate_gradients_with_ops=colocate_gradients_with_ops
    )
    if gradient_noise_scale is not None:
      pairs = [(_noisy(g, gradient_noise_scale), v) for g, v in pairs]
    if factors := gradient_multipliers:
      pairs = [
        (g if (f := factors.get(v, factors.get(v.name))) is None else _multiplied(g, f), v)
        for g, v in pairs
      ]
    if reports_norm:
      tf.summary.scalar("global_norm/gradient_norm", _norm(pairs))
    if clip_gradients is not None:
      pairs = _clipped(pairs, clip_gradients)
    if "loss" in summaries:
      tf.summary.scalar("loss", loss)
    _summarize_each(pairs, summaries)
    if reports_norm and clip_gradients is not None:
      tf.summary.scalar("global_norm/clipped_gradient_norm", _norm(pairs))
    step = optimizer.apply_gradients(pairs, global_step if increment_global_step else None, "train")
    with tf.control_dependencies([step]):
      return tf.identity(loss, name="control_dependency")


def adaptive_clipping_fn(
  std_factor: float = 2.0,
  decay: float = 0.95,
  static_max_norm: Any = None,
  global_step: Any = None,
  report_summary: bool = False,
  epsilon: float = 1e-8,
  name: str | None = None,
) -> Callable[[Pairs], Pairs]:
  """Returns a `clip_gradients` that tames outliers among the logarithms of the global norm.

  A norm more than `std_factor` deviations above the moving mean is scaled down to that mean.
  """

  def clip(pairs: Pairs) -> Pairs:
    norm = _norm(pairs)
    with tf.variable_scope(name, "AdaptiveMaxNorm", [norm]):
      rate = decay
      if global_step is not None:  # The first averages are plain means.
        steps = tf.cast(global_step, tf.float32)
        rate = tf.minimum(decay, steps / (steps + 1))

      def average(name: str, value: tf.Tensor) -> tf.Tensor:
        state = tf.get_variable(name, [], initializer=tf.zeros_initializer(), trainable=False)
        return moving_averages.assign_moving_average(state, value, rate, zero_debias=False)

      log_norm = tf.log(norm + epsilon)
      mean, mean_square = average("mean", log_norm), average("sq_mean", tf.square(log_norm))
      limit = tf.exp(
        mean + std_factor * tf.sqrt(tf.maximum(mean_square - tf.square(mean), epsilon))
      )
    if report_summary:
      tf.summary.scalar("global_norm/adaptive_max_gradient_norm", limit)
    factor = tf.where(norm < limit, tf.ones_like(norm), tf.exp(mean) / norm)
    if static_max_norm is not None:
      factor = tf.minimum(static_max_norm / norm, factor)
    return [(_multiplied(gradient, factor), variable) for gradient, variable in pairs]

  return clip
