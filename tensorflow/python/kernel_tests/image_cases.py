"""Rows for resizing, colors and boxes."""

import colorsys
import functools

import numpy as np

from tensorflow.python.framework.dtypes import float16, float32, float64, int32, uint8
from tensorflow.python.framework.errors import InvalidArgumentError, OutOfRangeError
from tensorflow.python.kernel_tests.op_case import (
  FLOAT_TYPES,
  Args,
  Bad,
  Empty,
  OpCase,
  Random,
  TestedIn,
  Typed,
)

PIXEL_TYPES = (float32, float16, uint8, int32)


def weights(method, size, new_size, align_corners=False, half_pixel_centers=False):
  """Returns the [new_size, size] matrix that resizes an axis."""
  scale = (size - 1) / (new_size - 1) if align_corners and new_size > 1 else size / new_size
  center = 0.5 * half_pixel_centers
  at = (np.arange(new_size)[:, None] + center) * scale - center
  pixels = np.arange(-3, 2 * size + 3)
  d = abs(pixels - at)
  if method == "NearestNeighbor":
    matrix = pixels == np.floor(at + 0.5 * (align_corners or half_pixel_centers))
  elif method == "Bilinear":
    matrix = np.maximum(1 - d, 0)
  elif method == "Area":
    matrix = np.maximum(np.minimum(pixels + 1, at + scale) - np.maximum(pixels, at), 0)
  else:
    a, d = -0.5 if half_pixel_centers else -0.75, np.round(d * 1024) / 1024
    outer = a * (d**3 - 5 * d**2 + 8 * d - 4) * (d < 2)
    matrix = np.where(d <= 1, (a + 2) * d**3 - (a + 3) * d**2 + 1, outer)
    if half_pixel_centers:
      matrix *= (pixels >= 0) & (pixels < size)
  return matrix / matrix.sum(1, keepdims=True) @ np.eye(size)[np.clip(pixels, 0, size - 1)]


def resize(method, images, size, **sampling):
  rows, columns = (weights(method, *pair, **sampling) for pair in zip(images.shape[1:3], size))
  return np.einsum("yi,xj,bijc->byxc", rows, columns, images)


SAMPLINGS = [{}, {"align_corners": True}, {"half_pixel_centers": True}]
SIZES = [([2, 3, 5, 3], [8, 4]), ([1, 11, 2, 9], [2, 5]), ([1, 4, 3, 1], [1, 3])]


def resize_case(method, samplings, check_gradient=("images",)):
  image = Random([1, 2, 2, 1])
  samples = [Args(Random(shape), size, **each) for shape, size in SIZES for each in samplings]
  rejects = [
    Bad(Args(image, [0, 2]), ValueError, "output dimensions must be positive"),
    Bad(Args(image, [2, 2, 2]), ValueError, "must be rank 2"),
    Bad(Args(Random([1, 0, 2, 1]), [2, 2]), ValueError, "must be of non-zero size"),
  ]
  if samplings is SAMPLINGS:
    both = Args(image, [2, 2], align_corners=True, half_pixel_centers=True)
    rejects.append(Bad(both, ValueError, "align_corners must be False"))
  return OpCase(
    "Resize" + method,
    functools.partial(resize, method),
    [*samples, Args(Random([0, 2, 2, 3]), [3, 3])],
    dtypes=(*PIXEL_TYPES, float64) if method == "NearestNeighbor" else PIXEL_TYPES,
    check_gradient=check_gradient,
    second_order=True,
    rejects=rejects,
  )


def crop_and_resize(image, boxes, box_ind, crop_size, method="bilinear", extrapolation_value=0):
  def axis(first, last, size, count):
    at = (size - 1) * (np.linspace(first, last, count) if count > 1 else np.r_[first + last] / 2)
    points = np.floor(at + 0.5) if method == "nearest" else at
    return np.maximum(1 - abs(np.arange(size) - points[:, None]), 0), (at >= 0) & (at <= size - 1)

  crops = np.zeros((len(boxes), *crop_size, image.shape[3]))
  for crop, (y1, x1, y2, x2), index in zip(crops, boxes, box_ind):
    rows, rows_inside = axis(y1, y2, image.shape[1], crop_size[0])
    columns, columns_inside = axis(x1, x2, image.shape[2], crop_size[1])
    crop[:] = np.einsum("yi,xj,ijc->yxc", rows, columns, image[index])
    crop[~np.outer(rows_inside, columns_inside)] = extrapolation_value
  return crops


