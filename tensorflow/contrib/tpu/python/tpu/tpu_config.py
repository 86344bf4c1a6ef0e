"""A TPUEstimator's settings, under a path that programs import."""

from tensorflow.python.tpu.tpu_config import InputPipelineConfig, RunConfig, TPUConfig

__all__ = ["InputPipelineConfig", "RunConfig", "TPUConfig"]
