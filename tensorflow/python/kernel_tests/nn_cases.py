"""Rows for activations, biases, softmax, losses, ranking and normalization."""

import numpy as np

from tensorflow.python.framework import dtypes
from tensorflow.python.framework.errors import InvalidArgumentError
from tensorflow.python.kernel_tests.op_case import (
  FLOAT_TYPES,
  NUMBER_TYPES,
  REAL_TYPES,
  Args,
  Bad,
  Empty,
  OpCase,
  Random,
  TestedIn,
  Typed,
)

NARROW_TYPES = (dtypes.float32, dtypes.float16, dtypes.bfloat16)
SELU_SCALE, SELU_FLOOR = 1.0507009873554805, 1.7580993408473768


def activation_cases(op, function, slope, types=FLOAT_TYPES, slope_of="features", **attrs):
  shapes = [[3, 19], [], [0, 2]]
  forward = [Args(Random(shape, -8, 8), **attrs) for shape in shapes]
  backward = [Args(Random(shape), Random(shape, -1, 8), **attrs) for shape in shapes]
  mismatch = Bad(Args(Random([2]), Random([3]), **attrs), ValueError, "must be equal")
  return [
    OpCase(op, function, forward, types, ["features"], second_order=True),
    OpCase(
      f"{op}Grad",
      lambda grad, x, **attrs: grad * slope(x, **attrs),
      backward,
      types,
      ["gradients", slope_of],
      rejects=[mismatch],
    ),
  ]


def other_axes(x, data_format):
  channel_axis = 1 if data_format == "NCHW" else x.ndim - 1
  return tuple(axis for axis in range(x.ndim) if axis != channel_axis)


def bias_add(x, bias, data_format="NHWC"):
  return x + np.expand_dims(bias, other_axes(x, data_format))


def log_softmax(x):
  shifted = x.astype(float) - x.max(-1, keepdims=True, initial=-np.inf)
  return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def cross_entropy(x, labels):
  x, labels = np.broadcast_arrays(x, labels)
  return -(labels * log_softmax(x)).sum(-1), np.exp(log_softmax(x)) - labels


def sparse_cross_entropy(x, labels):
  one_hot = np.equal.outer(labels, range(x.shape[1]))
  return -log_softmax(x)[one_hot], np.exp(log_softmax(x)) - one_hot


def distributions(rows, classes):
  return Typed(np.random.default_rng(0).dirichlet(np.ones(classes), rows))


def top_k(x, k, sorted=True):
  order = np.argsort(-np.nan_to_num(x.astype(float), nan=np.inf), kind="stable")[..., :k]
  return np.take_along_axis(x, order, -1), order


def in_top_k(scores, targets, k):
  return np.array(
    [
      0 <= target < len(row) and np.isfinite(row).all() and (row > row[target]).sum() < k
      for row, target in zip(scores, targets)
    ]
  )


def batch_norm(x, scale, offset, mean, variance, epsilon, data_format, is_training):
  x, axes = x.astype(float), other_axes(x, data_format)
  reported = variance
  if is_training:
    mean, variance, reported = x.mean(axes), x.var(axes), x.var(axes, ddof=1)
  factor = scale / np.sqrt(variance + epsilon)
  y = bias_add(x * np.expand_dims(factor, axes), offset - mean * factor, data_format)
  return y, mean, reported, mean, variance


def batch_norm_grad(grad, x, scale, mean, variance, *_, epsilon, data_format, is_training):
  axes = other_axes(x, data_format)
  scale, mean, variance = (np.expand_dims(v.astype(float), axes) for v in (scale, mean, variance))
  normal = (x - mean) / np.sqrt(variance + epsilon)
  held = grad.mean(axes, keepdims=True) + normal * (grad * normal).mean(axes, keepdims=True)
  x_grad = (grad - is_training * held) * scale / np.sqrt(variance + epsilon)
  return x_grad, (grad * normal).sum(axes), grad.sum(axes), None, None


def batch_norm_cases(version, types):
  forward, backward = [], []
  for shape, data_format in [
    ([2, 5, 3, 19], "NHWC"),
    ([3, 15, 7, 2], "NHWC"),  # Several bands of rows.
    ([2, 3, 5, 9], "NCHW"),
    ([6, 4, 1, 1], "NCHW"),
  ]:
    vector = Random([shape[data_format.index("C")]], 0.5, 2, dtypes.float32)
    for is_training in True, False:
      attrs = {"epsilon": 0.01, "data_format": data_format, "is_training": is_training}
      given = Empty(dtypes.float32) if is_training else vector
      forward.append(Args(Random(shape), vector, vector, given, given, **attrs))
      backward.append(
        Args(Random(shape), Random(shape), *[vector] * (3 + (version == "V3")), **attrs)
      )
  scratch = (None,) * (version == "V3")
  return [
    OpCase(
      f"FusedBatchNorm{version}",
      lambda *inputs, **attrs: batch_norm(*inputs, **attrs) + scratch,
      forward,
      types,
      static_shapes=not scratch,
      rejects=[Bad(Args(Random([1, 2, 2, 3]), *[Random([2])] * 4), ValueError, "scale has shape")],
    ),
    OpCase(f"FusedBatchNormGrad{version}", batch_norm_grad, backward, types, tolerance=5),
  ]