PHOTOS = Random([2, 4, 5, 3])
CROPS = [[0.1, 0.2, 0.8, 0.9], [0.9, -0.2, 0.2, 1.4]]


def per_pixel(function):
  def reference(images, *args):
    pixels = [function(*pixel, *args) for pixel in images.reshape(-1, 3).astype(float)]
    return np.reshape(pixels, images.shape)

  return reference


def adjust_hue(r, g, b, delta):
  h, s, v = colorsys.rgb_to_hsv(r, g, b)
  return colorsys.hsv_to_rgb((h + delta) % 1, s, v)


def adjust_saturation(r, g, b, scale):
  h, s, v = colorsys.rgb_to_hsv(r, g, b)
  return colorsys.hsv_to_rgb(h, np.clip(s * scale, 0, 1), v)


def adjust_contrast(images, factor):
  mean = images.mean((-3, -2), keepdims=True)
  return (images - mean) * factor + mean


COLORS = [
  Random([9, 8, 3], 0, 1),
  Typed([[[0, 0, 0], [1, 1, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]]]),
  Random([0, 2, 3]),
]


def color_case(op, function, *amounts):
  extras = [[amount] for amount in amounts] or [[]]
  return OpCase(
    op,
    per_pixel(function),
    [Args(images, *extra) for images in COLORS for extra in extras],
    dtypes=FLOAT_TYPES,
    rejects=[Bad(Args(Random([1, 1, 4]), *extras[0]), ValueError, "must have 3 channels")],
  )


def draw_boxes(images, boxes, colors=((1, 1, 0), (0, 0, 1), (1, 0, 0))):
  y, x = np.indices(images.shape[1:3])
  corners = (boxes * np.tile(np.subtract(y.shape, 1), 2)).astype(int)
  for image, own in zip(images, corners):
    for i, (top, left, bottom, right) in enumerate(own):
      within = (y >= top) & (y <= bottom) & (x >= left) & (x <= right)
      on_edge = (y == top) | (y == bottom) | (x == left) | (x == right)
      image[within & on_edge] = colors[i % len(colors)]
  return images


OUTLINES = [
  [[0, 0, 1, 1], [0.4, -1, 0.7, 0.6], [0.9, 0, 0.1, 1]],
  [[2, 2, 3, 3], [0.4, 0.3, 1e9, 0.8], [0, 0, 0, 0]],
]


def pick(overlaps, scores, limit, threshold, floor=-np.inf):
  picks = []
  for i in np.argsort(-scores, kind="stable"):
    if scores[i] > floor and not (overlaps[i, picks] > threshold).any():
      picks.append(i)
  return np.array(picks[:limit], int)


def suppress(boxes, scores, limit, iou_threshold=0.5, floor=-np.inf):
  low, high = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
  sides = np.minimum(high, high[:, None]) - np.maximum(low, low[:, None])
  shared, areas = np.maximum(sides, 0).prod(-1), (high - low).prod(-1)
  return pick(shared / (areas + areas[:, None] - shared), scores, limit, iou_threshold, floor)


def suppress_padded(boxes, scores, limit, *thresholds, pad_to_max_output_size=False):
  picks = suppress(boxes, scores, limit, *thresholds)
  return np.pad(picks, (0, (limit - len(picks)) * pad_to_max_output_size)), len(picks)


SCORED = Random([30, 4]), Random([30])

