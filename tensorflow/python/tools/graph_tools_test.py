import importlib
import pathlib
import tomllib

import numpy as np
import pytest

import tensorflow as tf
from tensorflow.python.framework import graph_io
from tensorflow.python.tools import (
  freeze_graph,
  inspect_checkpoint,
  optimize_for_inference,
  saved_model_cli,
  saved_model_inputs,
)

ROOT = pathlib.Path(__file__).parents[3]
MODEL = str(ROOT / "tensorflow/python/saved_model/testdata/saved_model")
RUN = ["run", "--dir", MODEL, "--tag_set", "serve", "--signature_def", "serving_default"]


def _run(path, x):
  with tf.Graph().as_default(), tf.Session() as sess:
    tf.import_graph_def(graph_io.read_message(tf.GraphDef, path), name="")
    return sess.run("y:0", {"x:0": x}), {op.type for op in sess.graph.get_operations()}


def test_the_wheels_commands_exist():
  for target in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"].values():
    module, function = target.split(":")
    assert callable(getattr(importlib.import_module(module), function))


@pytest.mark.parametrize("source", ["graph", "meta_graph", "saved_model_dir"])
def test_freeze_graph(graph, tmp_path, source):
  x = tf.placeholder(tf.float32, [None], "x")
  y = tf.multiply(x * tf.Variable(2.0), tf.Variable(4.0, use_resource=True), "y")
  paths = {"graph": tf.train.write_graph(graph, tmp_path, "graph.pbtxt")}
  with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    checkpoint = tf.train.Saver().save(sess, str(tmp_path / "model"))
    tf.saved_model.simple_save(sess, tmp_path / "export", {"x": x}, {"y": y})
  paths |= {"meta_graph": f"{checkpoint}.meta", "saved_model_dir": tmp_path / "export"}
  flags = [f"--input_{source}={paths[source]}", f"--input_checkpoint={checkpoint}"]
  freeze_graph.run_main([*flags, "--output_node_names=y", f"--output_graph={tmp_path}/frozen.pb"])
  assert _run(tmp_path / "frozen.pb", [1])[0] == [8]


@pytest.mark.parametrize(("convolve", "channels"), [(tf.nn.conv2d, 3), (tf.nn.depthwise_conv2d, 6)])
def test_batch_norms_are_folded(graph, tmp_path, convolve, channels):
  random = np.random.default_rng(0)
  net = tf.placeholder(tf.float32, [1, 4, 4, 2], "x")
  net = convolve(net, random.random([2, 2, 2, 3], np.float32), [1, 1, 1, 1], "SAME")
  parameters = map(tf.identity, random.random([4, channels], np.float32))
  tf.identity(tf.nn.fused_batch_norm(net, *parameters, is_training=False)[0], "y")
  before, after = tf.train.write_graph(graph, tmp_path, "in.pbtxt"), tmp_path / "out.pb"
  flags = [f"--input={before}", f"--output={after}", "--input_names=x", "--output_names=y"]
  optimize_for_inference.main(flags)
  x = random.random([1, 4, 4, 2])
  y, op_types = _run(after, x)
  np.testing.assert_allclose(y, _run(before, x)[0], atol=1e-5)
  assert not any("BatchNorm" in op_type for op_type in op_types)


def test_show(capsys):
  saved_model_cli.main(["show", "--dir", MODEL, "--all"])
  expected = "inputs['x'] tensor_info:\n        dtype: DT_FLOAT\n        shape: (-1)\n"
  assert expected in capsys.readouterr().out


def test_run(tmp_path):
  np.savez(tmp_path / "in.npz", a=[1], b=[2])
  saved_model_cli.main([*RUN, f"--inputs=x={tmp_path}/in.npz[b]", f"--outdir={tmp_path}"])
  assert np.load(tmp_path / "y.npy") == [16]
  again = [*RUN, "--input_exprs=x=np.ones(1)", f"--outdir={tmp_path}"]
  with pytest.raises(SystemExit, match="--overwrite"):
    saved_model_cli.main(again)
  saved_model_cli.main([*again, "--overwrite"])
  assert np.load(tmp_path / "y.npy") == [8]


def test_examples_are_literals():
  parse = saved_model_inputs.preprocess_input_examples_arg_string
  (serialized,) = parse('in=[{"text": ["a;b=c"], "size": [1, 2.5]}]')["in"]
  features = tf.train.Example.FromString(serialized).features.feature
  assert features["text"].bytes_list.value == [b"a;b=c"]
  assert features["size"].float_list.value == [1, 2.5]
  with pytest.raises(ValueError, match="literal"):
    parse("in=[dict(a=[1])]")


@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.pkl"])
@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"1,2,3\n"])
def test_a_damaged_input_file_is_named(tmp_path, name, content):
  (tmp_path / name).write_bytes(content)
  with pytest.raises(SystemExit, match=f"{name} is not a whole"):
    saved_model_cli.main([*RUN, "--inputs", f"x={tmp_path / name}"])


def test_a_bad_pattern_is_named():
  with pytest.raises(SystemExit, match="count_exclude_pattern '\\*Adam'"):
    inspect_checkpoint.main(["--file_name", MODEL, "--count_exclude_pattern", "*Adam"])
