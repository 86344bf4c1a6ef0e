"""Rows for convolutions and poolings. Each geometry runs in both layouts, and in each direction."""

import functools

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.kernel_tests import window_references as reference
from tensorflow.python.kernel_tests.op_case import FLOAT_TYPES, Args, Bad, OpCase, Random, Typed

ONES = [1, 1, 1, 1]
UNIT = {"strides": ONES, "padding": "VALID"}


def layouts(shape, pads=None, **per_axis):
  """Yields the input's shape and the attributes, with channels last and then first."""
  letters = "DHW"[5 - len(shape) :]
  for order, data_format in [
    (range(len(shape)), f"N{letters}C"),
    ([0, -1, *range(1, len(shape) - 1)], f"NC{letters}"),
  ]:
    attrs = {name: [[1, *v, 1][i] for i in order] for name, v in per_axis.items() if v}
    if pads:
      attrs["explicit_paddings"] = [pad for i in order for pad in [(0, 0), *pads, (0, 0)][i]]
    yield [shape[i] for i in order], {"data_format": data_format, **attrs}


def convolution_cases(names, geometries, depthwise=False):
  """A geometry is an input shape, a filter shape, strides, padding and perhaps dilations."""
  forward, to_input, to_filter = [], [], []
  for image_shape, w, strides, padding, *rates in geometries:
    pads, padding = (None, padding) if isinstance(padding, str) else (padding, "EXPLICIT")
    for x, attrs in layouts(image_shape, pads, strides=strides, dilations=rates and rates[0]):
      attrs["padding"] = padding
      y = reference.convolve(np.zeros(x), np.zeros(w), depthwise, **attrs).shape
      forward.append(Args(Random(x), Random(w), **attrs))
      to_input.append(Args(x, Random(w), Random(y), **attrs))
      to_filter.append(Args(Random(x), w, Random(y), **attrs))
  directions = [
    (reference.convolve, forward, ["input", "filter"]),
    (reference.backprop_input, to_input, ["filter", "out_backprop"]),
    (reference.backprop_filter, to_filter, ["input", "out_backprop"]),
  ]
  return [
    OpCase(
      name,
      functools.partial(function, depthwise=depthwise),
      samples,
      FLOAT_TYPES,
      check_gradient=inputs,
      tolerance=5,
    )
    for name, (function, samples, inputs) in zip(names, directions)
  ]


def distinct(shape):
  """Values far enough apart that finite differences do not change a maximum."""
  return np.random.default_rng(0).permutation(np.prod(shape)).reshape(shape) / 16 - 20


def pooling_cases(suffix, geometries, max_types):
  """A geometry is an input shape, a window, strides and padding."""
  avg, avg_grad, top, top_grad, top_grad_grad = [], [], [], [], []
  for image_shape, ksize, strides, padding in geometries:
    for x, attrs in layouts(image_shape, ksize=ksize, strides=strides):
      attrs["padding"] = padding
      tied = np.round(distinct(x)) % 4 - 5
      pooled = reference.max_pool(tied, **attrs)
      avg.append(Args(Random(x), **attrs))
      avg_grad.append(Args(x, Random(pooled.shape), **attrs))
      top.append(Args(Typed(distinct(x)), **attrs))
      top_grad.append(Args(Typed(tied), Typed(pooled), Random(pooled.shape), **attrs))
      top_grad_grad.append(Args(Typed(tied), Typed(pooled), Random(x), **attrs))
  value = "input" if suffix else "value"
  return [
    OpCase(f"AvgPool{suffix}", reference.avg_pool, avg, FLOAT_TYPES, [value]),
    OpCase(f"AvgPool{suffix}Grad", reference.avg_pool_grad, avg_grad, FLOAT_TYPES, ["grad"]),
    OpCase(f"MaxPool{suffix}", reference.max_pool, top, max_types, ["input"]),
    OpCase(f"MaxPool{suffix}Grad", reference.max_pool_grad, top_grad, max_types, ["grad"]),
    OpCase(
      f"MaxPool{suffix}GradGrad", reference.max_pool_grad_grad, top_grad_grad, max_types, ["grad"]
    ),
  ]


def refusing(op, function, sample, *rejects):
  """A row whose point is its rejections: (Args, text) pairs."""
  return OpCase(op, function, [sample], rejects=[Bad(a, ValueError, text) for a, text in rejects])


IMAGES = Random([1, 4, 4, 4])
FILTER = Random([2, 2, 4, 3])
POOL = {"ksize": [1, 2, 2, 1], **UNIT}

