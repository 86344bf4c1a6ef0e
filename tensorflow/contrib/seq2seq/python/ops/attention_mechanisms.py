"""Ways to weigh the positions of a memory, given a query."""

import functools
import math
from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes, ops
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.layers import core
from tensorflow.python.ops import (
  array_ops,
  check_ops,
  clip_ops,
  functional_ops,
  init_ops,
  math_ops,
  nn_ops,
  random_ops,
  rnn_cell_base,
  rnn_steps,
  variable_scope,
)


class AttentionMechanism:
  """`alignments, next_state = mechanism(query, state)`; the alignments are `[batch, time]`."""

  @property
  def alignments_size(self) -> Any:
    raise NotImplementedError

  @property
  def state_size(self) -> Any:
    raise NotImplementedError


class _BaseAttentionMechanism(AttentionMechanism):
  """Holds a memory, `[batch, time, ...]`, as `values`, and `memory_layer` of it as `keys`.

  Past `memory_sequence_length` the values are zeros, and the scores `score_mask_value`, by default
  minus infinity. `probability_fn(scores, state)` gives the alignments. `custom_key_value_fn(keys,
  values)` can replace both.
  """

  def __init__(
    self,
    query_layer: Any,
    memory: TensorLike,
    probability_fn: Any,
    memory_sequence_length: Any = None,
    memory_layer: Any = None,
    check_inner_dims_defined: bool = True,
    score_mask_value: Any = None,
    custom_key_value_fn: Any = None,
    name: str | None = None,
  ) -> None:
    if not callable(probability_fn):
      raise TypeError(f"probability_fn must be callable, saw type: {type(probability_fn).__name__}")
    self._query_layer, self._memory_layer, self._name = query_layer, memory_layer, name
    self._unmasked_probability_fn = probability_fn
    self._score_mask_value = -math.inf if score_mask_value is None else score_mask_value
    with ops.name_scope(name, "BaseAttentionMechanismInit", [memory]):
      values = ops.convert_to_tensor(memory, name="memory")
      if check_inner_dims_defined and not values.shape[2:].is_fully_defined():
        raise ValueError(
          f"Expected memory {values.name} to have fully defined inner dims, but saw shape: "
          f"{values.shape}"
        )
      self._mask = None
      if memory_sequence_length is not None:
        lengths = rnn_steps.as_lengths(memory_sequence_length)
        mask = array_ops.sequence_mask(lengths, rnn_steps.size_of(values, 1))
        values *= math_ops.cast(mask, values.dtype)[(..., *[None] * (len(values.shape) - 2))]
        message = "All values in memory_sequence_length must greater than zero."
        with ops.control_dependencies([check_ops.assert_positive(lengths, message=message)]):
          self._mask = array_ops.identity(mask)
      keys = memory_layer(values) if memory_layer else values
      if custom_key_value_fn:
        keys, values = custom_key_value_fn(keys, values)
      self._keys: Tensor = keys
      self._values: Tensor = values
      self._batch_size, self._alignments_size = (rnn_steps.size_of(self._keys, i) for i in (0, 1))
    self.dtype = values.dtype.base_dtype.name

  memory_layer = property(lambda self: self._memory_layer)
  query_layer = property(lambda self: self._query_layer)
  values = property(lambda self: self._values)
  keys = property(lambda self: self._keys)
  batch_size = property(lambda self: self._batch_size)

  @property
  def alignments_size(self) -> Any:
    return self._alignments_size

  @property
  def state_size(self) -> Any:
    return self._alignments_size

  def _probability_fn(self, score: Tensor, state: Any) -> Tensor:
    if self._mask is not None:
      score = array_ops.where(
        self._mask, score, array_ops.zeros_like(score) + self._score_mask_value
      )
    return self._unmasked_probability_fn(score, state)

  def initial_alignments(self, batch_size: Any, dtype: Any) -> Tensor:
    """Returns the alignments before the first step: zeros."""
    return rnn_cell_base._zero_state_tensors(self._alignments_size, batch_size, dtype)

  def initial_state(self, batch_size: Any, dtype: Any) -> Tensor:
    """Returns the state before the first step."""
    return self.initial_alignments(batch_size, dtype)


def _projection(name: str, num_units: int, dtype: Any) -> core.Dense:
  return core.Dense(num_units, name=name, use_bias=False, dtype=dtype)


def _luong_score(query: Tensor, keys: Tensor, scale: bool) -> Tensor:
  if query.shape[-1].value != keys.shape[-1].value:
    raise ValueError(
      f"Incompatible or unknown inner dimensions between query and keys: {query.shape} and "
      f"{keys.shape}. Perhaps you need to set num_units to the query's dimension?"
    )
  score = array_ops.squeeze(
    math_ops.matmul(array_ops.expand_dims(query, 1), keys, transpose_b=True), [1]
  )
  if scale:
    score *= variable_scope.get_variable("attention_g", [], query.dtype, init_ops.Ones())
  return score


