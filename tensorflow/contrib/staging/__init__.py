"""Staging areas."""

from tensorflow.python.ops.staging import MapStagingArea, StagingArea

__all__ = ["MapStagingArea", "StagingArea"]
