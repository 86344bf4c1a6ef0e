import numpy as np
import pytest

import tensorflow as tf
from tensorflow.contrib import slim
from tensorflow.contrib.slim import nets


@pytest.mark.parametrize(
  ("module", "name", "variables", "elements"),
  [
    (nets.lenet, "lenet", 8, 3276234),
    (nets.cifarnet, "cifarnet", 10, 1756426),
    (nets.alexnet, "alexnet_v2", 16, 46247882),
    (nets.overfeat, "overfeat", 16, 141648394),
    (nets.vgg, "vgg_19", 38, 139611210),
    (nets.inception_v1, "inception_v1", 116, 5602874),
    (nets.inception_v2, "inception_v2", 141, 10163586),
    (nets.inception_v3, "inception_v3", 196, 24353332),
    (nets.inception_v4, "inception_v4", 306, 43723860),
    (nets.inception_resnet_v2, "inception_resnet_v2", 496, 56897012),
  ],
)
def test_networks_have_the_published_sizes(module, name, variables, elements):
  network = getattr(module, name)
  size = network.default_image_size
  logits, _ = network(tf.zeros([1, size, size, 3]), 10, False)
  assert logits.shape.num_elements() == 10
  assert len(slim.get_model_variables()) == variables
  assert slim.model_analyzer.analyze_vars(slim.get_model_variables())[0] == elements


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_dilated_resnet_subsamples_to_the_strided_one(version):
  module = getattr(nets, f"resnet_{version}")
  network, block = getattr(module, f"resnet_{version}"), getattr(module, f"resnet_{version}_block")
  x = tf.constant(np.random.RandomState(0).randn(1, 33, 33, 3), tf.float32)
  blocks = [block("a", 2, 2, 2), block("b", 2, 1, 2), block("c", 2, 1, 1)]
  with slim.arg_scope(module.resnet_arg_scope()):
    strided, ends = network(x, blocks, None, False, False, scope="n")
    dense, _ = network(x, blocks, None, False, False, 4, reuse=True, scope="n")
  assert f"n/a/unit_2/bottleneck_{version}/conv3" in ends
  with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    np.testing.assert_allclose(dense.eval()[:, ::4, ::4], strided.eval(), atol=1e-4)


def test_decodes_examples():
  handlers, example = slim.tfexample_decoder, tf.train.Example()
  example.features.feature["image/encoded"].bytes_list.value.append(bytes(range(6)))
  example.features.feature["n"].int64_list.value.extend([1, 2])
  features = {
    "image/encoded": tf.FixedLenFeature([], tf.string),
    "image/format": tf.FixedLenFeature([], tf.string, "raw"),
    "n": tf.VarLenFeature(tf.int64),
    "none": tf.VarLenFeature(tf.int64),
  }
  items = {
    "image": handlers.Image(shape=[1, 2, 3]),
    "boxes": handlers.BoundingBox(["n"] * 4),
    "backup": handlers.BackupHandler(handlers.Tensor("none"), handlers.Tensor("n")),
    "shaped": handlers.Tensor("n", shape_keys="n"),
    "sparse": handlers.SparseTensor("n", "n", shape=[4], densify=True),
  }
  tensors = handlers.TFExampleDecoder(features, items).decode(example.SerializeToString())
  assert [x.tolist() for x in tf.Session().run(tensors)] == [
    [[[0, 1, 2], [3, 4, 5]]],
    [[1] * 4, [2] * 4],
    [1, 2],
    [[1, 2]],
    [0, 1, 2, 0],
  ]


def test_reads_every_record_once(tmp_path):
  for name in "ab":
    (tmp_path / f"{name}.txt").write_text(f"{name}1\n{name}2\n")
  _, line = slim.parallel_reader.parallel_read(tmp_path / "*.txt", tf.TextLineReader, 1)
  line = slim.prefetch_queue.prefetch_queue({"line": tf.reshape(line, [])}).dequeue()["line"]
  with tf.Session() as session:
    session.run(tf.local_variables_initializer())
    with slim.queues.QueueRunners(session):
      assert sorted(line.eval() for _ in range(4)) == [b"a1", b"a2", b"b1", b"b2"]
      with pytest.raises(tf.errors.OutOfRangeError):
        line.eval()


def test_training_resumes_and_evaluation_follows(tmp_path):
  logdir = str(tmp_path)
  for steps in 2, 5:
    with tf.Graph().as_default():
      w = tf.Variable(0.0, name="w")
      step = slim.learning.create_train_op(
        3 * w, tf.train.GradientDescentOptimizer(1.0), clip_gradient_norm=1.0
      )
      assert slim.learning.train(step, logdir, number_of_steps=steps) == -3 * (steps - 1)
  w, total = tf.Variable(0.0, name="w"), slim.local_variable(0.0)
  slim.get_or_create_global_step()
  assert (
    slim.evaluation.evaluation_loop(
      "",
      logdir,
      logdir,
      3,
      tf.assign(total, 100),
      eval_op=tf.assign_add(total, w),
      final_op=total,
      max_number_of_evaluations=1,
    )
    == 85
  )
