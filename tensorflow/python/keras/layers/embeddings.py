"""The embedding layer."""

from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.backend import config
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.ops import embedding_ops, math_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.layers.Embedding")
class Embedding(Layer):
  """Replaces each integer in `[0, input_dim)` with a learned vector of size `output_dim`.

  With `mask_zero`, the integer 0 is padding, which later layers skip.
  """

  def __init__(
    self,
    input_dim: int,
    output_dim: int,
    embeddings_initializer: Any = "uniform",
    embeddings_regularizer: Any = None,
    activity_regularizer: Any = None,
    embeddings_constraint: Any = None,
    mask_zero: bool = False,
    input_length: Any = None,
    **kwargs: Any,
  ) -> None:
    kwargs.setdefault(
      "input_shape", tuple(input_length) if np.iterable(input_length) else (input_length,)
    )
    super().__init__(dtype=kwargs.pop("dtype", None) or config.floatx(), **kwargs)
    self._configure(
      input_dim=input_dim,
      output_dim=output_dim,
      embeddings_initializer=embeddings_initializer,
      embeddings_regularizer=embeddings_regularizer,
      activity_regularizer=activity_regularizer,
      embeddings_constraint=embeddings_constraint,
      mask_zero=mask_zero,
      input_length=input_length,
    )
    self.supports_masking = mask_zero

  def build(self, input_shape: Any) -> None:
    self.embeddings = self._add_configured_weight("embeddings", [self.input_dim, self.output_dim])
    self.built = True

  def call(self, inputs: Tensor) -> Tensor:
    if inputs.dtype.base_dtype not in (dtypes.int32, dtypes.int64):
      inputs = math_ops.cast(inputs, dtypes.int32)
    return embedding_ops.embedding_lookup(self.embeddings, inputs)

  def compute_mask(self, inputs: Any, mask: Any = None) -> Tensor | None:
    return math_ops.not_equal(inputs, 0) if self.mask_zero else None

  def compute_output_shape(self, input_shape: Any) -> tensor_shape.TensorShape:
    shape = tensor_shape.as_shape(input_shape)
    if self.input_length is not None:
      shape = shape.merge_with([None, *np.atleast_1d(self.input_length).tolist()])
    return shape.concatenate([self.output_dim])
