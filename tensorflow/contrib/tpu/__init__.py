"""What programs for TPUs need in order to run with `use_tpu=False`."""

from tensorflow.python.tpu.single_shard import (
  CrossShardOptimizer,
  bfloat16_scope,
  cross_replica_sum,
)
from tensorflow.python.tpu.tpu_config import InputPipelineConfig, RunConfig, TPUConfig
from tensorflow.python.tpu.tpu_estimator import TPUEstimator, TPUEstimatorSpec

__all__ = [
  "CrossShardOptimizer",
  "InputPipelineConfig",
  "RunConfig",
  "TPUConfig",
  "TPUEstimator",
  "TPUEstimatorSpec",
  "bfloat16_scope",
  "cross_replica_sum",
]