def lrn_terms(x, depth_radius=5, bias=1, alpha=1, beta=0.5):
  channels = np.arange(x.shape[-1])
  nearby = alpha * (abs(channels[:, None] - channels) <= depth_radius)
  return nearby, bias + x**2 @ nearby, beta


def lrn(x, **attrs):
  _, norm, beta = lrn_terms(x, **attrs)
  return x * norm**-beta


def lrn_grad(grad, x, y, **attrs):
  nearby, norm, beta = lrn_terms(x, **attrs)
  return grad * norm**-beta - 2 * beta * x * ((grad * y / norm) @ nearby)


LOGITS = [Args(Random(s)) for s in ([3, 10], [2, 3, 37], [1], [2, 3000], [0, 4], [3, 0])]
EXTREME_LOGITS = Args(Typed([[-200, 0, 200], [-np.inf, 0, 1], [np.nan, 0, 0], [1e4, 1e4, 1e4]]))
SCALAR_LOGITS = Bad(Args(Random([])), ValueError, "at least rank 1")
SCORES = np.float32([[1, 1, 0], [1, 1, 0], [1, 1, 0], [np.nan, 1, 0], [1, 2, 3], [1, 2, 3]])
TARGETS = [0, 1, 2, 1, 3, -1]
LRN_SAMPLES = [
  ([2, 2, 3, 19], {"depth_radius": 2, "bias": 2.0, "alpha": 0.25, "beta": 0.75}),
  ([1, 2, 1, 3], {}),
  ([1, 1, 2, 9], {"depth_radius": 0, "beta": 1.25}),
  ([1, 2, 2, 0], {}),
]

