"""What a run keeps in its `--logdir`: checkpoints, summaries for TensorBoard, and the model."""

import os

import tensorflow as tf
from tensorflow.examples.mnist.network import Classifier, Network

_SUMMARY_STEPS = 10
_CHECKPOINTS_KEPT = 2


def open_session(
  network: Network, folder: str, checkpoint_steps: int
) -> "tf.train.SingularMonitoredSession":
  """Returns a session that starts from the latest checkpoint in `folder`, if there is one."""
  with tf.name_scope("train"):
    tf.summary.scalar("loss", network.loss)
    tf.summary.scalar("learning_rate", network.learning_rate)
    tf.summary.image("batch", tf.expand_dims(network.images, -1))
  with tf.name_scope("parameters"):
    for variable in tf.trainable_variables():
      tf.summary.histogram(variable.op.name, variable)
  scaffold = tf.train.Scaffold(saver=tf.train.Saver(max_to_keep=_CHECKPOINTS_KEPT))
  hooks = [
    tf.train.SummarySaverHook(_SUMMARY_STEPS, output_dir=folder, scaffold=scaffold),
    tf.train.StepCounterHook(_SUMMARY_STEPS, output_dir=folder),
    tf.train.CheckpointSaverHook(folder, save_steps=checkpoint_steps, scaffold=scaffold),
  ]
  return tf.train.SingularMonitoredSession(hooks, scaffold, checkpoint_dir=folder)


def record_accuracy(folder: str, step: int, accuracy: float) -> None:
  summary = tf.Summary(value=[tf.Summary.Value(tag="test/accuracy", simple_value=accuracy)])
  tf.summary.FileWriterCache.get(folder).add_summary(summary, step)


def export(network: Network, folder: str, step: int) -> str:
  """Writes the latest checkpoint's classifier as a SavedModel, and returns its path."""
  path = os.path.join(folder, "export", str(step))
  unfinished = os.path.join(folder, "export", "unfinished")
  if tf.io.gfile.exists(unfinished):  # A run was killed here.
    tf.io.gfile.rmtree(unfinished)
  with tf.Session(graph=tf.Graph()) as session:
    classifier = Classifier(network.images.shape.as_list()[1:], int(network.logits.shape[1]))
    outputs = {"classes": classifier.predictions, "probabilities": tf.nn.softmax(classifier.logits)}
    tf.train.Saver().restore(session, tf.train.latest_checkpoint(folder))
    tf.saved_model.simple_save(session, unfinished, {"images": classifier.images}, outputs)
  if tf.io.gfile.exists(path):
    tf.io.gfile.rmtree(path)
  tf.io.gfile.rename(unfinished, path)
  return path
