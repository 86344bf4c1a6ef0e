"""Batch normalization and layer normalization."""

from typing import Any

from tensorflow.python.framework import constant_op, dtypes, ops, smart_cond, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import config, state
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.keras.utils.generic_utils import arguments_of
from tensorflow.python.ops import (
  array_ops,
  init_ops,
  math_ops,
  nn_normalization,
  state_ops,
  variable_scope,
)
from tensorflow.python.util.tf_export import tf_export


class _Normalization(Layer):
  """Has a scale `gamma` and an offset `beta`, with one value per position along `axis`."""

  supports_masking = True
  axis: Any

  def __init__(self, axis: Any, **kwargs: Any) -> None:
    own = ("epsilon", "center", "scale", "momentum", "beta_", "gamma_", "moving_")
    settings = {key: kwargs.pop(key) for key in list(kwargs) if key.startswith(own)}
    super().__init__(**kwargs)
    if not isinstance(axis, int | list | tuple):
      raise TypeError(f"axis must be int or list, type given: {type(axis)}")
    self._configure(axis=axis if isinstance(axis, int) else list(axis), **settings)

  @property
  def _param_dtype(self) -> dtypes.DType:
    """Statistics need more range than 16 bits have."""
    dtype = dtypes.as_dtype(self.dtype or config.floatx())
    return dtypes.float32 if dtype in (dtypes.float16, dtypes.bfloat16) else dtype

  def _resolve_axes(self, input_shape: Any) -> dict[int, Any]:
    """Makes `axis` a list of non-negative axes, and returns their sizes."""
    shape = tensor_shape.as_shape(input_shape)
    if not shape.rank:
      raise ValueError(f"Input has undefined rank: {shape}. Layer: {self.name}")
    axes = [self.axis] if isinstance(self.axis, int) else list(self.axis)
    if any(not -shape.rank <= axis < shape.rank for axis in axes):
      raise ValueError(f"Invalid axis: {self.axis}, for the shape {shape}. Layer: {self.name}")
    sizes = {axis % shape.rank: shape[axis].value for axis in axes}
    if len(sizes) != len(axes):
      raise ValueError(f"Duplicate axis: {self.axis}. Layer: {self.name}")
    if None in sizes.values():
      raise ValueError(f"Input has undefined `axis` dimension: {shape}. Layer: {self.name}")
    self.axis = list(sizes)
    self.input_spec = InputSpec(ndim=shape.rank, axes=sizes)
    return sizes

  def _add_scale_and_offset(self, shape: list[int]) -> None:
    dtype = self._param_dtype
    self.gamma = self._add_configured_weight("gamma", shape, dtype=dtype) if self.scale else None
    self.beta = self._add_configured_weight("beta", shape, dtype=dtype) if self.center else None

  def _aligned(self, parameter: Any, x: Tensor, axes: list[int]) -> Any:
    """Returns `parameter` in a shape that broadcasts along the `axes` of `x`."""
    rank = len(x.shape)
    if parameter is None or axes == [rank - 1] or parameter.shape.rank == rank:
      return parameter
    return array_ops.reshape(parameter, [x.shape[i].value if i in axes else 1 for i in range(rank)])

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    return tensor_shape.as_shape(input_shape)