CASES = [
  *activation_cases("Relu", lambda x: np.maximum(x, 0), lambda x: x > 0, REAL_TYPES),
  *activation_cases("Relu6", lambda x: np.clip(x, 0, 6), lambda x: (x > 0) & (x < 6), REAL_TYPES),
  *activation_cases(
    "LeakyRelu",
    lambda x, alpha: np.where(x > 0, x, alpha * x),
    lambda x, alpha: np.where(x > 0, 1, alpha),
    alpha=1.5,
  ),
  *activation_cases(
    "Elu",
    lambda x: np.where(x > 0, x, np.expm1(x)),
    lambda y: np.where(y < 0, y + 1, 1),
    slope_of="outputs",
  ),
  *activation_cases(
    "Selu",
    lambda x: np.where(x > 0, SELU_SCALE * x, SELU_FLOOR * np.expm1(x)),
    lambda y: np.where(y < 0, y + SELU_FLOOR, SELU_SCALE),
    slope_of="outputs",
  ),
  *activation_cases("Softplus", lambda x: np.logaddexp(x, 0), lambda x: 1 / (1 + np.exp(-x))),
  *activation_cases("Softsign", lambda x: x / (1 + abs(x)), lambda x: (1 + abs(x)) ** -2),
  OpCase(
    "BiasAdd",
    bias_add,
    [
      Args(Random([3, 10]), Random([10])),
      Args(Random([2, 3, 3, 3]), Random([3])),
      Args(Random([2, 3, 3, 3]), Random([3]), data_format="NCHW"),
      Args(Random([1, 4, 1]), Random([4]), data_format="NCHW"),
      Args(Random([0, 2]), Random([2])),
    ],
    NUMBER_TYPES,
    ["value", "bias"],
    second_order=True,
    rejects=[
      Bad(Args(Random([3]), Random([3])), ValueError, "at least rank 2"),
      Bad(Args(Random([2, 3]), Random([1])), ValueError, "bias has shape [1]"),
    ],
  ),
  OpCase("BiasAddV1", bias_add, [Args(Random([2, 3]), Random([3]))], check_gradient=["bias"]),
  OpCase(
    "BiasAddGrad",
    lambda grad, data_format: grad.sum(other_axes(grad, data_format)),
    [
      Args(Random(shape), data_format=data_format)
      for shape in ([300, 9], [2, 3, 4, 5], [1, 3], [0, 3, 2])
      for data_format in ("NHWC", "NCHW")
    ],
    (*FLOAT_TYPES, dtypes.int32),
    ["out_backprop"],
    tolerance=3,
  ),
  OpCase("Softmax", lambda x: np.exp(log_softmax(x)), LOGITS, FLOAT_TYPES, ["logits"], True),
  OpCase("Softmax", lambda x: np.exp(log_softmax(x)), [EXTREME_LOGITS], rejects=[SCALAR_LOGITS]),
  OpCase("LogSoftmax", log_softmax, LOGITS, FLOAT_TYPES, ["logits"], second_order=True),
  OpCase("LogSoftmax", log_softmax, [EXTREME_LOGITS], rejects=[SCALAR_LOGITS]),
  OpCase(
    "SoftmaxCrossEntropyWithLogits",
    cross_entropy,
    [Args(Random([rows, n]), distributions(rows, n)) for rows, n in [(3, 10), (2, 67), (0, 3)]],
    FLOAT_TYPES,
    ["features"],
    second_order=True,
  ),
  OpCase(
    "SoftmaxCrossEntropyWithLogits",
    cross_entropy,
    [
      Args(Random([3, 5], -300, 300), Random([3, 5], 0, 1)),
      Args(Random([3, 5]), distributions(1, 5)),
      Args(Random([2, 0]), Random([2, 0])),
    ],
    rejects=[
      Bad(Args(Random([2, 3]), Random([2, 4])), ValueError, "must be broadcastable"),
      Bad(Args(Random([3]), Random([3])), ValueError, "2-dimensional"),
    ],
  ),
  OpCase(
    "SparseSoftmaxCrossEntropyWithLogits",
    sparse_cross_entropy,
    [
      Args(Random([3, 10]), [0, 9, 4]),
      Args(Random([2, 67], -50, 50), np.int32([66, 8])),
      Args(Random([0, 3]), Empty(dtypes.int32)),
    ],
    FLOAT_TYPES,
    ["features"],
    second_order=True,
    rejects=[
      Bad(Args(Random([2, 3]), [0]), ValueError, "same first dimension"),
      Bad(Args(Random([2, 3]), [0, 3]), InvalidArgumentError, "label value of 3"),
      Bad(Args(Random([1, 3]), [-1]), InvalidArgumentError, "label value of -1"),
    ],
  ),
  OpCase(
    "L2Loss",
    lambda t: (t.astype(float) ** 2).sum() / 2,
    [Args(Random(shape)) for shape in ([3, 19], [], [0], [40001])],
    FLOAT_TYPES,
    ["t"],
  ),
  OpCase(
    "TopKV2",
    top_k,
    [
      Args(Random(s), k)
      for s, k in [([2, 3, 7], 3), ([300], 2), ([40], 40), ([2, 3], 0), ([0, 3], 1)]
    ],
    REAL_TYPES,
    ["input"],
    rejects=[
      Bad(Args(Random([3]), 4), ValueError, "k = 4"),
      Bad(Args(Random([3]), -1), ValueError, "Need k >= 0"),
      Bad(Args(Random([]), 1), ValueError, "at least rank 1"),
    ],
  ),
  OpCase("TopK", top_k, [Args(Typed([-0.0, -np.inf, 0.0, np.nan, -0.0, 1]), k=5)]),
  OpCase("InTopK", in_top_k, [Args(SCORES, TARGETS, k=k) for k in (0, 1, 3)]),
  OpCase(
    "InTopKV2",
    in_top_k,
    [Args(SCORES, TARGETS, 1), Args(Random([3, 50]), np.int64([0, 7, 49]), 25)],
    rejects=[Bad(Args(SCORES, [0], 1), ValueError, "targets has shape [1]")],
  ),
  *batch_norm_cases("", [dtypes.float32]),
  *batch_norm_cases("V2", NARROW_TYPES),
  *batch_norm_cases("V3", [dtypes.float32]),
  OpCase(
    "LRN",
    lrn,
    [Args(Random(shape), **attrs) for shape, attrs in LRN_SAMPLES],
    NARROW_TYPES,
    ["input"],
    rejects=[Bad(Args(Random([1, 1, 1, 2]), depth_radius=-1), ValueError, "depth_radius = -1")],
  ),
  OpCase("LRNGrad", lrn_grad, [Args(*[Random(s)] * 3, **a) for s, a in LRN_SAMPLES], NARROW_TYPES),
  TestedIn(
    "tensorflow/python/ops/ctc_ops_test.py", "CTCLoss", "CTCGreedyDecoder", "CTCBeamSearchDecoder"
  ),
]
