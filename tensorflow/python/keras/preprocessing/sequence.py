"""Padding sequences, and cutting training samples from them."""

import random
from typing import Any

import numpy as np

from tensorflow.python.keras.utils import data_utils
from tensorflow.python.util.tf_export import tf_export


@tf_export("keras.preprocessing.sequence.pad_sequences")
def pad_sequences(
  sequences: Any,
  maxlen: int | None = None,
  dtype: Any = "int32",
  padding: str = "pre",
  truncating: str = "pre",
  value: Any = 0.0,
) -> np.ndarray:
  """Returns rows of `maxlen`, padded or cut at the start ("pre") or end ("post")."""
  for name, side in ("Padding", padding), ("Truncating", truncating):
    if side not in ("pre", "post"):
      raise ValueError(f'{name} type "{side}" not understood')
  if not hasattr(sequences, "__len__") or not all(hasattr(row, "__len__") for row in sequences):
    raise ValueError("`sequences` must be a list of iterables.")
  if maxlen is None:
    maxlen = max(map(len, sequences), default=0)
  item_shape = next((np.shape(row)[1:] for row in sequences if len(row)), ())
  result = np.full((len(sequences), maxlen, *item_shape), value, dtype)
  for target, row in zip(result, sequences):
    if count := min(len(row), maxlen):
      kept = row[-count:] if truncating == "pre" else row[:count]
      target[slice(-count, None) if padding == "pre" else slice(count)] = kept
  return result


@tf_export("keras.preprocessing.sequence.make_sampling_table")
def make_sampling_table(size: int, sampling_factor: float = 1e-5) -> np.ndarray:
  """Returns the chance of keeping a word of each rank, if frequencies follow Zipf's law."""
  rank = np.maximum(np.arange(size), 1)
  inverse_frequency = rank * (np.log(rank) + 0.577) + 0.5 - 1 / (12 * rank)
  return np.minimum(np.sqrt(sampling_factor * inverse_frequency), 1)


@tf_export("keras.preprocessing.sequence.skipgrams")
def skipgrams(
  sequence: Any,
  vocabulary_size: int,
  window_size: int = 4,
  negative_samples: float = 1.0,
  shuffle: bool = True,
  categorical: bool = False,
  sampling_table: Any = None,
  seed: int | None = None,
) -> tuple[list[Any], list[Any]]:
  """Returns pairs of words and their labels: 1 for neighbours, 0 for random ones. 0 is no word."""
  draws: Any = random if seed is None else random.Random(seed)
  pairs = [
    [word, sequence[j]]
    for i, word in enumerate(sequence)
    if word and (sampling_table is None or sampling_table[word] >= draws.random())
    for j in range(max(i - window_size, 0), min(i + window_size + 1, len(sequence)))
    if j != i and sequence[j]
  ]
  words = draws.sample([word for word, _ in pairs], len(pairs))
  samples = [(pair, 1) for pair in pairs] + [
    ([words[i % len(words)], draws.randint(1, vocabulary_size - 1)], 0)
    for i in range(int(len(pairs) * negative_samples))
  ]
  if shuffle:
    draws.shuffle(samples)
  return [pair for pair, _ in samples], [[1 - y, y] if categorical else y for _, y in samples]


@tf_export("keras.preprocessing.sequence.TimeseriesGenerator")
class TimeseriesGenerator(data_utils.Sequence):
  """Batches of the windows `data[i - length : i : sampling_rate]`, each with `targets[i]`."""

  def __init__(
    self,
    data: Any,
    targets: Any,
    length: int,
    sampling_rate: int = 1,
    stride: int = 1,
    start_index: int = 0,
    end_index: int | None = None,
    shuffle: bool = False,
    reverse: bool = False,
    batch_size: int = 128,
  ) -> None:
    if len(data) != len(targets):
      raise ValueError(
        f"Data and targets have to be of same length, not {len(data)} and {len(targets)}"
      )
    self.data, self.targets, self.length = data, targets, length
    self.sampling_rate, self.stride, self.batch_size = sampling_rate, stride, batch_size
    self.shuffle, self.reverse = shuffle, reverse
    self.start_index = start_index + length
    self.end_index = len(data) - 1 if end_index is None else end_index
    if self.start_index > self.end_index:
      raise ValueError(
        f"`start_index+length={self.start_index} > end_index={self.end_index}` leaves no sample"
      )

  def _ends(self) -> range:
    return range(self.start_index, self.end_index + 1, self.stride)

  def __len__(self) -> int:
    return len(self._ends()[:: self.batch_size])

  def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
    ends: Any = self._ends()[index * self.batch_size :][: self.batch_size]
    if self.shuffle:
      ends = np.random.randint(self.start_index, self.end_index + 1, self.batch_size)
    windows = np.array([self.data[end - self.length : end : self.sampling_rate] for end in ends])
    return windows[:, ::-1] if self.reverse else windows, np.array([self.targets[i] for i in ends])
