"""`tf.test`: what a program's unit tests use."""

import sys
from unittest import mock as _mock

from absl.testing import absltest

from tensorflow.python.framework.test_util import (
  TensorFlowTestCase,
  assert_equal_graph_def,
  get_temp_dir,
)
from tensorflow.python.platform.benchmark import Benchmark, run_benchmarks
from tensorflow.python.platform.gpu import gpu_device_name, is_built_with_cuda, is_gpu_available
from tensorflow.python.util.tf_export import tf_export

__all__ = [
  "Benchmark",
  "TestCase",
  "assert_equal_graph_def",
  "get_temp_dir",
  "gpu_device_name",
  "is_built_with_cuda",
  "is_gpu_available",
  "main",
  "mock",
]

TestCase = TensorFlowTestCase
mock = tf_export("test.mock")(_mock)


@tf_export("test.main")
def main(argv: list[str] | None = None) -> None:
  """Runs the tests of the main module and exits; with `--benchmarks=REGEX`, benchmarks instead."""
  for argument in sys.argv if argv is None else argv:
    if argument.startswith("--benchmarks="):
      run_benchmarks(argument.removeprefix("--benchmarks="))
      sys.exit()
  absltest.main(**({} if argv is None else {"argv": argv}))
