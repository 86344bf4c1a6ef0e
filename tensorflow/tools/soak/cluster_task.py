"""One task of `tensorflow.tools.soak.cluster`. It trains, or serves, until it is killed."""

import faulthandler
import os
import signal
import sys
from pathlib import Path

import tensorflow as tf


def _loss() -> tf.Tensor:
  """Has sparse and dense gradients, and variables for every parameter server."""
  ids = tf.random_uniform([32], maxval=1000, dtype=tf.int32)
  table = tf.get_variable("table", [1000, 32], partitioner=tf.fixed_size_partitioner(2))
  hidden = tf.layers.dense(tf.nn.embedding_lookup(table, ids), 64, tf.nn.relu)
  return tf.losses.sparse_softmax_cross_entropy(ids % 10, tf.layers.dense(hidden, 10))


def main(folder: Path, is_synchronous: bool) -> None:
  faulthandler.register(signal.SIGUSR1)
  resolver = tf.distribute.cluster_resolver.TFConfigClusterResolver()
  cluster, job, index = resolver.cluster_spec(), resolver.task_type, resolver.task_id
  server = tf.train.Server(cluster, job, index)
  if job == "ps":
    server.join()
    return

  tf.logging.set_verbosity(tf.logging.INFO)
  device, hooks = f"/job:worker/task:{index}", []
  with tf.device(tf.train.replica_device_setter(worker_device=device, cluster=cluster)):
    step, optimizer = tf.train.get_or_create_global_step(), tf.train.AdagradOptimizer(0.1)
    if is_synchronous:
      optimizer = tf.train.SyncReplicasOptimizer(optimizer, cluster.num_tasks("worker"))
      hooks.append(optimizer.make_session_run_hook(index == 0))
    train_op = optimizer.minimize(tf.check_numerics(_loss(), "loss"), step)
  pulse = os.open(folder / f"{job}{index}.step", os.O_WRONLY | os.O_CREAT)
  with tf.train.MonitoredTrainingSession(
    server.target,
    index == 0,
    folder / "model",
    hooks=hooks,
    save_checkpoint_secs=2,
    log_step_count_steps=None,
    config=tf.ConfigProto(device_filters=["/job:ps", device]),
  ) as sess:
    while not sess.should_stop():
      os.pwrite(pulse, b"%20d" % sess.run([train_op, step])[1], 0)


if __name__ == "__main__":
  main(Path(sys.argv[1]), sys.argv[2] == "True")
