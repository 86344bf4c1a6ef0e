"""Stored nodes of the fused recurrent ops, against their formulas and `tf.gradients`."""

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python import pywrap_tensorflow as c_api

RANDOM = np.random.default_rng(0)
LSTM_SHAPES = [(2, 4), (2, 4), (7, 16), (4,), (4,), (4,), (16,)]


def _constants(*shapes):
  return [tf.constant(RANDOM.uniform(-1, 1, shape), tf.float32) for shape in shapes]


def _stored(op, inputs, count, **attr):
  """Imports one node that reads `inputs`, and returns its outputs."""
  names = [f"input{i}" for i in range(len(inputs))]
  nodes = [
    tf.NodeDef(name=name, op="Placeholder", attr={"dtype": {"type": x.dtype.as_datatype_enum}})
    for name, x in zip(names, inputs)
  ]
  nodes.append(tf.NodeDef(name="y", op=op, input=names, attr={"T": {"type": 1}, **attr}))
  outputs = [f"y:{i}" for i in range(count)]
  return tf.import_graph_def(tf.GraphDef(node=nodes), dict(zip(names, inputs)), outputs)


def _check(actual, expected):
  with tf.Session() as sess:
    for a, b in zip(*sess.run([actual, expected]), strict=True):
      np.testing.assert_allclose(a, b, atol=1e-5)


def test_lstm_cell_clips_at_three_by_default():
  x, _, h, w, *rest = _constants((2, 3), *LSTM_SHAPES)
  inputs = [x, tf.fill([2, 4], 100.0), h, w, *rest]
  i, ci, f, o = tf.split(tf.concat([x, h], 1) @ w + rest[-1], 4, 1)
  gates = [tf.sigmoid(i), tf.fill([2, 4], 3.0), tf.sigmoid(f + 1), tf.sigmoid(o), tf.tanh(ci)]
  outputs = _stored("LSTMBlockCell", inputs, 7)
  _check(outputs[:5] + outputs[6:], [*gates, tf.sigmoid(o) * np.tanh(3)])


@pytest.mark.parametrize("peephole", [False, True])
def test_block_lstm_repeats_the_cell_and_its_gradient_is_right(peephole):
  attr = {"use_peephole": {"b": peephole}}
  inputs = _constants((3, 2, 3), *LSTM_SHAPES)
  x, cs, h, *weights = inputs
  length = tf.constant(2, tf.int64)
  outputs = _stored("BlockLSTM", [length, *inputs], 7, **attr)
  for time in range(2):
    _, cs, *_, h = _stored("LSTMBlockCell", [x[time], cs, h, *weights], 7, **attr)
  _check([outputs[6][1], outputs[6][2]], [h, tf.zeros([2, 4])])
  grads = _constants((3, 2, 4), (3, 2, 4))
  expected = tf.gradients([outputs[1], outputs[6]], inputs, grads, unconnected_gradients="zero")
  actual = _stored("BlockLSTMGrad", [length, *inputs, *outputs, *grads], 8, **attr)
  _check(actual, list(map(tf.convert_to_tensor, expected)))


def test_gru_cell_and_its_gradient():
  *inputs, grad = _constants((2, 3), (2, 4), (7, 8), (7, 4), (8,), (4,), (2, 4))
  x, state, w_ru, w_c, b_ru, b_c = inputs
  r, u, c, h = _stored("GRUBlockCell", inputs, 4)
  gates = tf.sigmoid(tf.concat([x, state], 1) @ w_ru + b_ru)
  candidate = tf.tanh(tf.concat([x, gates[:, :4] * state], 1) @ w_c + b_c)
  _check([h], [gates[:, 4:] * state + (1 - gates[:, 4:]) * candidate])
  dx, dh, dc, dru = _stored("GRUBlockCellGrad", [*inputs, r, u, c, grad], 4)
  actual = [dx, dh, tf.reduce_sum(dc, 0), tf.reduce_sum(dru, 0)]
  _check(actual, tf.gradients(h, [x, state, b_c, b_ru], grad))


def test_the_c_api_says_how_to_upgrade():
  stored = tf.GraphDef(node=[tf.NodeDef(name="y", op="BlockLSTM")]).SerializeToString()
  graph = tf.Graph()
  options = c_api.TF_NewImportGraphDefOptions()
  with pytest.raises(tf.errors.NotFoundError, match=r"BlockLSTM.*in Python and save it again"):
    c_api.TF_GraphImportGraphDefWithResults(graph._c_graph, stored, options)
  c_api.TF_DeleteImportGraphDefOptions(options)
