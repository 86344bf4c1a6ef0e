"""Projective transforms of images, and the matching of boxes."""

from tensorflow.contrib.image.python.ops.image_ops import (
  angles_to_projective_transforms,
  bipartite_match,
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
  "bipartite_match",
  "compose_transforms",
  "flat_transforms_to_matrices",
  "matrices_to_flat_transforms",
  "rotate",
  "transform",
  "translate",
  "translations_to_projective_transforms",
]