def _bahdanau_score(processed_query: Tensor, keys: Tensor, normalize: bool) -> Tensor:
  units, dtype = rnn_cell_base.input_depth(keys.shape), processed_query.dtype
  v = variable_scope.get_variable("attention_v", [units], dtype)
  if normalize:
    length = variable_scope.get_variable("attention_g", [], dtype, init_ops.Constant(units**-0.5))
    processed_query += variable_scope.get_variable("attention_b", [units], dtype, init_ops.Zeros())
    v = length * v * math_ops.rsqrt(math_ops.reduce_sum(math_ops.square(v)))
  return math_ops.reduce_sum(v * math_ops.tanh(keys + array_ops.expand_dims(processed_query, 1)), 2)


def _ignoring_state(probability_fn: Any) -> Any:
  return lambda score, _: (probability_fn or nn_ops.softmax)(score)


class LuongAttention(_BaseAttentionMechanism):
  """Scores a key by its dot product with the query (Luong et al., 2015).

  `num_units` must be the query's width. `scale` adds a trained factor. `probability_fn` is by
  default softmax.
  """

  def __init__(
    self,
    num_units: int,
    memory: TensorLike,
    memory_sequence_length: Any = None,
    scale: bool = False,
    probability_fn: Any = None,
    score_mask_value: Any = None,
    dtype: Any = None,
    custom_key_value_fn: Any = None,
    name: str = "LuongAttention",
  ) -> None:
    layer = _projection("memory_layer", num_units, dtype)
    super().__init__(
      None,
      memory,
      _ignoring_state(probability_fn),
      memory_sequence_length,
      layer,
      True,
      score_mask_value,
      custom_key_value_fn,
      name,
    )
    self._num_units, self._scale = num_units, scale

  def __call__(self, query: Tensor, state: Any) -> tuple[Tensor, Tensor]:
    with variable_scope.variable_scope(None, "luong_attention", [query]):
      score = _luong_score(query, self._keys, self._scale)
    alignments = self._probability_fn(score, state)
    return alignments, alignments


class BahdanauAttention(_BaseAttentionMechanism):
  """Scores a key by `v . tanh(key + query @ kernel)` (Bahdanau et al., 2015).

  `normalize` trains the length of `v` apart from its direction, and adds a bias.
  """

  def __init__(
    self,
    num_units: int,
    memory: TensorLike,
    memory_sequence_length: Any = None,
    normalize: bool = False,
    probability_fn: Any = None,
    score_mask_value: Any = None,
    dtype: Any = None,
    custom_key_value_fn: Any = None,
    name: str = "BahdanauAttention",
  ) -> None:
    query, keys = (_projection(f"{role}_layer", num_units, dtype) for role in ("query", "memory"))
    super().__init__(
      query,
      memory,
      _ignoring_state(probability_fn),
      memory_sequence_length,
      keys,
      True,
      score_mask_value,
      custom_key_value_fn,
      name,
    )
    self._num_units, self._normalize = num_units, normalize

  def __call__(self, query: Tensor, state: Any) -> tuple[Tensor, Tensor]:
    with variable_scope.variable_scope(None, "bahdanau_attention", [query]):
      score = _bahdanau_score(self.query_layer(query), self._keys, self._normalize)
    alignments = self._probability_fn(score, state)
    return alignments, alignments


def hardmax(logits: TensorLike, name: str | None = None) -> Tensor:
  """Returns 1 at the first largest element along the last axis, and 0 elsewhere."""
  with ops.name_scope(name, "Hardmax", [logits]):
    logits = ops.convert_to_tensor(logits, name="logits")
    depth = rnn_steps.size_of(logits, -1)
    return array_ops.one_hot(math_ops.argmax(logits, -1), depth, dtype=logits.dtype)


def safe_cumprod(x: TensorLike, *args: Any, **kwargs: Any) -> Tensor:
  """Like `tf.cumprod` for `x` in [0, 1], but by logarithms, so that its gradient stays finite."""
  x = ops.convert_to_tensor(x, name="x")
  logs = math_ops.log(clip_ops.clip_by_value(x, np.finfo(x.dtype.as_numpy_dtype).tiny, 1))
  return math_ops.exp(math_ops.cumsum(logs, *args, **kwargs))


