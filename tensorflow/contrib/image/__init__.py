"""Projective transforms of images."""

from tensorflow.contrib.image.python.ops.image_ops import (
  angles_to_projective_transforms,
  compose_transforms,
  flat_transforms_to_matrices,
  matrices_to_flat_transforms,
  rotate,
  transform,
  translate,
  translations_to_projective_transforms,
)

__all__ = [
  "angles_to_projective_transforms",
  "compose_transforms",
  "flat_transforms_to_matrices",
  "matrices_to_flat_transforms",
  "rotate",
  "transform",
  "translate",
  "translations_to_projective_transforms",
]
