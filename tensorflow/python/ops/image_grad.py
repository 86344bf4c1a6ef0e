"""Gradients of the ops that resample images. Each is linear, so its gradient's is the op again."""

from collections.abc import Callable
from typing import Any

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import array_ops, gen_image_ops, image_shapes

_COUNTERPARTS: dict[str, Callable[..., Tensor]] = {
  "ResizeBilinear": gen_image_ops.resize_bilinear_grad,
  "ResizeBilinearGrad": gen_image_ops.resize_bilinear,
  "ResizeBicubic": gen_image_ops.resize_bicubic_grad,
  "ResizeBicubicGrad": gen_image_ops.resize_bicubic,
  "ResizeNearestNeighbor": gen_image_ops.resize_nearest_neighbor_grad,
  "ResizeNearestNeighborGrad": gen_image_ops.resize_nearest_neighbor,
}


def _counterpart(op: Operation, *inputs: Any) -> Tensor:
  sampling = op.get_attr("align_corners"), op.get_attr("half_pixel_centers")
  return _COUNTERPARTS[op.type](*inputs, *sampling)


@ops.RegisterGradient("ResizeBilinear")
@ops.RegisterGradient("ResizeBicubic")
def _interpolation_grad(op: Operation, grad: Tensor) -> list[Tensor | None]:
  images = op.inputs[0]
  return [_counterpart(op, grad, images) if images.dtype.is_floating else None, None]


@ops.RegisterGradient("ResizeBilinearGrad")
@ops.RegisterGradient("ResizeBicubicGrad")
@ops.RegisterGradient("ResizeNearestNeighbor")
@ops.RegisterGradient("ResizeNearestNeighborGrad")
def _resize_back(op: Operation, grad: Tensor) -> list[Tensor | None]:
  images = op.inputs[0]
  size = image_shapes.height_and_width(images) if images.shape else array_ops.shape(images)[1:3]
  return [_counterpart(op, grad, size), None]


@ops.RegisterGradient("CropAndResize")
def _crop_and_resize_grad(op: Operation, grad: Tensor) -> list[Tensor | None]:
  """The boxes get the slope of linear interpolation by either method: the nearest has none."""
  image, boxes, box_ind, _ = op.inputs
  image_grad = None
  if image.dtype.is_floating:
    image_grad = gen_image_ops.crop_and_resize_grad_image(
      grad, boxes, box_ind, array_ops.shape(image), op.get_attr("T"), op.get_attr("method")
    )
  boxes_grad = gen_image_ops.crop_and_resize_grad_boxes(grad, image, boxes, box_ind)
  return [image_grad, boxes_grad, None, None]


ops.NotDifferentiable("RGBToHSV")
ops.NotDifferentiable("HSVToRGB")
ops.NotDifferentiable("DrawBoundingBoxes")
ops.NotDifferentiable("DrawBoundingBoxesV2")
ops.NotDifferentiable("SampleDistortedBoundingBox")
ops.NotDifferentiable("SampleDistortedBoundingBoxV2")
