"""Rows for dilation, fractional pooling, fake quantisation and other rarely used ops."""

import itertools

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.errors import InvalidArgumentError
from tensorflow.python.kernel_tests import window_references
from tensorflow.python.kernel_tests.op_case import (
  WIDE_FLOAT_TYPES,
  Args,
  Bad,
  OpCase,
  Random,
  TestedIn,
  Typed,
)
from tensorflow.python.kernel_tests.window_cases import distinct

POOLED_TYPES = (*WIDE_FLOAT_TYPES, dtypes.int32, dtypes.int64)
IMAGES = Typed(distinct([2, 5, 6, 3]))


def dilation(x, kernel, strides, rates, padding):
  reach = [(kernel.shape[i] - 1) * rates[i + 1] + 1 for i in (0, 1)]
  if padding == "SAME":
    pads = [max(r - 1 - (n - 1) % s, 0) for n, s, r in zip(x.shape[1:], strides[1:], reach)]
    pads = [(0, 0), *[(pad // 2, pad - pad // 2) for pad in pads], (0, 0)]
    x = np.pad(x.astype(float), pads, constant_values=-np.inf)
  windows = np.lib.stride_tricks.sliding_window_view(x, reach, (1, 2))
  taps = windows[:, :: strides[1], :: strides[2], :, :: rates[1], :: rates[2]]
  return np.max(taps + np.moveaxis(kernel, 2, 0), (4, 5))


def fractional(reduce):
  """For ratios that divide the sizes, which leaves nothing to chance."""

  def reference(x, pooling_ratio, overlapping=False):
    edges = [np.arange(0, x.shape[i] + 1, int(pooling_ratio[i])) for i in (1, 2)]
    rows, columns = ([slice(a, b + overlapping) for a, b in itertools.pairwise(e)] for e in edges)
    cells = [[reduce(x[:, row, column], (1, 2)) for column in columns] for row in rows]
    return np.moveaxis(np.array(cells), 2, 0), *edges

  return reference


def fake_quant(x, min=-6.0, max=6.0, num_bits=8, narrow_range=False):
  step = (max - min) / (2**num_bits - 1 - narrow_range)
  lowest = np.clip(np.ceil(min / step - 0.5), narrow_range + 1 - 2**num_bits, 0) * step
  return np.round(np.clip(x, lowest, lowest + max - min) / step) * step


def fake_quant_gradient(gradients, x, min, max, num_bits):
  """For limits that need no shifting."""
  axes = tuple(range(x.ndim - np.ndim(min)))
  clipped = [np.sum(gradients * beyond, axes) for beyond in (x < min, x > max)]
  return gradients * (x >= min) * (x <= max), *clipped


def nth_element(x, n, reverse=False):
  return np.sort(x)[..., -1 - n if reverse else n]


def sparse_mat_mul(a, b, transpose_b=False):
  return a @ (b.T if transpose_b else b)


def max_pool_v2(x, ksize, strides, **attrs):
  return window_references.max_pool(x, ksize=list(ksize), strides=list(strides), **attrs)


UNIT = [1, 1, 1, 1]
CELLS = [
  Args(IMAGES, pooling_ratio=[1.0, 5.0, 2.0, 1.0], overlapping=overlapping)
  for overlapping in (False, True)
]
VALUES = Random([4, 2], -3, 3)

CASES = [
  OpCase(
    "Dilation2D",
    dilation,
    [
      Args(IMAGES, Random([2, 3, 3]), strides=[1, 2, 1, 1], rates=[1, 1, 2, 1], padding=padding)
      for padding in ("SAME", "VALID")
    ],
    POOLED_TYPES,
    ["input", "filter"],
    rejects=[
      Bad(
        Args(IMAGES, Random([2, 2, 1]), strides=UNIT, rates=UNIT, padding="SAME"),
        ValueError,
        "filter has shape",
      )
    ],
  ),
  OpCase(
    "FractionalMaxPool",
    fractional(np.max),
    CELLS,
    POOLED_TYPES,
    ["value"],
    rejects=[
      Bad(Args(IMAGES, pooling_ratio=[1.0, 6.0, 1.0, 1.0]), ValueError, "larger than the size 5"),
      Bad(Args(IMAGES, pooling_ratio=[1.0, 0.5, 1.0, 1.0]), ValueError, "at least 1"),
    ],
  ),
  OpCase("FractionalAvgPool", fractional(np.mean), CELLS, WIDE_FLOAT_TYPES, ["value"]),
  OpCase(
    "FractionalAvgPoolGrad",
    lambda shape, grad, rows, columns: np.broadcast_to(grad / 6, shape),
    [Args([1, 2, 3, 1], Random([1, 1, 1, 1]), [0, 2], [0, 3])],
    rejects=[
      Bad(Args([1, 2, 3, 1], Random(UNIT), [0, 3], [0, 3]), InvalidArgumentError, "within [0, 2]")
    ],
  ),
  OpCase(
    "MaxPoolV2",
    max_pool_v2,
    [
      Args(IMAGES, [1, 3, 2, 1], [1, 2, 2, 1], padding="SAME"),
      Args(IMAGES, [1, 1, 2, 2], [1, 1, 2, 1], padding="VALID", data_format="NCHW"),
    ],
    POOLED_TYPES,
    ["input"],
    second_order=True,
    rejects=[Bad(Args(IMAGES, [1, 0, 1, 1], UNIT, padding="SAME"), ValueError, "must be > 0")],
  ),
  OpCase(
    "MaxPool",
    lambda x, **_: x.max(2, keepdims=True),
    [Args(Typed([[[[2**60], [2**60 + 1]]]]), ksize=[1, 1, 2, 1], strides=UNIT, padding="VALID")],
    [dtypes.int64],
  ),
  TestedIn(  # Through the gradients of the rows above.
    "tensorflow/python/kernel_tests/op_table_test.py::test_gradients",
    *["Dilation2DBackpropFilter", "Dilation2DBackpropInput", "FractionalMaxPoolGrad"],
    *["MaxPoolGradGradV2", "MaxPoolGradV2"],
  ),
  OpCase(
    "NthElement",
    nth_element,
    [Args(Random([2, 3, 9]), 4), Args(Random([5]), 0, reverse=True), Args(Random([0, 2]), 1)],
    (*POOLED_TYPES, dtypes.float16, dtypes.uint8),
    ["input"],
    rejects=[Bad(Args(Random([3]), 3), ValueError, "last dimension > n = 3")],
  ),
  OpCase(
    "SparseMatMul",
    sparse_mat_mul,
    [Args(Random([2, 3]), Random([3, 4])), Args(Random([2, 3]), Random([4, 3]), transpose_b=True)],
    (dtypes.float32, dtypes.bfloat16),
    ["a", "b"],
  ),
  OpCase(
    "FakeQuantWithMinMaxArgs",
    fake_quant,
    [Args(VALUES), Args(VALUES, min=0.5, max=2.0, num_bits=3, narrow_range=True)],
    rejects=[
      Bad(Args(VALUES, num_bits=1), ValueError, "between 2 and 16"),
      Bad(Args(VALUES, min=7.0), InvalidArgumentError, "smaller than max"),
    ],
  ),
  OpCase("FakeQuantWithMinMaxVars", fake_quant, [Args(VALUES, -1.1, 2.0, num_bits=4)]),
  OpCase(
    "FakeQuantWithMinMaxVarsPerChannel",
    fake_quant,
    [Args(VALUES, [-1.1, -3.0], [2.0, -1.0])],
    rejects=[Bad(Args(VALUES, [0.0], [1.0]), ValueError, "must be equal")],
  ),
  OpCase(
    "FakeQuantWithMinMaxArgsGradient",
    lambda *inputs, **attrs: fake_quant_gradient(*inputs, **attrs)[0],
    [Args(VALUES, VALUES, min=-1.0, max=2.0, num_bits=2)],
  ),
  OpCase(
    "FakeQuantWithMinMaxVarsGradient",
    fake_quant_gradient,
    [Args(VALUES, VALUES, -1.0, 2.0, num_bits=2)],
  ),
  OpCase(
    "FakeQuantWithMinMaxVarsPerChannelGradient",
    fake_quant_gradient,
    [Args(VALUES, VALUES, [-1.0, 0.0], [2.0, 1.5], num_bits=2)],
  ),
  TestedIn(
    "tensorflow/python/ops/random_ops_test.py::test_parameterized_truncated_normal",
    "ParameterizedTruncatedNormal",
  ),
]
