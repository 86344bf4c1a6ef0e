"""Normalization over batches, layers, instances and groups."""

from typing import Any

import tensorflow as tf
from tensorflow.contrib.framework.python.ops.arg_scope import add_arg_scope
from tensorflow.contrib.layers.python.layers import scopes, utils
from tensorflow.python.keras.layers import normalization as keras_normalization
from tensorflow.python.training import moving_averages

__all__ = ["batch_norm", "group_norm", "instance_norm", "layer_norm", "unit_norm"]


class _BatchNorm(tf.layers.BatchNormalization):
  """Returns its updates beside its output, for `batch_norm` to put where the user wants them."""

  beta_first = False  # Some programs store weights by their place in `trainable_variables()`.

  def _add_scale_and_offset(self, shape: list[int]) -> None:
    used = {"gamma": self.scale, "beta": self.center}
    for name in sorted(used, reverse=not self.beta_first):
      weight = (
        self._add_configured_weight(name, shape, dtype=self._param_dtype) if used[name] else None
      )
      setattr(self, name, weight)

  def _normalize_weighted(self, x: tf.Tensor, training: Any, weights: Any) -> tuple[Any, Any, Any]:
    rank = len(x.shape)
    weights = tf.reshape(tf.cast(weights, x.dtype), [-1] + [1] * (rank - 1))
    mean, variance = utils.smart_cond(
      training,
      lambda: tf.nn.weighted_moments(x, [i for i in range(rank) if i not in self.axis], weights),
      lambda: (tf.identity(self.moving_mean), tf.identity(self.moving_variance)),
    )
    terms = (self._aligned(p, x, self.axis) for p in (mean, variance, self.beta, self.gamma))
    return tf.nn.batch_normalization(x, *terms, self.epsilon), mean, variance

  def call(
    self, inputs: tf.Tensor, training: Any = False, batch_weights: Any = None, debias: bool = False
  ) -> Any:
    if batch_weights is not None:
      outputs, mean, variance = self._normalize_weighted(inputs, training, batch_weights)
    else:
      normalize = self._normalize_fused if self.fused else self._normalize
      outputs, mean, variance = normalize(inputs, training)
    outputs.set_shape(inputs.shape)
    if training is False:
      return [outputs]

    def move(average: Any, value: tf.Tensor, zero_debias: bool) -> tf.Tensor:
      if not zero_debias:
        return keras_normalization._move_average(average, value, self.momentum, training)
      # `biased` and `local_step` are no model variables, so they bypass this layer's getter.
      with tf.variable_scope(self.outer_scope, auxiliary_name_scope=False):
        return utils.smart_cond(
          training,
          lambda: moving_averages.assign_moving_average(
            average, value, self.momentum, zero_debias=True
          ),
          lambda: tf.identity(average),
        )

    return [
      outputs,
      move(self.moving_mean, mean, debias),
      move(self.moving_variance, variance, False),
    ]


