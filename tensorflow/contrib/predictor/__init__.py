"""Models as Python functions from named arrays to named arrays."""

from tensorflow.contrib.predictor.predictor_factories import from_estimator, from_saved_model

__all__ = ["from_estimator", "from_saved_model"]
