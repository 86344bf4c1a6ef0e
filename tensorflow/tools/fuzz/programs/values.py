"""Programs of stateless ops whose arguments must agree in ways that chance seldom finds."""

from typing import Any

import numpy as np

import tensorflow as tf
from tensorflow.python.framework import function
from tensorflow.python.framework.op_def_library import apply_op

_IMAGES = np.arange(32, dtype=np.float32).reshape(1, 4, 4, 2)
_SMALL = _IMAGES[:, :2, :2]


def _call(op: str, /, *inputs: Any, **attrs: Any) -> Any:
  return apply_op(op, op.lstrip("_"), inputs, attrs)


def _windows() -> list[Any]:
  ones, twos = [1, 1, 1, 1], [1, 2, 2, 1]
  dilation = {"strides": twos, "rates": ones, "padding": "SAME"}
  return [
    _call("Dilation2DBackpropFilter", _IMAGES, _SMALL[0], _SMALL, **dilation),
    _call("Dilation2DBackpropInput", _IMAGES, _SMALL[0], _SMALL, **dilation),
    _call("FractionalAvgPoolGrad", _IMAGES.shape, _SMALL, [0, 2, 4], [0, 2, 4]),
    _call("FractionalMaxPoolGrad", _IMAGES, _SMALL, _SMALL, [0, 2, 4], [0, 2, 4]),
    _call("MaxPoolGradV2", _IMAGES, _SMALL, _SMALL, twos, twos, padding="VALID"),
    _call("MaxPoolGradGradV2", _IMAGES, _SMALL, _IMAGES, twos, twos, padding="VALID"),
  ]


def _images() -> list[Any]:
  boxes, transform = [[0.1, 0.2, 0.9, 0.8]], [[1.0, 0.1, 0.5, 0.0, 1.0, 0.5, 0.01, 0.0]]
  return [
    _call("CropAndResizeGradBoxes", _SMALL, _IMAGES, boxes, [0]),
    _call("CropAndResizeGradImage", _SMALL, boxes, [0], _IMAGES.shape, T=tf.float32),
    _call("ImageProjectiveTransform", _IMAGES, transform, interpolation="NEAREST"),
    _call("ImageProjectiveTransformV2", _IMAGES, transform, [3, 5], interpolation="BILINEAR"),
    _call("ResizeBicubicGrad", _SMALL, _IMAGES),
    _call("ResizeNearestNeighborGrad", _SMALL, [4, 4]),
    _call("SampleDistortedBoundingBox", [9, 9, 3], [boxes]),
    _call("SampleDistortedBoundingBoxV2", [9, 9, 3], [boxes], 0.1),
  ]


def _sparse() -> list[Any]:
  x = tf.SparseTensor([[0, 0], [0, 1], [1, 0]], np.array([1, 0, 1]), [2, 2])
  parts, dense = [x.indices, x.values, x.dense_shape], [["a"], ["b"]]
  rows = tf.serialize_many_sparse(x)
  handles = _call("AddManySparseToTensorsMap", *parts, shared_name="map")
  cross = {"num_buckets": 5, "out_type": tf.int64, "internal_type": tf.int64, "hashed_output": True}
  return [
    tf.sparse.cross([x, tf.constant(dense)]),
    tf.sparse.cross_hashed([x, tf.constant(dense)], 5),
    _call("SparseFeatureCross", *[[part] for part in parts], [dense], **cross),
    tf.deserialize_many_sparse(rows, tf.int64),
    _call("DeserializeManySparse", rows, dtype=tf.int64),
    _call("DeserializeSparse", tf.serialize_sparse(x), dtype=tf.int64),
    _call("TakeManySparseFromTensorsMap", handles, dtype=tf.int64, shared_name="map"),
  ]


def _sequences() -> list[Any]:
  logits, lengths = np.sin(_IMAGES.reshape(4, 2, 4)), [4, 3]
  return [
    _call("CTCLoss", logits, [[0, 0], [0, 1], [1, 0]], [1, 1, 2], lengths),
    _call("CTCGreedyDecoder", logits, lengths),
    _call("CTCBeamSearchDecoder", logits, lengths, beam_width=3, top_paths=2),
  ]


def _random() -> list[Any]:
  return [
    tf.nn.fixed_unigram_candidate_sampler([[1]], 1, 2, True, 3, unigrams=[1, 2, 3]),
    tf.nn.learned_unigram_candidate_sampler([[1]], 1, 2, True, 3),
    tf.random.stateless_multinomial([[0.0, 1.0]], 2, [1, 2]),
    tf.random_uniform([3], 1, 9, tf.int32),
    tf.random.stateless_uniform([3], [1, 2], 1, 9, tf.int32),
  ]


def _control_flow() -> list[Any]:
  goes_on = function.Defun(tf.int32)(lambda x: x < 3)
  step = function.Defun(tf.int32)(lambda x: tf.maximum(x, 0) + 1)
  goes_on(step(0))  # Adds both to the graph.
  branches = {"Tout": [tf.int32], "then_branch": step, "else_branch": step}
  return [
    *[_call(op, True, [1], **branches) for op in ("If", "StatelessIf")],
    *[_call(op, [1], cond=goes_on, body=step) for op in ("While", "StatelessWhile")],
    tf.cond(tf.constant(True), lambda: tf.constant(1), lambda: tf.constant(2)),
    tf.while_loop(lambda x: x < 3, lambda x: tf.maximum(x, 0) + 1, [0]),
  ]


def _loop_of_a_variable() -> list[Any]:
  entered = _call("RefEnter", tf.Variable(1)._ref(), frame_name="loop")
  merged, _ = _call("RefMerge", [entered, entered])
  done, going_on = _call("RefSwitch", merged, _call("LoopCond", merged < merged))
  merged.op._update_input(1, _call("RefNextIteration", going_on))
  return [_call("RefExit", done)]


def _others() -> list[Any]:
  handle = _call("GetSessionHandle", _SMALL)
  with tf.control_dependencies([_call("GetSessionTensor", handle, dtype=tf.float32)]):
    deletion = _call("DeleteSessionTensor", handle)
  cpu = "/job:localhost/replica:0/task:0/device:CPU:0"
  edge = {"tensor_name": "x", "send_device": cpu, "send_device_incarnation": 1, "recv_device": cpu}
  return [
    tf.fingerprint(_SMALL),
    tf.summary.tensor_summary("tensor", tf.constant(_SMALL)),
    *[tf.py_func(lambda x: x, [_SMALL], tf.float32, stateful) for stateful in (False, True)],
    _call("_CheckFinite", _SMALL, [_SMALL], tensor_name="y:0", op="Neg", operand_names=["x:0"]),
    deletion,
    [_call("_Send", _SMALL, **edge), _call("_Recv", tensor_type=tf.float32, **edge)],
  ]


PROGRAMS = [
  _control_flow,
  _images,
  _loop_of_a_variable,
  _others,
  _random,
  _sequences,
  _sparse,
  _windows,
]