CASES = [
  resize_case("Bilinear", SAMPLINGS),
  resize_case("Bicubic", SAMPLINGS),
  resize_case("NearestNeighbor", SAMPLINGS),
  resize_case("Area", SAMPLINGS[:2], check_gradient=()),
  OpCase(
    "CropAndResize",
    crop_and_resize,
    [
      Args(PHOTOS, CROPS, [1, 0], [3, 2], extrapolation_value=7),
      Args(PHOTOS, CROPS, [1, 1], [1, 4]),
      Args(PHOTOS, Empty(float32, [0, 4]), Empty(int32), [2, 2]),
    ],
    dtypes=PIXEL_TYPES,
    check_gradient=["image", "boxes"],
    rejects=[
      Bad(Args(PHOTOS, CROPS, [0, 2], [2, 2]), OutOfRangeError, "box_ind[1] = 2"),
      Bad(Args(PHOTOS, CROPS, [0], [2, 2]), ValueError, "box_ind has shape [1]"),
    ],
  ),
  OpCase(
    "CropAndResize",
    crop_and_resize,
    [Args(PHOTOS, CROPS, [1, 0], [4, 3], method="nearest")],
    check_gradient=["image"],
  ),
  TestedIn(
    "tensorflow/python/kernel_tests/op_table_test.py::test_gradients",
    "CropAndResizeGradBoxes",
    "CropAndResizeGradImage",
    "ResizeBicubicGrad",
    "ResizeBilinearGrad",
    "ResizeNearestNeighborGrad",
  ),
  color_case("RGBToHSV", colorsys.rgb_to_hsv),
  color_case("HSVToRGB", colorsys.hsv_to_rgb),
  color_case("AdjustHue", adjust_hue, 0.3, -1.1),
  color_case("AdjustSaturation", adjust_saturation, 0.5, 3.0),
  OpCase(
    "AdjustContrastv2",
    adjust_contrast,
    [Args(Random(shape), 1.5) for shape in ([2, 5, 7, 3], [2, 2, 1], [0, 2, 2, 3])],
    dtypes=FLOAT_TYPES,
    rejects=[Bad(Args(Random([2, 3]), 1.0), ValueError, "at least rank 3")],
  ),
  OpCase(
    "DrawBoundingBoxes",
    draw_boxes,
    [Args(PHOTOS, OUTLINES)],
    dtypes=(float32, float16),
    rejects=[
      Bad(Args(Random([2, 4, 4, 2]), OUTLINES), ValueError, "Channel depth"),
      Bad(Args(Random([1, 4, 4, 3]), OUTLINES), ValueError, "boxes has shape [2,3,4]"),
    ],
  ),
  OpCase(
    "DrawBoundingBoxesV2",
    draw_boxes,
    [Args(PHOTOS, OUTLINES, Random([2, 3]))],
    rejects=[Bad(Args(PHOTOS, OUTLINES, Random([2, 2])), ValueError, "3 channels")],
  ),
  OpCase(
    "NonMaxSuppression", suppress, [Args(*SCORED, 20, iou_threshold=0.1)], static_shapes=False
  ),
  OpCase(
    "NonMaxSuppressionV2",
    suppress,
    [Args(*SCORED, 4, 0.2), Args(Random([9, 4]), Typed([1] * 9), 9, 0.0)],
    dtypes=(float32, float16),
    static_shapes=False,
    rejects=[
      Bad(Args(*SCORED, 4, 1.5), InvalidArgumentError, "iou_threshold must be in [0, 1]"),
      Bad(Args(*SCORED, -1, 0.5), InvalidArgumentError, "max_output_size must be >= 0"),
      Bad(Args(Random([3, 4]), Random([2]), 1, 0.5), ValueError, "boxes has shape [3,4]"),
    ],
  ),
  OpCase(
    "NonMaxSuppressionV3",
    suppress,
    [Args(*SCORED, 30, 0.2, 0.5), Args(Random([0, 4]), Random([0]), 3, 0.5, 0.0)],
    static_shapes=False,
  ),
  OpCase(
    "NonMaxSuppressionV4",
    suppress_padded,
    [Args(*SCORED, 30, 0.2, 0.5, pad_to_max_output_size=True)],
  ),
  OpCase(
    "NonMaxSuppressionWithOverlaps",
    pick,
    [Args(Random([9, 9]), Random([9]), 5, 1.0, -1.0)],
    static_shapes=False,
    rejects=[Bad(Args(Random([2, 3]), Random([2]), 1, 0.5, 0.0), ValueError, "has shape [2,3]")],
  ),
  TestedIn(
    "tensorflow/python/ops/image_ops_test.py::test_distorted_boxes_keep_their_limits",
    "SampleDistortedBoundingBox",
    "SampleDistortedBoundingBoxV2",
  ),
]
