"""Rows of the op table for beam search."""

from typing import Any

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.errors import InvalidArgumentError
from tensorflow.python.kernel_tests.op_case import Args, Bad, Empty, OpCase, Random


def gather_tree(tokens: Any, parents: Any, lengths: Any, end_token: Any) -> np.ndarray:
  """Grows the beams forward, as the search did."""
  result = np.full_like(tokens, end_token)
  for row, length in enumerate(lengths):
    beams: list[list[int]] = [[]] * tokens.shape[2]
    for chosen, sources in zip(tokens[: max(length, 0), row], parents[:, row]):
      beams = [[*beams[source], token] for token, source in zip(chosen, sources)]
    for index, beam in enumerate(beams):
      size = [*beam, end_token].index(end_token)
      result[:size, row, index] = beam[:size]
  return result


_IDS = Random([2, 1, 3], 0, 3)

CASES = [
  OpCase(
    "GatherTree",
    gather_tree,
    [
      Args(Random([6, 4, 3], 0, 9), Random([6, 4, 3], 0, 3), [6, 9, 3, -1], 2),
      Args(Empty(shape=[0, 1, 2]), Empty(shape=[0, 1, 2]), [1], 2),
    ],
    dtypes=[dtypes.int32],
    rejects=[
      Bad(Args(_IDS, Random([2, 1, 3], 3, 4), [2], 0), InvalidArgumentError, "parent id 3"),
      Bad(Args(_IDS, Random([2, 1, 2], 0, 2), [2], 0), ValueError, "parent_ids"),
      Bad(Args(_IDS, _IDS, [2, 2], 0), ValueError, "max_sequence_lengths"),
    ],
  ),
]
