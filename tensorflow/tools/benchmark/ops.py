"""Single ops on ordinary sizes. Inputs are variables, so that nothing is folded or copied in."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

import tensorflow as tf

_UNIT = [1, 1, 1, 1]
_HALVE = [1, 2, 2, 1]


def _floats(*shape: int, dtype: Any = np.float32) -> tf.Variable:
  return tf.Variable(np.random.RandomState(0).uniform(0.1, 0.9, shape).astype(dtype))


def _ints(below: int, *shape: int) -> tf.Variable:
  return tf.Variable(np.random.RandomState(0).randint(0, below, shape).astype(np.int32))


def _matrix(dtype: Any = np.float32) -> tf.Variable:
  return _floats(512, 512, dtype=dtype)


def _images() -> tf.Variable:
  return _floats(16, 32, 32, 32)


def _words(count: int = 10000) -> tf.Variable:
  numbers = np.random.RandomState(0).randint(0, 10**6, [count, 3])
  return tf.Variable([" ".join(map(str, row)) for row in numbers])


def _sparse(seed: int = 0) -> tf.SparseTensor:
  indices = np.argwhere(np.random.RandomState(seed).rand(512, 512) < 0.05)
  return tf.SparseTensor(tf.Variable(indices), _floats(len(indices)), [512, 512])


def _positive_definite(*batch: int, size: int) -> tf.Variable:
  root = np.random.RandomState(0).randn(*batch, size, size).astype(np.float32)
  return tf.Variable(root @ root.swapaxes(-1, -2) + np.eye(size, dtype=np.float32))


def _decomposition(name: str, *batch: int, size: int) -> Any:
  return getattr(tf.linalg, name)(_positive_definite(*batch, size=size))


def _with_gradients(function: Callable[..., Any], *inputs: Any) -> list[Any]:
  y = function(*inputs)
  return tf.gradients(y, inputs, y)


def _on_matrices(name: str, count: int, dtype: Any) -> Any:
  return operator.attrgetter(name)(tf)(*[_matrix(dtype) for _ in range(count)])


def _reduction(name: str, axis: int | None) -> Any:
  return getattr(tf, name)(_matrix(), axis)


_UNARY = "exp log tanh sigmoid sqrt rsqrt square sin erf lgamma floor nn.relu nn.elu nn.softplus"
_ROWWISE = "nn.softmax nn.log_softmax nn.l2_loss transpose cumsum"
_BINARY = "add multiply divide pow maximum less squared_difference floormod matmul"

_OPS: dict[str, Callable[[], Any]] = {
  **{
    f"{name} {np.dtype(dtype).name}": functools.partial(_on_matrices, name, count, dtype)
    for names, count in ((_UNARY, 1), (_ROWWISE, 1), (_BINARY, 2))
    for name in names.split()
    for dtype in (np.float32, np.float64)
  },
  **{
    f"{name} axis {axis}": functools.partial(_reduction, name, axis)
    for name in ("reduce_sum", "reduce_mean", "reduce_max", "argmax")
    for axis in (0, 1, None)
  },
  "add broadcast": lambda: _images() + _floats(32),
  "add_n": lambda: tf.add_n([_matrix() for _ in range(4)]),
  "cast": lambda: tf.cast(_ints(256, 512, 512), tf.float32),
  "where": lambda: tf.where(_matrix() > 0.5, _matrix(), _matrix()),
  "where indices": lambda: tf.where(_matrix() > 0.5),
  "concat": lambda: tf.concat([_images(), _images()], 3),
  "split": lambda: tf.split(_matrix(), 4, 1),
  "stack": lambda: tf.stack([_matrix(), _matrix()], 2),
  "strided_slice": lambda: _with_gradients(lambda x: x[:, ::2, 1:], _images()),
  "transpose images": lambda: tf.transpose(_images(), [0, 3, 1, 2]),
  "pad": lambda: tf.pad(_images(), [[0, 0], [2, 2], [2, 2], [0, 0]]),
  "tile": lambda: tf.tile(_floats(64, 64), [8, 8]),
  "reverse": lambda: tf.reverse(_images(), [2]),
  "gather": lambda: tf.gather(_floats(10000, 64), _ints(10000, 4096)),
  "gather_nd": lambda: tf.gather_nd(_matrix(), _ints(512, 20000, 2)),
  "scatter_add": lambda: tf.scatter_add(_floats(10000, 64), _ints(10000, 4096), _floats(4096, 64)),
  "one_hot": lambda: tf.one_hot(_ints(1000, 512), 1000),
  "unique": lambda: tf.unique(_ints(5000, 20000)),
  "segment sum": lambda: tf.unsorted_segment_sum(_floats(4096, 64), _ints(500, 4096), 500),
  "top_k": lambda: tf.nn.top_k(_matrix(), 5),
  "sort": lambda: tf.sort(_floats(128, 512)),
  "matmul batched": lambda: tf.matmul(_floats(64, 64, 32), _floats(64, 32, 64)),
  "matmul vector": lambda: tf.matmul(_floats(1, 512), _matrix()),
  "matmul complex": lambda: tf.matmul(*[_floats(128, 128, dtype=np.complex64)] * 2),
  "matmul int32": lambda: tf.matmul(_ints(9, 128, 128), _ints(9, 128, 128)),
  "conv2d": lambda: _with_gradients(
    lambda x, w: tf.nn.conv2d(x, w, _UNIT, "SAME"), _images(), _floats(3, 3, 32, 32)
  ),
  "conv2d to 3 channels": lambda: tf.nn.conv2d_transpose(
    _images(), _floats(5, 5, 3, 32), [16, 64, 64, 3], _HALVE
  ),
  "depthwise_conv2d": lambda: _with_gradients(
    lambda x, w: tf.nn.depthwise_conv2d(x, w, _UNIT, "SAME"), _images(), _floats(3, 3, 32, 1)
  ),
  "max_pool": lambda: _with_gradients(
    lambda x: tf.nn.max_pool(x, _HALVE, _HALVE, "SAME"), _images()
  ),
  "avg_pool": lambda: _with_gradients(
    lambda x: tf.nn.avg_pool(x, _HALVE, _HALVE, "SAME"), _images()
  ),
  "fused_batch_norm": lambda: _with_gradients(
    lambda *inputs: tf.nn.fused_batch_norm(*inputs)[0], _images(), _floats(32), _floats(32)
  ),
  "lrn": lambda: _with_gradients(tf.nn.lrn, _floats(4, 32, 32, 32)),
  "cross entropy": lambda: tf.nn.sparse_softmax_cross_entropy_with_logits(
    labels=_ints(512, 512), logits=_matrix()
  ),
  "dropout": lambda: tf.nn.dropout(_matrix(), rate=0.5),
  "random_normal": lambda: tf.random_normal([512, 512]),
  "truncated_normal": lambda: tf.truncated_normal([512, 512]),
  "resize_bilinear": lambda: tf.image.resize_bilinear(_floats(4, 128, 128, 3), [224, 224]),
  "dilation2d": lambda: tf.nn.dilation2d(_images(), _floats(3, 3, 32), _UNIT, _UNIT, "SAME"),
  "fractional_max_pool": lambda: tf.nn.fractional_max_pool(_images(), [1, 1.4, 1.4, 1]),
  "fake_quant": lambda: tf.fake_quant_with_min_max_args(_matrix()),
  "sparse matmul": lambda: tf.sparse.sparse_dense_matmul(_sparse(), _floats(512, 64)),
  "sparse add": lambda: tf.sparse.add(_sparse(), _sparse(1)),
  "sparse to_dense": lambda: tf.sparse.to_dense(_sparse()),
  "sparse transpose": lambda: tf.sparse.transpose(_sparse()),
  "sparse reshape": lambda: tf.sparse.reshape(_sparse(), [64, -1]),
  "sparse reduce_sum": lambda: tf.sparse.reduce_sum(_sparse(), 1),
  "sparse fill_empty_rows": lambda: tf.sparse.fill_empty_rows(_sparse(), 0.0),
  "sparse segment_mean": lambda: tf.sparse.segment_mean(
    _floats(10000, 64), _ints(10000, 4096), np.arange(4096, dtype=np.int32) // 8
  ),
  "sparse cross": lambda: tf.sparse.cross_hashed([tf.reshape(_words(), [-1, 4])] * 2, 1000),
  "strings hash": lambda: tf.strings.to_hash_bucket_fast(_words(), 1000),
  "strings split": lambda: tf.string_split(_words()).indices,
  "strings join": lambda: tf.strings.length(tf.strings.join([_words(), _words()])),
  "strings regex": lambda: tf.strings.length(tf.regex_replace(_words(), "1+", "-")),
  "strings numbers": lambda: tf.string_to_number(tf.as_string(_floats(10000))),
  "strings unicode": lambda: tf.strings.unicode_decode(_words(), "UTF-8").values,
  "fft": lambda: tf.signal.fft(_floats(128, 1024, dtype=np.complex64)),
  "fft 2d": lambda: tf.signal.fft2d(_floats(4, 128, 128, dtype=np.complex64)),
  "fft real": lambda: tf.signal.rfft(_floats(256, 400)),
  **{
    f"linalg {name} {label}": functools.partial(_decomposition, name, *batch, size=size)
    for name in ("cholesky", "inv", "det", "qr", "eigh", "svd")
    for label, batch, size in (("large", (), 128), ("batch", (256,), 8))
  },
}


def _unfed(build: Callable[[], Any]) -> tuple[Any, Any]:
  return build(), {}


CASES = {name: functools.partial(_unfed, build) for name, build in _OPS.items()}
