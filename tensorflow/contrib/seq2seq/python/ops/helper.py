"""Ways to choose a decoder's next inputs."""

import abc
from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import dtypes, ops, tensor_shape
from tensorflow.python.framework.ops import Tensor
from tensorflow.python.ops import (
  array_ops,
  control_flow_ops,
  embedding_ops,
  math_ops,
  random_ops,
  rnn_steps,
)
from tensorflow.python.util import nest

# Programs' own helpers import these.
_transpose_batch_time, _unstack_ta = rnn_steps.transpose_batch_time, rnn_steps.unstacked


class Helper(abc.ABC):
  """Tells a `BasicDecoder` what to feed its cell, and when a row has finished."""

  _batch_size: Any

  @property
  def batch_size(self) -> Any:
    return self._batch_size

  @property
  def sample_ids_shape(self) -> tensor_shape.TensorShape:
    """The shape of one row of `sample`."""
    return tensor_shape.TensorShape([])

  @property
  def sample_ids_dtype(self) -> dtypes.DType:
    return dtypes.int32

  @abc.abstractmethod
  def initialize(self, name: str | None = None) -> Any:
    """Returns `(finished, inputs)` for the first step."""

  @abc.abstractmethod
  def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
    """Returns the choice, such as a token per row, that is made from a step's `outputs`."""

  @abc.abstractmethod
  def next_inputs(
    self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None
  ) -> Any:
    """Returns `(finished, next_inputs, next_state)`."""


def as_lookup(embedding: Any) -> Callable[[Tensor], Any]:
  """Returns a function of ids, given one or a table."""
  return (
    embedding if callable(embedding) else lambda ids: embedding_ops.embedding_lookup(embedding, ids)
  )


def as_tokens(start_tokens: Any, end_token: Any) -> tuple[Tensor, Tensor]:
  """Returns an int32 vector and scalar."""
  start = ops.convert_to_tensor(start_tokens, dtypes.int32, name="start_tokens")
  end = ops.convert_to_tensor(end_token, dtypes.int32, name="end_token")
  if start.shape.rank != 1:
    raise ValueError(f"start_tokens must be a vector, but has the shape {start.shape}")
  if end.shape.rank != 0:
    raise ValueError(f"end_token must be a scalar, but has the shape {end.shape}")
  return start, end


def _draw_class(logits: Tensor, seed: int | None) -> Tensor:
  return array_ops.reshape(random_ops.multinomial(logits, 1, seed, output_dtype=dtypes.int32), [-1])


def _greedy(outputs: Any) -> Tensor:
  if not isinstance(outputs, Tensor):
    raise TypeError(f"Expected outputs to be a single Tensor, got: {type(outputs)}")
  return math_ops.argmax(outputs, -1, output_type=dtypes.int32)


