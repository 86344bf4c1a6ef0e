"""Finding a TPU's cluster, which is refused."""

from tensorflow.python.tpu.single_shard import TPUClusterResolver

__all__ = ["TPUClusterResolver"]