@add_arg_scope
def batch_norm(
  inputs: Any,
  decay: Any = 0.999,
  center: bool = True,
  scale: bool = False,
  epsilon: float = 0.001,
  activation_fn: Any = None,
  param_initializers: Any = None,
  param_regularizers: Any = None,
  updates_collections: Any = tf.GraphKeys.UPDATE_OPS,
  is_training: Any = True,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  batch_weights: Any = None,
  fused: bool | None = None,
  data_format: str = "NHWC",
  zero_debias_moving_mean: bool = False,
  scope: Any = None,
  renorm: bool = False,
  renorm_clipping: Any = None,
  renorm_decay: Any = 0.99,
  adjustment: Any = None,
) -> tf.Tensor:
  """Standardizes each channel: by the batch's moments in training, and else by their averages.

  The updates of the averages join `updates_collections`, which a training step must run. If that
  is None, they run whenever the output is computed. `param_initializers` and `param_regularizers`
  are dictionaries with keys such as "beta", "gamma" and "moving_mean".
  """
  axis = 1 if scopes.is_channels_first(data_format) else -1
  if renorm and (batch_weights is not None or zero_debias_moving_mean):
    raise ValueError("renorm is not supported with batch_weights or zero_debias_moving_mean")
  if adjustment is not None and batch_weights is not None:
    raise ValueError("adjustment is not supported with batch_weights")
  known = utils.constant_value(is_training)
  training = is_training if known is None else bool(known)
  options = {
    f"{name}_{kind}": given[name]
    for kind, given, names in [
      (
        "initializer",
        param_initializers or {},
        ("beta", "gamma", "moving_mean", "moving_variance"),
      ),
      ("regularizer", param_regularizers or {}, ("beta", "gamma")),
    ]
    for name in names
    if name in given
  }
  with scopes.layer_scope(scope, "BatchNorm", inputs, reuse) as x:
    shape, channels = (
      x.shape,
      utils.channel_dimension(x.shape, scopes.layers_format(data_format), 2),
    )
    fused = (fused is None or fused) and batch_weights is None and not renorm and adjustment is None
    if as_image := fused and shape.ndims == 2:
      x, axis = tf.reshape(x, [-1, 1, 1, channels]), -1
    layer = scopes.model_layer(
      _BatchNorm,
      x,
      variables_collections,
      axis=axis,
      momentum=decay,
      epsilon=epsilon,
      center=center,
      scale=scale,
      renorm=renorm,
      renorm_clipping=renorm_clipping,
      renorm_momentum=renorm_decay,
      adjustment=adjustment,
      fused=fused,
      trainable=trainable,
      **options,
    )
    is_plain = (
      updates_collections == tf.GraphKeys.UPDATE_OPS
      and batch_weights is None
      and not (as_image or zero_debias_moving_mean)
    )
    layer.beta_first, layer.outer_scope = not is_plain, tf.get_variable_scope()
    x, *updates = layer(
      x, training=training, batch_weights=batch_weights, debias=zero_debias_moving_mean
    )
    if updates_collections is None and updates:
      with tf.control_dependencies(updates):
        x = tf.identity(x)
    elif trainable or not is_plain:
      for update in updates:
        tf.add_to_collections(updates_collections, update)
    if as_image:
      x = tf.reshape(x, [-1, channels])
      x.set_shape(shape)
    return scopes.finish(x, activation_fn, outputs_collections)


def _offset_and_scale(
  given: dict[str, Any], x: tf.Tensor, shape: Any, aligned: Any = None
) -> list[Any]:
  """Returns beta and gamma, or None for each that a layer's arguments leave out."""
  if not tf.TensorShape(shape).is_fully_defined():
    raise ValueError(f"Inputs {x.name} of shape {x.shape} leave the parameters' shape undefined.")

  def get(name: str, default: Any) -> Any:
    initializer = (given.get("param_initializers") or {}).get(name, default)
    options = {
      "dtype": x.dtype.base_dtype,
      "initializer": initializer,
      "trainable": given["trainable"],
    }
    variable = scopes.parameter(name, shape, given["variables_collections"], **options)
    return variable if aligned is None else tf.reshape(variable, aligned)

  return [
    get("beta", scopes.ZEROS) if given["center"] else None,
    get("gamma", tf.ones_initializer()) if given["scale"] else None,
  ]


def _rank(x: tf.Tensor, *axes: int) -> int:
  rank = x.shape.ndims
  if rank is None:
    raise ValueError(f"Inputs {x.name} has undefined rank.")
  if any(not -rank <= axis < rank for axis in axes):
    raise ValueError(f"Axis is out of bounds: {axes} must lie within the rank {rank} of {x.name}.")
  return rank


