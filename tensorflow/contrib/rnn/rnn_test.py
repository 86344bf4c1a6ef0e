import json
import pathlib

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import cudnn_rnn, grid_rnn, rnn
from tensorflow.contrib.cudnn_rnn.python.ops import cudnn_rnn_ops

X = np.random.RandomState(0).randn(2, 3, 4).astype(np.float32)
GRID = {"feature_size": 2, "frequency_skip": 1, "num_frequency_blocks": [3]}
CELLS = {
  "attention": lambda: rnn.AttentionCellWrapper(rnn.LSTMCell(3), 2, 5, 2),
  "bidirectional grid": lambda: rnn.BidirectionalGridLSTMCell(1, backward_slice_offset=1, **GRID),
  "block gru": lambda: rnn.GRUBlockCell(3),
  "block lstm": lambda: rnn.LSTMBlockCell(3, 0.5, 0.3, True),
  "coupled": lambda: rnn.CoupledInputForgetGateLSTMCell(3, True, None, 2, 0.2, 2, layer_norm=True),
  "cudnn gru": lambda: cudnn_rnn.CudnnCompatibleGRUCell(3),
  "depth grid": lambda: grid_rnn.Grid3LSTMCell(2, output_is_tuple=False),
  "depth grid, tied": lambda: grid_rnn.Grid2GRUCell(2, True, output_is_tuple=False),
  "grid": lambda: rnn.GridLSTMCell(2, True, True, **GRID),
  "group": lambda: rnn.GLSTMCell(6, num_proj=4, number_of_groups=2),
  "highway": lambda: rnn.HighwayWrapper(rnn.SRUCell(4), False),
  "independent": lambda: rnn.MultiRNNCell(
    [rnn.IndRNNCell(2), rnn.IndyGRUCell(2), rnn.IndyLSTMCell(2)]
  ),
  "intersection": lambda: rnn.IntersectionRNNCell(3, 3),
  "layer norm": lambda: rnn.LayerNormBasicLSTMCell(3),
  "nas": lambda: rnn.NASCell(3, 2, True),
  "projections": lambda: rnn.OutputProjectionWrapper(
    rnn.InputProjectionWrapper(rnn.UGRNNCell(3), 2), 2
  ),
}


@pytest.fixture(autouse=True)
def graph():
  tf.reset_default_graph()


def run(fetches):
  with tf.Session() as session:
    for seed, variable in enumerate(tf.global_variables()):
      variable.load(np.random.RandomState(seed).uniform(-1, 1, variable.shape.as_list()), session)
    return session.run(fetches)


def observe(name):
  outputs, _ = tf.nn.dynamic_rnn(CELLS[name](), X, dtype=tf.float32)
  variables = [f"{v.op.name} {v.shape.as_list()}" for v in tf.global_variables()]
  return {"variables": variables, "output": run(outputs)[0, -1].astype(float).round(6).tolist()}


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_has_tensorflows_variables_and_outputs(name):
  """The file holds what `observe` returned under TensorFlow 1.14."""
  expected = json.loads((pathlib.Path(__file__).parent / "testdata/cells.json").read_text())[name]
  found = observe(name)
  assert found["variables"] == expected["variables"]
  np.testing.assert_allclose(found["output"], expected["output"], atol=2e-5)


def test_stacked_bidirectional_rnns_name_their_scopes_differently():
  sides = [[rnn.BasicRNNCell(2)] for _ in range(4)]
  rnn.stack_bidirectional_rnn(*sides[:2], tf.unstack(X), dtype=tf.float32)
  rnn.stack_bidirectional_dynamic_rnn(*sides[2:], X, dtype=tf.float32)
  assert [cell.scope_name for (cell,) in sides[::2]] == [
    "stack_bidirectional_rnn/cell_0/fw/basic_rnn_cell",
    "stack_bidirectional_rnn/cell_0/bidirectional_rnn/fw/basic_rnn_cell",
  ]


def test_the_fused_lstm_shares_the_block_cells_variables():
  fused = rnn.LSTMBlockFusedCell(3, use_peephole=True, name="rnn/lstm_cell")
  plain = rnn.FusedRNNCellAdaptor(rnn.LSTMBlockCell(3, use_peephole=True, reuse=True))
  cells = map(rnn.TimeReversedFusedRNN, [fused, plain])
  a, b = run([cell(tf.constant(X), dtype=tf.float32, sequence_length=[2, 1, 0]) for cell in cells])
  np.testing.assert_allclose(a[0], b[0], atol=1e-6)
  np.testing.assert_allclose(a[1], b[1], atol=1e-6)


@pytest.mark.parametrize("kind", ["LSTM", "GRU"])
@pytest.mark.parametrize("direction", ["unidirectional", "bidirectional"])
def test_cudnn_layers_have_the_variables_of_their_compatible_cells(kind, direction):
  layer = getattr(cudnn_rnn, f"Cudnn{kind}")(2, 3, direction=direction)
  outputs, state = layer(X, sequence_lengths=[2, 1, 2])
  assert [s.shape.as_list() for s in state] == list(layer.state_shape(3))
  cell = getattr(cudnn_rnn, f"CudnnCompatible{kind}Cell")
  options = {"dtype": tf.float32, "sequence_length": [2, 1, 2], "time_major": True}
  with tf.variable_scope(f"cudnn_{kind.lower()}", reuse=True):
    if direction == "bidirectional":
      plain = rnn.stack_bidirectional_dynamic_rnn(
        [cell(3), cell(3)], [cell(3), cell(3)], X, **options
      )
    else:
      plain = tf.nn.dynamic_rnn(rnn.MultiRNNCell([cell(3), cell(3)]), X, **options)
  np.testing.assert_allclose(*run([outputs, plain[0]]), atol=1e-6)


def test_flat_parameters_are_in_cudnns_order():
  model, zeros = cudnn_rnn_ops.CudnnLSTM(1, 2, 4), np.zeros([1, 3, 2], np.float32)
  params = np.random.RandomState(0).randn(run(model.params_size())).astype(np.float32)
  _, h, c = run(model(X[:1], zeros + 1, zeros + 2, params))
  z = (
    X[0] @ params[:32].reshape(8, 4).T
    + params[32:48].reshape(8, 2).sum(1)
    + params[48:56]
    + params[56:]
  )
  write, forget, _, read = np.split(1 / (1 + np.exp(-z)), 4, 1)
  np.testing.assert_allclose(c[0], 2 * forget + write * np.tanh(z[:, 4:6]), atol=1e-5)
  np.testing.assert_allclose(h[0], read * np.tanh(c[0]), atol=1e-5)
