"""The fully connected layer."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, sparse_tensor, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import config
from tensorflow.python.keras.engine.base_layer import InputSpec, Layer
from tensorflow.python.ops import math_ops, nn_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.Dense")
class Dense(Layer):
  """Returns `activation(inputs @ kernel + bias)`, acting on the last axis."""

  def __init__(
    self,
    units: int,
    activation: Any = None,
    use_bias: bool = True,
    kernel_initializer: Any = "glorot_uniform",
    bias_initializer: Any = "zeros",
    kernel_regularizer: Any = None,
    bias_regularizer: Any = None,
    activity_regularizer: Any = None,
    kernel_constraint: Any = None,
    bias_constraint: Any = None,
    **kwargs: Any,
  ) -> None:
    super().__init__(**kwargs)
    self._configure(
      units=int(units),
      activation=activation,
      use_bias=use_bias,
      kernel_initializer=kernel_initializer,
      bias_initializer=bias_initializer,
      kernel_regularizer=kernel_regularizer,
      bias_regularizer=bias_regularizer,
      activity_regularizer=activity_regularizer,
      kernel_constraint=kernel_constraint,
      bias_constraint=bias_constraint,
    )
    self.supports_masking = True
    self.input_spec = InputSpec(min_ndim=2)

  def build(self, input_shape: Any) -> None:
    dtype = dtypes.as_dtype(self.dtype or config.floatx())
    if not (dtype.is_floating or dtype.is_complex):
      raise TypeError(f"Unable to build `Dense` layer with non-floating point dtype {dtype}")
    width = tensor_shape.as_shape(input_shape)[-1].value
    if width is None:
      raise ValueError(
        "The last dimension of the inputs to `Dense` should be defined. Found `None`. "
        f"Layer: {self.name}"
      )
    self.input_spec = InputSpec(min_ndim=2, axes={-1: width})
    self.kernel = self._add_configured_weight("kernel", [width, self.units])
    self.bias = self._add_configured_weight("bias", [self.units]) if self.use_bias else None
    self.built = True

  def call(self, inputs: Any) -> Tensor:
    if isinstance(inputs, sparse_tensor.SparseTensor):
      from tensorflow.python.ops import sparse_ops  # Most programs never need it.

      outputs = sparse_ops.sparse_tensor_dense_matmul(inputs, self.kernel)
    else:
      inputs = math_ops.cast(ops.convert_to_tensor(inputs), self.dtype)
      if inputs.shape.rank == 2:
        outputs = math_ops.matmul(inputs, self.kernel)
      else:
        outputs = math_ops.tensordot(inputs, self.kernel, [[inputs.shape.rank - 1], [0]])
    if self.use_bias:
      outputs = nn_ops.bias_add(outputs, self.bias)
    return outputs if self.activation is None else self.activation(outputs)

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    return tensor_shape.as_shape(input_shape).with_rank_at_least(2)[:-1].concatenate([self.units])