def monotonic_attention(
  p_choose_i: TensorLike, previous_attention: TensorLike, mode: str
) -> Tensor:
  """Returns where a scan stops that starts at the previous attention (Raffel et al., 2017).

  It stops at each position with the probability `p_choose_i`. `mode` is "recursive", which is
  exact; "parallel", which is faster; or "hard", for inputs that are all 0 or 1.
  """
  stop, previous = ops.convert_to_tensor(p_choose_i), ops.convert_to_tensor(previous_attention)
  if mode == "recursive":
    passed = array_ops.pad(1 - stop[:, :-1], [[0, 0], [1, 0]])
    reached = functional_ops.scan(
      lambda before, column: before * column[0] + column[1],
      (array_ops.transpose(passed), array_ops.transpose(previous)),
      array_ops.zeros_like(previous[:, 0]),
    )
    return stop * array_ops.transpose(reached)
  if mode == "parallel":
    passed = safe_cumprod(1 - stop, axis=1, exclusive=True)
    return stop * passed * math_ops.cumsum(previous / clip_ops.clip_by_value(passed, 1e-10, 1), 1)
  if mode == "hard":
    stop *= math_ops.cumsum(previous, 1)
    return stop * math_ops.cumprod(1 - stop, 1, exclusive=True)
  raise ValueError(f"mode must be 'recursive', 'parallel', or 'hard', not {mode!r}")


def _monotonic_probability_fn(
  score: Tensor,
  previous_alignments: Tensor,
  sigmoid_noise: float,
  mode: str,
  seed: int | None = None,
) -> Tensor:
  if sigmoid_noise > 0:
    score += sigmoid_noise * random_ops.random_normal(
      array_ops.shape(score), dtype=score.dtype, seed=seed
    )
  stop = math_ops.cast(score > 0, score.dtype) if mode == "hard" else math_ops.sigmoid(score)
  return monotonic_attention(stop, previous_alignments, mode)


class _BaseMonotonicAttentionMechanism(_BaseAttentionMechanism):
  _score_bias_init: Any

  def initial_alignments(self, batch_size: Any, dtype: Any) -> Tensor:
    """Returns the alignments before the first step: all on the first position."""
    first = array_ops.zeros([batch_size], dtypes.int32)
    return array_ops.one_hot(first, self._alignments_size, dtype=dtype)

  def _align(self, score: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    start = init_ops.Constant(self._score_bias_init)
    bias = variable_scope.get_variable("attention_score_bias", [], score.dtype, start)
    alignments = self._probability_fn(score + bias, state)
    return alignments, alignments


class BahdanauMonotonicAttention(_BaseMonotonicAttentionMechanism):
  """`monotonic_attention` on the sigmoid of Bahdanau's scores plus a trained bias, and noise."""

  def __init__(
    self,
    num_units: int,
    memory: TensorLike,
    memory_sequence_length: Any = None,
    normalize: bool = False,
    score_mask_value: Any = None,
    sigmoid_noise: float = 0.0,
    sigmoid_noise_seed: int | None = None,
    score_bias_init: float = 0.0,
    mode: str = "parallel",
    dtype: Any = None,
    name: str = "BahdanauMonotonicAttention",
  ) -> None:
    query, keys = (_projection(f"{role}_layer", num_units, dtype) for role in ("query", "memory"))
    scan = functools.partial(
      _monotonic_probability_fn, sigmoid_noise=sigmoid_noise, mode=mode, seed=sigmoid_noise_seed
    )
    super().__init__(
      query, memory, scan, memory_sequence_length, keys, True, score_mask_value, name=name
    )
    self._num_units, self._normalize, self._score_bias_init = num_units, normalize, score_bias_init

  def __call__(self, query: Tensor, state: Any) -> tuple[Tensor, Tensor]:
    with variable_scope.variable_scope(None, "bahdanau_monotonic_attention", [query]):
      return self._align(
        _bahdanau_score(self.query_layer(query), self._keys, self._normalize), state
      )


class LuongMonotonicAttention(_BaseMonotonicAttentionMechanism):
  """`monotonic_attention` on the sigmoid of Luong's scores plus a trained bias, and noise."""

  def __init__(
    self,
    num_units: int,
    memory: TensorLike,
    memory_sequence_length: Any = None,
    scale: bool = False,
    score_mask_value: Any = None,
    sigmoid_noise: float = 0.0,
    sigmoid_noise_seed: int | None = None,
    score_bias_init: float = 0.0,
    mode: str = "parallel",
    dtype: Any = None,
    name: str = "LuongMonotonicAttention",
  ) -> None:
    keys = _projection("memory_layer", num_units, dtype)
    scan = functools.partial(
      _monotonic_probability_fn, sigmoid_noise=sigmoid_noise, mode=mode, seed=sigmoid_noise_seed
    )
    super().__init__(
      None, memory, scan, memory_sequence_length, keys, True, score_mask_value, name=name
    )
    self._num_units, self._scale, self._score_bias_init = num_units, scale, score_bias_init

  def __call__(self, query: Tensor, state: Any) -> tuple[Tensor, Tensor]:
    with variable_scope.variable_scope(None, "luong_monotonic_attention", [query]):
      return self._align(_luong_score(query, self._keys, self._scale), state)