class CustomHelper(Helper):
  """A helper made of a function for each method. By default, a sample is an int32 per row."""

  def __init__(
    self,
    initialize_fn: Any,
    sample_fn: Any,
    next_inputs_fn: Any,
    sample_ids_shape: Any = None,
    sample_ids_dtype: Any = None,
  ) -> None:
    self._initialize_fn, self._sample_fn = initialize_fn, sample_fn
    self._next_inputs_fn = next_inputs_fn
    self._sample_ids_shape = tensor_shape.TensorShape(sample_ids_shape or [])
    self._sample_ids_dtype = sample_ids_dtype or dtypes.int32
    self._batch_size = None

  @property
  def batch_size(self) -> Any:
    if self._batch_size is None:
      raise ValueError("batch_size accessed before initialize was called")
    return self._batch_size

  @property
  def sample_ids_shape(self) -> tensor_shape.TensorShape:
    return self._sample_ids_shape

  @property
  def sample_ids_dtype(self) -> dtypes.DType:
    return self._sample_ids_dtype

  def initialize(self, name: str | None = None) -> Any:
    finished, inputs = self._initialize_fn()
    if self._batch_size is None:
      self._batch_size = array_ops.size(finished)
    return finished, inputs

  def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
    return self._sample_fn(time=time, outputs=outputs, state=state)

  def next_inputs(
    self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None
  ) -> Any:
    return self._next_inputs_fn(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


class InferenceHelper(CustomHelper):
  """Feeds back `sample_fn(outputs)`, through any `next_inputs_fn`, until `end_fn` of it is true."""

  def __init__(
    self,
    sample_fn: Any,
    sample_shape: Any,
    sample_dtype: Any,
    start_inputs: Any,
    end_fn: Any,
    next_inputs_fn: Any = None,
  ) -> None:
    start = ops.convert_to_tensor(start_inputs, name="start_inputs")
    batch_size = array_ops.shape(start)[0]

    def feed_back(state: Any, sample_ids: Any, **_: Any) -> Any:
      return end_fn(sample_ids), next_inputs_fn(sample_ids) if next_inputs_fn else sample_ids, state

    super().__init__(
      lambda: (array_ops.fill([batch_size], False), start),
      lambda outputs, **_: sample_fn(outputs),
      feed_back,
      sample_shape,
      sample_dtype,
    )
    self._batch_size = batch_size


class TrainingHelper(Helper):
  """Feeds the true `inputs`, for `sequence_length` steps. A sample is the outputs' argmax."""

  def __init__(
    self, inputs: Any, sequence_length: Any, time_major: bool = False, name: str | None = None
  ) -> None:
    with ops.name_scope(name, "TrainingHelper", nest.flatten([inputs, sequence_length])):
      self._inputs = inputs = ops.convert_to_tensor(inputs, name="inputs")
      inputs = inputs if time_major else rnn_steps.transpose_batch_time(inputs)
      self._input_tas = rnn_steps.unstacked(inputs)
      self._sequence_length = ops.convert_to_tensor(sequence_length, name="sequence_length")
      if self._sequence_length.shape.rank != 1:
        raise ValueError(
          "Expected sequence_length to be a vector, but received shape: "
          f"{self._sequence_length.shape}"
        )
      self._zero_inputs = array_ops.zeros(array_ops.shape(inputs)[1:], inputs.dtype)
      self._zero_inputs.set_shape(inputs.shape[1:])
      self._batch_size = array_ops.size(self._sequence_length)

  @property
  def inputs(self) -> Tensor:
    return self._inputs

  @property
  def sequence_length(self) -> Tensor:
    return self._sequence_length

  def _inputs_at(self, time: Any) -> tuple[Tensor, Tensor]:
    finished = time >= math_ops.cast(self._sequence_length, dtypes.int32)
    return finished, control_flow_ops.cond(
      math_ops.reduce_all(finished), lambda: self._zero_inputs, lambda: self._input_tas.read(time)
    )

  def initialize(self, name: str | None = None) -> Any:
    return self._inputs_at(0)

  def sample(self, time: Any, outputs: Any, name: str | None = None, **unused_kwargs: Any) -> Any:  # type: ignore[override]
    return _greedy(outputs)

  def next_inputs(  # type: ignore[override]
    self, time: Any, outputs: Any, state: Any, name: str | None = None, **unused_kwargs: Any
  ) -> Any:
    return (*self._inputs_at(time + 1), state)


class _ScheduledHelper(TrainingHelper):
  def _schedule(self, probability: Any, seed: int | None) -> None:
    self._sampling_probability = ops.convert_to_tensor(probability, preferred_dtype=dtypes.float32)
    if self._sampling_probability.shape.rank not in (0, 1):
      raise ValueError(
        "sampling_probability must be either a scalar or a vector. "
        f"saw shape: {self._sampling_probability.shape}"
      )
    self._scheduling_seed = seed

  def _draw_rows(self) -> Tensor:
    probability, seed = self._sampling_probability, self._scheduling_seed
    return (
      random_ops.random_uniform([self.batch_size], dtype=probability.dtype, seed=seed) < probability
    )


class ScheduledEmbeddingTrainingHelper(_ScheduledHelper):
  """With `sampling_probability`, feeds the embedding of a token drawn from the outputs instead.

  The sample is -1 in the rows that get their true input.
  """

  def __init__(
    self,
    inputs: Any,
    sequence_length: Any,
    embedding: Any,
    sampling_probability: Any,
    time_major: bool = False,
    seed: int | None = None,
    scheduling_seed: int | None = None,
    name: str | None = None,
  ) -> None:
    super().__init__(inputs, sequence_length, time_major, name)
    self._schedule(sampling_probability, scheduling_seed)
    self._embedding_fn, self._seed = as_lookup(embedding), seed

  def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:  # type: ignore[override]
    unsampled = array_ops.fill([self.batch_size], -1)
    return array_ops.where(self._draw_rows(), _draw_class(outputs, self._seed), unsampled)

  def next_inputs(  # type: ignore[override]
    self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None
  ) -> Any:
    finished, inputs = self._inputs_at(time + 1)
    sampled = self._embedding_fn(math_ops.maximum(sample_ids, 0))
    return finished, array_ops.where(sample_ids >= 0, sampled, inputs), state


class ScheduledOutputTrainingHelper(_ScheduledHelper):
  """With `sampling_probability`, feeds the outputs instead, through any `next_inputs_fn`.

  `auxiliary_inputs` are appended to the inputs either way. The sample is 1 where outputs are fed.
  """

  def __init__(
    self,
    inputs: Any,
    sequence_length: Any,
    sampling_probability: Any,
    time_major: bool = False,
    seed: int | None = None,
    next_inputs_fn: Any = None,
    auxiliary_inputs: Any = None,
    name: str | None = None,
  ) -> None:
    self._width = None
    if auxiliary_inputs is not None:
      self._width = rnn_steps.size_of(ops.convert_to_tensor(inputs), -1)
      inputs = array_ops.concat([inputs, auxiliary_inputs], -1)
    super().__init__(inputs, sequence_length, time_major, name)
    self._schedule(sampling_probability, seed)
    self._next_inputs_fn = next_inputs_fn

  def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:  # type: ignore[override]
    return math_ops.cast(self._draw_rows(), dtypes.int32)

  def next_inputs(  # type: ignore[override]
    self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None
  ) -> Any:
    finished, inputs = self._inputs_at(time + 1)
    sampled = self._next_inputs_fn(outputs) if self._next_inputs_fn else outputs
    if self._width is not None:
      sampled = array_ops.concat([sampled, inputs[..., self._width :]], -1)
    return finished, array_ops.where(sample_ids > 0, sampled, inputs), state


class GreedyEmbeddingHelper(Helper):
  """Feeds back the embedding of the likeliest token, until that is `end_token`.

  `embedding` is a table, or a function of a vector of ids.
  """

  def __init__(self, embedding: Any, start_tokens: Any, end_token: Any) -> None:
    self._embedding_fn = as_lookup(embedding)
    self._start_tokens, self._end_token = as_tokens(start_tokens, end_token)
    self._batch_size = array_ops.size(self._start_tokens)
    self._start_inputs = self._embedding_fn(self._start_tokens)

  def initialize(self, name: str | None = None) -> Any:
    return array_ops.fill([self._batch_size], False), self._start_inputs

  def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
    return _greedy(outputs)

  def next_inputs(
    self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None
  ) -> Any:
    finished = math_ops.equal(sample_ids, self._end_token)
    inputs = control_flow_ops.cond(  # The end token need not have an embedding.
      math_ops.reduce_all(finished),
      lambda: self._start_inputs,
      lambda: self._embedding_fn(sample_ids),
    )
    return finished, inputs, state


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
  """Draws each token from the softmax of the outputs over `softmax_temperature`."""

  def __init__(
    self,
    embedding: Any,
    start_tokens: Any,
    end_token: Any,
    softmax_temperature: Any = None,
    seed: int | None = None,
  ) -> None:
    super().__init__(embedding, start_tokens, end_token)
    self._softmax_temperature, self._seed = softmax_temperature, seed

  def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
    temperature = self._softmax_temperature
    return _draw_class(outputs if temperature is None else outputs / temperature, self._seed)
