"""A dataset of random numbers."""

from typing import Any

from tensorflow.python.data.ops.dataset_ops import Dataset
from tensorflow.python.data.util import random_seed, structure
from tensorflow.python.framework import dtypes
from tensorflow.python.framework.tensor_spec import TensorSpec
from tensorflow.python.ops import gen_dataset_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("data.experimental.RandomDataset")
class RandomDataset(Dataset):
  """Has endless int64 numbers, uniform in [0, 2**32)."""

  def __init__(self, seed: Any = None) -> None:
    spec = TensorSpec([], dtypes.int64)
    op = gen_dataset_ops.experimental_random_dataset
    super().__init__(op(*random_seed.get_seed(seed), **structure.flat_attrs(spec)), spec)
