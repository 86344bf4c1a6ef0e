"""CrossShardOptimizer, under a path that programs import."""

from tensorflow.python.tpu.single_shard import CrossShardOptimizer

__all__ = ["CrossShardOptimizer"]
