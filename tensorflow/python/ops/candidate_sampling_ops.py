"""Draws the classes that a sampled loss contrasts with the true ones.

Each sampler takes `true_classes`, int64 of shape `[batch, num_true]`, and draws `num_sampled`
classes from [0, range_max), all different if `unique`. It returns them, and how often each true
class and each drawn class is expected in such a draw.
"""

from collections.abc import Sequence

from tensorflow.python.framework import random_seed
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_candidate_sampling_ops
from tensorflow.python.util.tf_export import tf_export

Candidates = tuple[Tensor, Tensor, Tensor]


@tf_export("random.uniform_candidate_sampler", "nn.uniform_candidate_sampler")
def uniform_candidate_sampler(
  true_classes: TensorLike,
  num_true: int,
  num_sampled: int,
  unique: bool,
  range_max: int,
  seed: int | None = None,
  name: str | None = None,
) -> Candidates:
  """Draws every class equally often."""
  seed, seed2 = random_seed.get_seed(seed)
  return gen_candidate_sampling_ops.uniform_candidate_sampler(
    true_classes, num_true, num_sampled, unique, range_max, seed, seed2, name=name
  )


@tf_export("random.log_uniform_candidate_sampler", "nn.log_uniform_candidate_sampler")
def log_uniform_candidate_sampler(
  true_classes: TensorLike,
  num_true: int,
  num_sampled: int,
  unique: bool,
  range_max: int,
  seed: int | None = None,
  name: str | None = None,
) -> Candidates:
  """Draws class `c` in proportion to `log((c + 2) / (c + 1))`, like words sorted by frequency."""
  seed, seed2 = random_seed.get_seed(seed)
  return gen_candidate_sampling_ops.log_uniform_candidate_sampler(
    true_classes, num_true, num_sampled, unique, range_max, seed, seed2, name=name
  )


@tf_export("random.learned_unigram_candidate_sampler", "nn.learned_unigram_candidate_sampler")
def learned_unigram_candidate_sampler(
  true_classes: TensorLike,
  num_true: int,
  num_sampled: int,
  unique: bool,
  range_max: int,
  seed: int | None = None,
  name: str | None = None,
) -> Candidates:
  """Draws each class in proportion to one plus its count among the true classes of earlier runs."""
  seed, seed2 = random_seed.get_seed(seed)
  return gen_candidate_sampling_ops.learned_unigram_candidate_sampler(
    true_classes, num_true, num_sampled, unique, range_max, seed, seed2, name=name
  )


@tf_export("random.fixed_unigram_candidate_sampler", "nn.fixed_unigram_candidate_sampler")
def fixed_unigram_candidate_sampler(
  true_classes: TensorLike,
  num_true: int,
  num_sampled: int,
  unique: bool,
  range_max: int,
  vocab_file: str = "",
  distortion: float = 1.0,
  num_reserved_ids: int = 0,
  num_shards: int = 1,
  shard: int = 0,
  unigrams: Sequence[float] = (),
  seed: int | None = None,
  name: str | None = None,
) -> Candidates:
  """Draws each class in proportion to its weight to the power `distortion`.

  The weights are `unigrams`, or the last comma-separated field of each line of `vocab_file`. They
  follow `num_reserved_ids` classes of weight zero. Of all those, every `num_shards`-th is kept,
  starting at `shard`.
  """
  draw = true_classes, num_true, num_sampled, unique, range_max
  weights = vocab_file, distortion, num_reserved_ids, num_shards, shard, list(unigrams)
  seed, seed2 = random_seed.get_seed(seed)
  return gen_candidate_sampling_ops.fixed_unigram_candidate_sampler(
    *draw + weights, seed, seed2, name=name
  )


@tf_export("random.all_candidate_sampler", "nn.all_candidate_sampler")
def all_candidate_sampler(
  true_classes: TensorLike,
  num_true: int,
  num_sampled: int,
  unique: bool,
  seed: int | None = None,
  name: str | None = None,
) -> Candidates:
  """Yields each class below `num_sampled` once, which makes a sampled loss exact."""
  seed, seed2 = random_seed.get_seed(seed)
  return gen_candidate_sampling_ops.all_candidate_sampler(
    true_classes, num_true, num_sampled, unique, seed, seed2, name=name
  )


@tf_export("nn.compute_accidental_hits")
def compute_accidental_hits(
  true_classes: TensorLike,
  sampled_candidates: TensorLike,
  num_true: int,
  seed: int | None = None,
  name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
  """Finds the true classes that were also drawn.

  Returns:
    For each: its row, its position among the candidates, and the lowest float32.
  """
  seed, seed2 = random_seed.get_seed(seed)
  return gen_candidate_sampling_ops.compute_accidental_hits(
    true_classes, sampled_candidates, num_true, seed, seed2, name=name
  )