CASES = [
  *convolution_cases(
    ["Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"],
    [
      ([2, 7, 8, 3], [3, 2, 3, 4], [1, 1], "SAME"),
      ([2, 9, 9, 1], [5, 5, 1, 32], [1, 1], "SAME"),
      ([2, 6, 5, 32], [3, 3, 32, 16], [1, 1], "SAME"),
      ([1, 5, 6, 19], [3, 3, 19, 21], [2, 3], "VALID"),
      ([2, 7, 8, 2], [2, 1, 2, 3], [3, 4], "SAME"),  # Strides that skip some of the input.
      ([3, 4, 5, 16], [1, 1, 16, 9], [1, 1], "VALID"),
      ([2, 3, 4, 2], [3, 4, 2, 5], [1, 1], "VALID"),
      ([1, 2, 3, 2], [5, 7, 2, 2], [1, 2], "SAME"),
      ([1, 7, 8, 2], [3, 2, 2, 3], [1, 1], "SAME", [2, 3]),
      ([1, 9, 8, 2], [2, 3, 2, 3], [2, 1], "VALID", [3, 2]),
      ([2, 4, 5, 2], [2, 2, 2, 3], [2, 1], [(3, 0), (1, 4)]),  # Windows of nothing but padding.
      ([2, 5, 5, 6], [3, 2, 2, 9], [1, 2], "SAME"),  # Three groups.
      ([0, 4, 4, 2], [2, 2, 2, 3], [1, 1], "SAME"),
    ],
  ),
  *convolution_cases(
    [f"DepthwiseConv2dNative{suffix}" for suffix in ("", "BackpropInput", "BackpropFilter")],
    [
      ([2, 7, 8, 3], [3, 2, 3, 2], [2, 2], "SAME"),
      ([1, 5, 5, 20], [3, 3, 20, 1], [1, 1], "SAME"),
      ([1, 7, 8, 2], [2, 3, 2, 3], [1, 1], "VALID", [3, 2]),
      ([0, 4, 4, 2], [2, 2, 2, 1], [1, 1], "VALID"),
    ],
    depthwise=True,
  ),
  *convolution_cases(
    ["Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2"],
    [
      ([2, 4, 5, 6, 2], [2, 3, 2, 2, 3], [2, 1, 2], "SAME"),
      ([1, 5, 3, 4, 9], [2, 1, 2, 9, 17], [1, 1, 1], "VALID", [3, 1, 2]),
      ([0, 2, 2, 2, 1], [1, 1, 1, 1, 2], [1, 1, 1], "SAME"),
    ],
  ),
  *pooling_cases(
    "",
    [
      ([2, 6, 4, 19], [2, 2], [2, 2], "VALID"),
      ([2, 5, 6, 3], [3, 3], [2, 2], "SAME"),
      ([1, 7, 8, 8], [2, 3], [3, 1], "VALID"),
      ([1, 3, 2, 1], [5, 6], [1, 1], "SAME"),
      ([2, 4, 3, 5], [4, 3], [1, 1], "VALID"),
      ([0, 4, 4, 2], [2, 2], [2, 2], "SAME"),
    ],
    FLOAT_TYPES,
  ),
  *pooling_cases(
    "3D",
    [
      ([2, 3, 4, 5, 2], [2, 2, 3], [1, 2, 2], "SAME"),
      ([1, 4, 3, 4, 9], [2, 1, 2], [2, 1, 3], "VALID"),
    ],
    [dtypes.float32, dtypes.float16],
  ),
  OpCase(
    "MaxPoolWithArgmax",
    reference.max_pool_with_argmax,
    [
      Args(Typed(distinct([2, 5, 6, 3])), ksize=[1, 3, 3, 1], strides=[1, 2, 2, 1], padding="SAME"),
      Args(
        Typed(distinct([2, 3, 3, 2])), include_batch_in_index=True, Targmax=dtypes.int32, **POOL
      ),
      Args(Random([0, 3, 3, 2]), **POOL),
    ],
    FLOAT_TYPES,
    ["input"],
  ),
  refusing(
    "Conv2D",
    reference.convolve,
    Args(IMAGES, FILTER, **UNIT),
    (Args(Random([4, 4, 4]), FILTER, **UNIT), "must be rank 4"),
    (Args(IMAGES, Random([2, 2, 3, 3]), **UNIT), "not a multiple of input depth"),
    (Args(IMAGES, Random([2, 2, 2, 3]), **UNIT), "not a multiple of the number of groups"),
    (Args(IMAGES, Random([5, 2, 4, 3]), **UNIT), "subtracting 5 from 4"),
    (Args(IMAGES, Random([0, 2, 4, 3]), **UNIT), "must not be empty"),
    (Args(IMAGES, FILTER, strides=[1, 1], padding="SAME"), "contain 4 values"),
    (Args(IMAGES, FILTER, strides=[1, 0, 1, 1], padding="SAME"), "must be > 0"),
    (Args(IMAGES, FILTER, strides=[2, 1, 1, 1], padding="SAME"), "batch and depth"),
    (Args(IMAGES, FILTER, strides=ONES, padding="EXPLICIT"), "must contain 8 values"),
  ),
  refusing(
    "Conv2DBackpropInput",
    reference.backprop_input,
    Args([1, 4, 4, 4], FILTER, Random([1, 3, 3, 3]), **UNIT),
    (Args([1, 4, 4, 4], FILTER, Random([1, 3, 4, 3]), **UNIT), "out_backprop has shape"),
    (Args([4, 4, 4], FILTER, Random([1, 3, 3, 3]), **UNIT), "must be rank 4"),
  ),
  refusing(
    "DepthwiseConv2dNative",
    functools.partial(reference.convolve, depthwise=True),
    Args(IMAGES, FILTER, **UNIT),
    (Args(IMAGES, Random([2, 2, 2, 1]), **UNIT), "same depth"),
  ),
  refusing(
    "MaxPoolGrad",
    reference.max_pool_grad,
    Args(Typed(np.ones([1, 2, 2, 1])), Typed([[[[1]]]]), Random(ONES), **POOL),
    (Args(IMAGES, Random([1, 3, 3, 4]), IMAGES, **POOL), "grad has shape"),
    (Args(IMAGES, IMAGES, IMAGES, ksize=[1, 1, 1, 2], **UNIT), "batch and depth"),
  ),
]
