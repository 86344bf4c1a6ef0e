"""The older way to set `Options.experimental_threading.private_threadpool_size`."""

from tensorflow.python.data.ops.dataset_ops import Dataset
from tensorflow.python.ops import gen_dataset_ops


class PrivateThreadPool:
  """A limit on the threads of each parallel map. Kernels still share the session's pool."""

  def __init__(
    self, num_threads: int, display_name: str | None = None, max_intra_op_parallelism: int = 1
  ) -> None:
    self._num_threads = num_threads


def override_threadpool(dataset: Dataset, thread_pool: PrivateThreadPool) -> Dataset:
  op = gen_dataset_ops.experimental_private_thread_pool_dataset
  return dataset._then(op, thread_pool._num_threads)
