"""Running one graph with GPUs and without."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import tensorflow as tf


def random(*shape: int, dtype: Any = np.float32) -> np.ndarray:
  return np.random.default_rng(sum(shape)).normal(size=shape).astype(dtype)


def placement(sess: Any, fetches: Any, feed_dict: Any = None) -> dict[str, str]:
  """Runs `fetches`, and returns the device of each node, such as "GPU:0"."""
  metadata = tf.RunMetadata()
  sess.run(fetches, feed_dict, tf.RunOptions(output_partition_graphs=True), metadata)
  nodes = [node for graph in metadata.partition_graphs for node in graph.node]
  return {node.name: node.device.partition("device:")[2] for node in nodes}


def assert_like_cpu(
  build: Callable[[], Any],
  steps: int = 1,
  tolerance: float = 1e-4,
  is_all_on_gpu: bool = True,
  compiles: bool = True,
) -> None:
  """Runs the tensors that `build` returns `steps` times, with GPUs and without, and compares."""
  results = []
  for gpus in (0, 2):
    config = tf.ConfigProto(device_count={"GPU": gpus}, allow_soft_placement=True)
    if not compiles:
      config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    with tf.Graph().as_default(), tf.Session(config=config) as sess:
      tf.set_random_seed(1)
      fetches = build()
      sess.run(tf.global_variables_initializer())
      values = [sess.run(fetches) for _ in range(steps)]
      results.append([value for value in tf.nest.flatten(values) if value is not None])
      if gpus and is_all_on_gpu:
        on_cpu = [name for name, device in placement(sess, fetches).items() if "CPU" in device]
        np.testing.assert_equal(on_cpu, [], "these nodes ran on the CPU")
  for expected, actual in zip(*results, strict=True):
    np.testing.assert_equal(actual.dtype, expected.dtype)
    np.testing.assert_allclose(
      actual.astype(float), expected.astype(float), rtol=tolerance, atol=tolerance
    )
