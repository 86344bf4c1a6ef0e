"""Runs gpu_check on the simulated GPU. Kernels are cached, so only the first run is slow."""

import os
import re
import subprocess
import sys

import pytest

from tensorflow.stream_executor.simulator import harness


def gpu_check(*options, environment=None):
  command = [sys.executable, "-m", "tensorflow.tools.gpu_check", *options]
  environment = environment or harness.environment(delay_us=0)
  return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def output_of(part):
  done = gpu_check("--quick", "--verbose", f"--part={part}")
  assert done.returncode == 0, re.sub(
    r"(?m)^  .*: (ok|no GPU kernel)\n", "", done.stdout + done.stderr
  )
  return done.stdout


def test_op_table():
  checked = set(re.findall(r"(?m)^  (\w+) \w+: ok$", output_of("ops")))
  assert checked >= {
    "Add",
    "ArgMax",
    "ConcatV2",
    "GatherV2",
    "Softmax",
    "SparseApplyFtrl",
    "TopKV2",
  }
  assert len(checked) > 270


def test_large_cases():
  assert "large: 11 passed, 0 failed" in output_of("large")


def test_layers():
  assert "layers: 92 passed, 0 failed" in output_of("layers")


def test_training():
  assert "training: 1 passed" in output_of("training")


def test_benchmark():
  assert re.search(r"perceptron +[\d.]+ ms", output_of("benchmark"))


@pytest.mark.skipif(not harness.toolkit(), reason="no CUDA toolkit: NVRTC has checked no kernel")
def test_the_real_compiler_checks_each_kernel(tmp_path):
  """With a toolkit, the tests above compile all that they run for sm_80 and sm_90."""
  program = (
    "from tensorflow.stream_executor.simulator.harness import count\n"
    "from tensorflow.tools.gpu_check import large\n"
    "large.bad_indices()\n"
    "assert count('real_compilations') == 2 * count('compilations') > 0\n"
  )
  environment = {**harness.environment(), "HEADRACE_CACHE": str(tmp_path)}
  subprocess.run([sys.executable, "-c", program], env=environment, check=True)


def test_without_a_gpu_it_says_so():
  done = gpu_check(environment={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
  assert done.returncode == 1
  assert done.stderr.startswith("error: ") and "GPU" in done.stderr
