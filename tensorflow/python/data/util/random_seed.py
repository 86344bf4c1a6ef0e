"""Seeds for datasets, which take them as tensors."""

from typing import Any

from tensorflow.python.framework import dtypes, ops, random_seed


def get_seed(seed: Any) -> tuple[ops.Tensor, ops.Tensor]:
  """Returns the inputs `seed` and `seed2`, which are both zero if nothing is seeded."""
  if isinstance(seed, ops.Tensor):
    # Since the first is not zero, no value of the second reads as "unseeded".
    first, second = random_seed.get_seed(1)[0] or random_seed.DEFAULT_GRAPH_SEED, seed
  else:
    first, second = (value or 0 for value in random_seed.get_seed(seed))  # type: ignore[assignment]
  return (
    ops.convert_to_tensor(first, dtypes.int64, "seed"),
    ops.convert_to_tensor(second, dtypes.int64, "seed2"),
  )
