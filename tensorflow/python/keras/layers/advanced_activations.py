"""Activation functions as layers."""

from typing import Any

from tensorflow.python.framework import tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras import activations
from tensorflow.python.keras.backend import config
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.ops import nn_ops
from tensorflow.python.util.tf_export import tf_export


class _Pointwise(Layer):
  supports_masking = True

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    return tensor_shape.as_shape(input_shape)


def _rounded(number: Any) -> float:
  return float(config.cast_to_floatx(number))


@tf_export("keras.layers.Activation")
class Activation(_Pointwise):
  """Applies a function, which may be given by name."""

  def __init__(self, activation: Any, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(activation=activation)

  def call(self, inputs: Tensor) -> Tensor:
    return self.activation(inputs)


@tf_export("keras.layers.ReLU")
class ReLU(_Pointwise):
  """Returns `min(x, max_value)` above `threshold`, and `negative_slope * (x - threshold)` below."""

  def __init__(
    self, max_value: Any = None, negative_slope: Any = 0, threshold: Any = 0, **kwargs: Any
  ) -> None:
    super().__init__(**kwargs)
    for name, value in ("max_value", max_value or 0), ("negative_slope", negative_slope):
      if value < 0:
        raise ValueError(f"{name} of Relu layer cannot be negative value: {value}")
    self._configure(
      max_value=None if max_value is None else _rounded(max_value),
      negative_slope=_rounded(negative_slope),
      threshold=_rounded(threshold),
    )

  def call(self, inputs: Tensor) -> Tensor:
    return activations.relu(inputs, self.negative_slope, self.max_value, self.threshold)


@tf_export("keras.layers.LeakyReLU")
class LeakyReLU(_Pointwise):
  """Returns `x` where it is positive, and `alpha * x` elsewhere."""

  def __init__(self, alpha: float = 0.3, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(alpha=_rounded(alpha))

  def call(self, inputs: Tensor) -> Tensor:
    return activations.relu(inputs, self.alpha)


@tf_export("keras.layers.PReLU")
class PReLU(_Pointwise):
  """Like `LeakyReLU`, with a learned `alpha` for each element, which `shared_axes` share."""

  def __init__(
    self,
    alpha_initializer: Any = "zeros",
    alpha_regularizer: Any = None,
    alpha_constraint: Any = None,
    shared_axes: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**kwargs)
    if shared_axes is not None:
      shared_axes = [shared_axes] if isinstance(shared_axes, int) else list(shared_axes)
    self._configure(
      alpha_initializer=alpha_initializer,
      alpha_regularizer=alpha_regularizer,
      alpha_constraint=alpha_constraint,
      shared_axes=shared_axes,
    )

  def build(self, input_shape: Any) -> None:
    sizes = tensor_shape.as_shape(input_shape).as_list()
    own = {i: sizes[i] for i in range(1, len(sizes)) if i not in (self.shared_axes or ())}
    self.alpha = self._add_configured_weight("alpha", [own.get(i, 1) for i in range(1, len(sizes))])
    self.input_spec = InputSpec(ndim=len(sizes), axes=own)
    self.built = True

  def call(self, inputs: Tensor) -> Tensor:
    return nn_ops.relu(inputs) - self.alpha * nn_ops.relu(-inputs)


@tf_export("keras.layers.ELU")
class ELU(_Pointwise):
  """Returns `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""

  def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(alpha=_rounded(alpha))

  def call(self, inputs: Tensor) -> Tensor:
    return activations.elu(inputs, self.alpha)


@tf_export("keras.layers.ThresholdedReLU")
class ThresholdedReLU(_Pointwise):
  """Returns `x` where it exceeds `theta`, and 0 elsewhere."""

  def __init__(self, theta: float = 1.0, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(theta=_rounded(theta))

  def call(self, inputs: Tensor) -> Tensor:
    return activations.relu(inputs, threshold=self.theta)


@tf_export("keras.layers.Softmax")
class Softmax(_Pointwise):
  """Turns scores into probabilities along `axis`."""

  def __init__(self, axis: int = -1, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(axis=axis)

  def call(self, inputs: Tensor) -> Tensor:
    return nn_ops.softmax(inputs, self.axis)
