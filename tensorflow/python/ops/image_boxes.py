"""Bounding boxes, which are rows of [y_min, x_min, y_max, x_max]."""

import collections
import math
from collections.abc import Sequence
from typing import Any

from tensorflow.python.framework import dtypes, ops, random_seed
from tensorflow.python.framework.ops import Tensor, TensorLike
from tensorflow.python.ops import array_ops, functional_ops, gen_image_ops, math_ops, sort_ops
from tensorflow.python.util.tf_export import tf_export

Detections = collections.namedtuple(
  "Detections", "nmsed_boxes nmsed_scores nmsed_classes valid_detections"
)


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


@tf_export("image.combined_non_max_suppression")
def combined_non_max_suppression(
  boxes: TensorLike,
  scores: TensorLike,
  max_output_size_per_class: TensorLike,
  max_total_size: TensorLike,
  iou_threshold: TensorLike = 0.5,
  score_threshold: TensorLike = -math.inf,
  pad_per_class: bool = False,
  clip_boxes: bool = True,
  name: str | None = None,
) -> Detections:
  """Suppresses within each class, and keeps each image's best detections, padded with zeros.

  Args:
    boxes: Of shape [batch, boxes, classes or 1, 4].
    scores: Of shape [batch, boxes, classes].
    max_output_size_per_class: The most detections of one class in an image.
    max_total_size: The most detections in an image.
    iou_threshold: As in `non_max_suppression`.
    score_threshold: As in `non_max_suppression`.
    pad_per_class: Whether to pad no further than all classes together could fill.
    clip_boxes: Whether to clip the results to [0, 1].
    name: The operation's name.
  """
  with ops.name_scope(name, "combined_non_max_suppression", [boxes, scores]):
    boxes, scores = (ops.convert_to_tensor(x, dtypes.float32) for x in (boxes, scores))
    batch, count, classes = array_ops.unstack(array_ops.shape(scores), 3)
    per_class, total = max_output_size_per_class, max_total_size
    total = math_ops.minimum(total, per_class * classes) if pad_per_class else total
    # One list of boxes for each image and class.
    boxes = array_ops.broadcast_to(boxes, [batch, count, classes, 4])
    boxes = array_ops.reshape(array_ops.transpose(boxes, [0, 2, 1, 3]), [batch * classes, count, 4])
    scores = array_ops.reshape(array_ops.transpose(scores, [0, 2, 1]), [batch * classes, count])

    def detect(lists: tuple[Tensor, Tensor]) -> Tensor:
      """Returns rows of a box, its score and a one."""
      kept = non_max_suppression(*lists, per_class, iou_threshold, score_threshold)
      column = lists[1][:, None]
      rows = array_ops.gather(
        array_ops.concat([lists[0], column, array_ops.ones_like(column)], 1), kept
      )
      return array_ops.pad(rows, [[0, per_class - array_ops.size(kept)], [0, 0]])

    found = functional_ops.map_fn(detect, (boxes, scores), dtypes.float32, back_prop=False)
    found = array_ops.reshape(found, [batch, classes * per_class, 6])
    found = array_ops.pad(found, [[0, 0], [0, total], [0, 0]])
    best = sort_ops.top_k(array_ops.where_v2(found[..., 5] > 0, found[..., 4], -math.inf), total)[1]
    found = array_ops.batch_gather(found, best)
    found.set_shape([None, None, 6])
    boxes, scores, valid = found[..., :4], found[..., 4], found[..., 5]
    return Detections(
      math_ops.minimum(math_ops.maximum(boxes, 0), 1) if clip_boxes else boxes,
      scores,
      math_ops.cast(best // per_class, dtypes.float32) * valid,
      math_ops.count_nonzero(valid, 1, dtype=dtypes.int32),
    )
