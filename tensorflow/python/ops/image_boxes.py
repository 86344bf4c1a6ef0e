"""Bounding boxes, which are rows of [y_min, x_min, y_max, x_max]."""

import math
from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import random_seed
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import gen_image_ops
from tensorflow.python.util.tf_export import tf_export


@tf_export("image.draw_bounding_boxes")
def draw_bounding_boxes(
  images: TensorLike, boxes: TensorLike, name: str | None = None, colors: TensorLike | None = None
) -> Tensor:
  """Outlines `boxes[i]`, in fractions of the size, in `images[i]`, cycling through `colors`."""
  if colors is None:
    return gen_image_ops.draw_bounding_boxes(images, boxes, name)
  return gen_image_ops.draw_bounding_boxes_v2(images, boxes, colors, name)


@tf_export("image.sample_distorted_bounding_box")
def sample_distorted_bounding_box(
  image_size: TensorLike,
  bounding_boxes: TensorLike,
  seed: int | None = None,
  seed2: int | None = None,
  min_object_covered: TensorLike = 0.1,
  aspect_ratio_range: Sequence[float] | None = None,
  area_range: Sequence[float] | None = None,
  max_attempts: int | None = None,
  use_image_if_no_bounding_boxes: bool | None = None,
  name: str | None = None,
) -> Any:
  """Picks a random crop: `begin` and `size` for `tf.slice`, and `bboxes` for drawing it.

  Args:
    image_size: [height, width, channels].
    bounding_boxes: The objects, of shape [batch, boxes, 4], in fractions of the size.
    seed: With `seed2`, picks the stream. If neither is given, the graph's seed does.
    seed2: See `seed`.
    min_object_covered: The share of at least one object that the crop must hold.
    aspect_ratio_range: Bounds on its width over its height; by default [0.75, 1.33].
    area_range: Bounds on its share of the image; by default [0.05, 1].
    max_attempts: After this many failures, by default 100, the crop is the whole image.
    use_image_if_no_bounding_boxes: Whether no objects means the whole image, and not an error.
    name: The operation's name.
  """
  if not seed and not seed2:
    seed, seed2 = random_seed.get_seed(None)
  return gen_image_ops.sample_distorted_bounding_box_v2(
    image_size,
    bounding_boxes,
    min_object_covered,
    seed,
    seed2,
    aspect_ratio_range,
    area_range,
    max_attempts,
    use_image_if_no_bounding_boxes,
    name,
  )


@tf_export("image.non_max_suppression")
def non_max_suppression(
  boxes: TensorLike,
  scores: TensorLike,
  max_output_size: TensorLike,
  iou_threshold: TensorLike = 0.5,
  score_threshold: TensorLike = -math.inf,
  name: str | None = None,
) -> Tensor:
  """Returns the numbers of the boxes that score above `score_threshold`, the best first.

  A box is skipped if its intersection over union with an earlier pick exceeds `iou_threshold`.
  """
  return gen_image_ops.non_max_suppression_v3(
    boxes, scores, max_output_size, iou_threshold, score_threshold, name
  )


@tf_export("image.non_max_suppression_padded")
def non_max_suppression_padded(
  boxes: TensorLike,
  scores: TensorLike,
  max_output_size: TensorLike,
  iou_threshold: TensorLike = 0.5,
  score_threshold: TensorLike = -math.inf,
  pad_to_max_output_size: bool = False,
  name: str | None = None,
) -> Any:
  """Returns the picks of `non_max_suppression`, padded with zeros if asked, and their count."""
  return gen_image_ops.non_max_suppression_v4(
    boxes, scores, max_output_size, iou_threshold, score_threshold, pad_to_max_output_size, name
  )


@tf_export("image.non_max_suppression_overlaps")
def non_max_suppression_overlaps(
  overlaps: TensorLike,
  scores: TensorLike,
  max_output_size: TensorLike,
  overlap_threshold: TensorLike = 0.5,
  score_threshold: TensorLike = -math.inf,
  name: str | None = None,
) -> Tensor:
  """Like `non_max_suppression`, given a square matrix of how much each pair of boxes overlaps."""
  return gen_image_ops.non_max_suppression_with_overlaps(
    overlaps, scores, max_output_size, overlap_threshold, score_threshold, name
  )