@add_arg_scope
def layer_norm(
  inputs: Any,
  center: bool = True,
  scale: bool = True,
  activation_fn: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  begin_norm_axis: int = 1,
  begin_params_axis: int = -1,
  scope: Any = None,
) -> tf.Tensor:
  """Standardizes over the axes from `begin_norm_axis` on. Parameters span from their own axis."""
  given = dict(locals())
  with scopes.layer_scope(scope, "LayerNorm", inputs, reuse) as x:
    rank = _rank(x, begin_norm_axis, begin_params_axis)
    parameters = _offset_and_scale(given, x, x.shape[begin_params_axis:])
    moments = tf.nn.moments(x, list(range(begin_norm_axis % rank, rank)), keep_dims=True)
    epsilon = 1e-3 if x.dtype == tf.float16 else 1e-12
    y = tf.nn.batch_normalization(x, *moments, *parameters, epsilon)
    return scopes.finish(y, activation_fn, outputs_collections)


@add_arg_scope
def instance_norm(
  inputs: Any,
  center: bool = True,
  scale: bool = True,
  epsilon: float = 1e-6,
  activation_fn: Any = None,
  param_initializers: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  data_format: str = "NHWC",
  scope: Any = None,
) -> tf.Tensor:
  """Standardizes each channel of each item alone."""
  given = dict(locals())
  with scopes.layer_scope(scope, "InstanceNorm", inputs, reuse) as x:
    rank = _rank(x, 1)
    axis = 1 if scopes.is_channels_first(data_format) else rank - 1
    parameters = _offset_and_scale(
      given, x, x.shape[axis : axis + 1], [-1] + [1] * (rank - 1 - axis)
    )
    moments = tf.nn.moments(x, [i for i in range(1, rank) if i != axis], keep_dims=True)
    y = tf.nn.batch_normalization(x, *moments, *parameters, epsilon, name="instancenorm")
    return scopes.finish(y, activation_fn, outputs_collections)


@add_arg_scope
def group_norm(
  inputs: Any,
  groups: int = 32,
  channels_axis: int = -1,
  reduction_axes: Any = (-3, -2),
  center: bool = True,
  scale: bool = True,
  epsilon: float = 1e-6,
  activation_fn: Any = None,
  param_initializers: Any = None,
  reuse: Any = None,
  variables_collections: Any = None,
  outputs_collections: Any = None,
  trainable: bool = True,
  scope: Any = None,
  mean_close_to_zero: bool = False,
) -> tf.Tensor:
  """Standardizes groups of channels. `mean_close_to_zero` allows a rougher, one-pass variance."""
  given = dict(locals())
  with scopes.layer_scope(scope, "GroupNorm", inputs, reuse) as x:
    rank = _rank(x, channels_axis, *reduction_axes)
    axis, reduced = channels_axis % rank, [i % rank for i in reduction_axes]
    channels = x.shape[axis].value
    if axis in reduced:
      raise ValueError("reduction_axes and channels_axis must be mutually exclusive")
    if channels is None or groups < 1 or channels % groups:
      raise ValueError(f"{channels} channels is not commensurate with {groups} groups.")
    split, sizes = [groups, channels // groups], tf.shape(x)
    grouped = tf.reshape(x, tf.concat([sizes[:axis], split, sizes[axis + 1 :]], 0))
    parameters = _offset_and_scale(given, x, [channels], split + [1] * (rank - 1 - axis))
    axes = [axis + 1] + [i + (i > axis) for i in reduced]
    if mean_close_to_zero:
      moments = tf.nn.normalize_moments(*tf.nn.sufficient_statistics(grouped, axes, keep_dims=True))
    else:
      moments = tf.nn.moments(grouped, axes, keep_dims=True)
    y = tf.reshape(tf.nn.batch_normalization(grouped, *moments, *parameters, epsilon), sizes)
    y.set_shape(x.shape)
    return scopes.finish(y, activation_fn, outputs_collections)


@add_arg_scope
def unit_norm(inputs: Any, dim: int, epsilon: float = 1e-7, scope: Any = None) -> tf.Tensor:
  """Scales the vectors along the axis `dim` to length one."""
  with scopes.layer_scope(scope, "UnitNorm", inputs) as x:
    if not 0 <= dim < _rank(x):
      raise ValueError(f"dim must be positive but smaller than the input rank: {dim}")
    return tf.div(x, tf.sqrt(epsilon + tf.reduce_sum(tf.square(x), dim, keepdims=True)))
