"""TPUEstimator, under a path that programs import."""

from tensorflow.python.tpu.tpu_estimator import TPUEstimator, TPUEstimatorSpec

__all__ = ["TPUEstimator", "TPUEstimatorSpec"]
