"""Attention between whole sequences."""

from typing import Any

from tensorflow.python.framework import ops, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.keras.engine.base_layer import Layer
from tensorflow.python.ops import array_ops, math_ops, nn_ops
from tensorflow.python.util.tf_export import tf_export

_PENALTY = 1e9  # Subtracted from the scores of the keys that a query must not see.


class BaseDenseAttention(Layer):
  """Gives each query an average of the values, weighted by the softmax of its scores.

  The inputs are `[query, value]` or `[query, value, key]`, each `[batch, time, features]`, and the
  masks are those of query and value. If `causal`, no query sees later keys.
  """

  supports_masking = True

  def __init__(self, use_scale: bool = False, causal: bool = False, **kwargs: Any) -> None:
    super().__init__(**kwargs)
    self._configure(use_scale=use_scale, causal=causal)

  def _calculate_scores(self, query: Tensor, key: Tensor) -> Tensor:
    raise NotImplementedError

  def call(self, inputs: Any, mask: Any = None) -> Tensor:
    for label, value in ("inputs", inputs), ("mask", mask or [None, None]):
      if not isinstance(value, list | tuple) or len(value) not in (2, 3):
        raise ValueError(f"The {label} of {self.name} must be a list of length 2 or 3: {value}")
    query, value, key = inputs[0], inputs[1], inputs[-1]
    query_mask, value_mask = (mask or [None, None])[:2]
    scores = self._calculate_scores(query, key)
    visible = None if value_mask is None else array_ops.expand_dims(value_mask, -2)
    if self.causal:
      sizes = array_ops.shape(scores)
      past = array_ops.sequence_mask(math_ops.range(sizes[-2]) + 1, sizes[-1])
      visible = past if visible is None else visible & past
    if visible is not None:
      scores -= _PENALTY * math_ops.cast(~visible, scores.dtype)
    result = math_ops.matmul(nn_ops.softmax(scores), value)
    if query_mask is not None:
      result *= math_ops.cast(array_ops.expand_dims(query_mask, -1), result.dtype)
    return result

  def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
    return None if not mask or mask[0] is None else ops.convert_to_tensor(mask[0])


@tf_export("keras.layers.Attention")
class Attention(BaseDenseAttention):
  """Scores by dot products (Luong's attention); with `use_scale`, times a learned number."""

  def __init__(self, use_scale: bool = False, **kwargs: Any) -> None:
    super().__init__(use_scale, **kwargs)

  def build(self, input_shape: Any) -> None:
    self.scale = self.add_weight("scale", (), initializer="ones") if self.use_scale else None
    self.built = True

  def _calculate_scores(self, query: Tensor, key: Tensor) -> Tensor:
    scores = math_ops.matmul(query, key, transpose_b=True)
    return scores if self.scale is None else scores * self.scale


@tf_export("keras.layers.AdditiveAttention")
class AdditiveAttention(BaseDenseAttention):
  """Scores by `sum(scale * tanh(query + key))` (Bahdanau's attention)."""

  def __init__(self, use_scale: bool = True, **kwargs: Any) -> None:
    super().__init__(use_scale, **kwargs)

  def build(self, input_shape: Any) -> None:
    features = tensor_shape.as_shape(input_shape[1])[-1:]
    self.scale = self.add_weight("scale", features) if self.use_scale else None
    self.built = True

  def _calculate_scores(self, query: Tensor, key: Tensor) -> Tensor:
    terms = math_ops.tanh(array_ops.expand_dims(query, -2) + array_ops.expand_dims(key, -3))
    return math_ops.reduce_sum(terms if self.scale is None else terms * self.scale, -1)