@tf_export("keras.layers.BatchNormalization")
class BatchNormalization(_Normalization):
  """Standardizes each channel: by the batch's moments in training, and else by their averages.

  Args:
    axis: The axis, or axes, of the channels.
    momentum: The share of the moving averages that each update keeps.
    epsilon: Added to the variance.
    center: Whether to add `beta`.
    scale: Whether to multiply by `gamma`.
    renorm: Whether to correct the batch's moments towards their averages (batch renormalization).
    renorm_clipping: Limits on that correction, under the keys "rmin", "rmax" and "dmax".
    renorm_momentum: Like `momentum`, for the averages that the correction uses.
    fused: Unless False, images use the op FusedBatchNorm where the other options allow. Its
      moving variance has Bessel's correction.
    virtual_batch_size: Normalizes groups of this many items separately.
    adjustment: A function from the input's shape to a factor and a term, which training applies
      before `gamma` and `beta`.
  """

  def __init__(
    self,
    axis: Any = -1,
    momentum: Any = 0.99,
    epsilon: float = 1e-3,
    center: bool = True,
    scale: bool = True,
    beta_initializer: Any = "zeros",
    gamma_initializer: Any = "ones",
    moving_mean_initializer: Any = "zeros",
    moving_variance_initializer: Any = "ones",
    beta_regularizer: Any = None,
    gamma_regularizer: Any = None,
    beta_constraint: Any = None,
    gamma_constraint: Any = None,
    renorm: bool = False,
    renorm_clipping: Any = None,
    renorm_momentum: Any = 0.99,
    fused: bool | None = None,
    trainable: bool = True,
    virtual_batch_size: int | None = None,
    adjustment: Any = None,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    arguments = arguments_of(locals())
    for key in [
      "renorm",
      "renorm_clipping",
      "renorm_momentum",
      "fused",
      "virtual_batch_size",
      "adjustment",
    ]:
      del arguments[key]
    super().__init__(**arguments)
    self.renorm, self.renorm_momentum = renorm, renorm_momentum
    self.renorm_clipping = renorm_clipping or {}
    self.fused = fused is None or fused
    self.virtual_batch_size, self.adjustment = virtual_batch_size, adjustment
    if renorm:
      if unknown := set(self.renorm_clipping) - {"rmin", "rmax", "dmax"}:
        raise ValueError(f"renorm_clipping contains keys {unknown} not in rmin, rmax and dmax")
      self._config_keys += ("renorm", "renorm_clipping", "renorm_momentum")
    if virtual_batch_size is not None:
      self._config_keys += ("virtual_batch_size",)

  def build(self, input_shape: Any) -> None:
    sizes = self._resolve_axes(input_shape)
    rank, is_virtual = len(input_shape), self.virtual_batch_size is not None
    if is_virtual and (
      (self.virtual_batch_size or 0) <= 0 or 0 in sizes or self.adjustment is not None
    ):
      raise ValueError(
        "virtual_batch_size must be a positive integer, and goes neither with an `axis` of 0 nor "
        f"with `adjustment`. Layer: {self.name}"
      )
    is_plain = not (self.renorm or is_virtual or self.adjustment is not None)
    is_fusable = rank == 4 and self.axis in ([1], [3]) and self._param_dtype == dtypes.float32
    self.fused = bool(self.fused and is_plain and is_fusable)
    shape = list(sizes.values())
    if len(sizes) > 1 or is_virtual:
      shape = [1] * is_virtual + [sizes.get(axis, 1) for axis in range(rank)]
    self._add_scale_and_offset(shape)
    self.moving_mean = self._add_statistic("moving_mean", shape, self.moving_mean_initializer)
    self.moving_variance = self._add_statistic(
      "moving_variance", shape, self.moving_variance_initializer
    )
    if self.renorm:
      for name in "renorm_mean", "renorm_stddev":
        setattr(self, name, self._add_statistic(name, shape, init_ops.Zeros()))
        setattr(self, f"{name}_weight", self._add_statistic(f"{name}_weight", [], init_ops.Zeros()))
    self.built = True

  def _add_statistic(self, name: str, shape: list[int], initializer: Any) -> Any:
    """Adds a variable that is updated as a whole, so the scope's partitioner must not cut it."""
    scope = getattr(self, "_scope", None) or variable_scope.get_variable_scope()
    partitioner = scope.partitioner
    scope.set_partitioner(None)
    try:
      return self.add_weight(name, shape, self._param_dtype, initializer, trainable=False)
    finally:
      scope.set_partitioner(partitioner)

  def call(self, inputs: Tensor, training: Any = None) -> Tensor:
    inputs = ops.convert_to_tensor(inputs)
    training = state.training_flag(training)
    if (known := smart_cond.smart_constant_value(training)) is not None:
      training = known
    normalize = self._normalize_fused if self.fused else self._normalize
    outputs, mean, variance = normalize(inputs, training)
    if training is not False:
      for average, value in (self.moving_mean, mean), (self.moving_variance, variance):
        self.add_update(_move_average(average, value, self.momentum, training), inputs)
    outputs.set_shape(inputs.shape)
    return outputs

  def _normalize_fused(self, inputs: Tensor, training: Any) -> tuple[Tensor, Tensor, Tensor]:
    shape = self.moving_mean.shape
    gamma = self.gamma if self.scale else constant_op.constant(1.0, shape=shape)
    beta = self.beta if self.center else constant_op.constant(0.0, shape=shape)
    data_format = "NCHW" if self.axis == [1] else "NHWC"

    def normalize(mean: Any = None, variance: Any = None) -> tuple[Tensor, Tensor, Tensor]:
      return nn_normalization.fused_batch_norm(
        inputs, gamma, beta, mean, variance, self.epsilon, data_format, is_training=mean is None
      )

    return smart_cond.smart_cond(
      training, normalize, lambda: normalize(self.moving_mean, self.moving_variance)
    )

  def _normalize(self, inputs: Tensor, training: Any) -> tuple[Tensor, Tensor, Tensor]:
    x, axes, kept = math_ops.cast(inputs, self._param_dtype), list(self.axis), list(self.axis)
    if self.virtual_batch_size is not None:  # Axis 1 now counts the groups.
      sizes = array_ops.shape(x)
      x = array_ops.reshape(x, array_ops.concat([[self.virtual_batch_size, -1], sizes[1:]], 0))
      x.set_shape([self.virtual_batch_size, None, *inputs.shape[1:]])
      axes = [axis + 1 for axis in axes]
      kept = [1, *axes]

    def align(parameter: Any) -> Any:
      return self._aligned(parameter, x, axes)

    def averages() -> tuple[Tensor, Tensor]:
      return array_ops.identity(self.moving_mean), array_ops.identity(self.moving_variance)

    reduced = [axis for axis in range(len(x.shape)) if axis not in kept]
    mean, variance = smart_cond.smart_cond(
      training, lambda: nn_normalization.moments(x, reduced, keepdims=len(kept) > 1), averages
    )
    new_mean, new_variance = mean, variance
    if self.virtual_batch_size is not None:
      new_mean, new_variance = (math_ops.reduce_mean(m, 1, keepdims=True) for m in (mean, variance))
    scale, offset = align(self.gamma), align(self.beta)
    if training is not False and self.adjustment is not None:
      factor, term = self.adjustment(array_ops.shape(x))
      scale, offset = _preceded_by(factor, term, scale, offset, training)
    if training is not False and self.renorm:
      factor, term, new_mean, new_variance = self._renormalize(new_mean, new_variance, training)
      scale, offset = _preceded_by(align(factor), align(term), scale, offset, training)
    outputs = nn_normalization.batch_normalization(
      x, align(mean), align(variance), offset, scale, self.epsilon
    )
    if self.virtual_batch_size is not None:
      outputs = array_ops.reshape(outputs, sizes)
    return math_ops.cast(outputs, inputs.dtype.base_dtype), new_mean, new_variance

  def _renormalize(self, mean: Tensor, variance: Tensor, training: Any) -> tuple[Tensor, ...]:
    """Returns the correction's factor and term, and the moments for the moving averages."""
    stddev = math_ops.sqrt(variance + self.epsilon)
    # The averages start at zero. This batch stands in for the weight that they still lack.
    usual_mean = self.renorm_mean + (1 - self.renorm_mean_weight) * mean
    usual_stddev = self.renorm_stddev + (1 - self.renorm_stddev_weight) * stddev
    factor, term = stddev / usual_stddev, (mean - usual_mean) / usual_stddev
    limits = self.renorm_clipping
    if limits.get("rmin") is not None:
      factor = math_ops.maximum(factor, limits["rmin"])
    if limits.get("rmax") is not None:
      factor = math_ops.minimum(factor, limits["rmax"])
    if limits.get("dmax") is not None:
      term = math_ops.minimum(math_ops.maximum(term, -limits["dmax"]), limits["dmax"])

    def debiased(average: Any, weight: Any, value: Tensor) -> Tensor:
      with ops.control_dependencies([factor, term]):
        return math_ops.div_no_nan(
          _move_average(average, value, self.renorm_momentum, training),
          _move_average(weight, 1.0, self.renorm_momentum, training),
        )

    new_mean = debiased(self.renorm_mean, self.renorm_mean_weight, mean)
    new_stddev = debiased(self.renorm_stddev, self.renorm_stddev_weight, stddev)
    factor, term = array_ops.stop_gradient(factor), array_ops.stop_gradient(term)
    return factor, term, new_mean, math_ops.square(new_stddev) - self.epsilon


def _move_average(average: Any, value: Any, momentum: Any, training: Any) -> Tensor:
  """Updates a moving average. Outside training the step has length zero, which needs no cond."""
  with ops.name_scope("AssignMovingAvg") as scope, ops.colocate_with(average):
    dtype = average.dtype.base_dtype
    rate = math_ops.cast(1.0 - momentum, dtype)
    if training is not True:
      rate *= math_ops.cast(training, dtype)
    return state_ops.assign_sub(average, (average - value) * rate, name=scope)


def _preceded_by(factor: Any, term: Any, scale: Any, offset: Any, training: Any) -> tuple[Any, Any]:
  """Returns the one scale and offset that, in training, apply `factor` and `term` first."""
  factor, term = smart_cond.smart_cond(
    training,
    lambda: (factor, term),
    lambda: (array_ops.ones_like(factor), array_ops.zeros_like(term)),
  )
  if scale is not None:
    factor, term = factor * scale, term * scale
  return factor, term if offset is None else term + offset


@tf_export("keras.layers.LayerNormalization")
class LayerNormalization(_Normalization):
  """Standardizes each item by its own moments along `axis`."""

  def __init__(
    self,
    axis: Any = -1,
    epsilon: float = 1e-3,
    center: bool = True,
    scale: bool = True,
    beta_initializer: Any = "zeros",
    gamma_initializer: Any = "ones",
    beta_regularizer: Any = None,
    gamma_regularizer: Any = None,
    beta_constraint: Any = None,
    gamma_constraint: Any = None,
    trainable: bool = True,
    name: str | None = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**arguments_of(locals()))

  def build(self, input_shape: Any) -> None:
    self._add_scale_and_offset(list(self._resolve_axes(input_shape).values()))
    self.built = True

  def call(self, inputs: Tensor) -> Tensor:
    x, axes = math_ops.cast(inputs, self._param_dtype), list(self.axis)
    mean, variance = nn_normalization.moments(x, axes, keepdims=True)
    offset, scale = self._aligned(self.beta, x, axes), self._aligned(self.gamma, x, axes)
    outputs = nn_normalization.batch_normalization(x, mean, variance, offset, scale, self.epsilon)
    return math_ops.cast(outputs, inputs.dtype.base_dtype)
