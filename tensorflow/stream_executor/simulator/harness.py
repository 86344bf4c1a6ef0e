"""Gives a process simulated GPUs. For tests; not in the wheel.

  tools/python -m tensorflow.stream_executor.simulator.harness -m tensorflow.tools.gpu_check

runs Python with those arguments on one.
"""

import contextlib
import ctypes
import functools
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

_ROOT = Path(__file__).parents[3]
_TARGET = "tensorflow/stream_executor/simulator:libsimulator.so"
LIBRARIES = ("libcuda.so.1", "libnvrtc.so.13", "libcublas.so.13", "libcudnn.so.9", "libnccl.so.2")


def toolkit() -> Path | None:
  """Returns where NVIDIA's own headers and libraries are installed, if they are."""
  home = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
  return home if (home / "lib64/libnvrtc.so").exists() else None


@functools.cache
def library_folder() -> Path:
  """Builds the simulator, and returns a folder in which it has the name of each library."""
  folder = _ROOT / ".build/simulator"
  built = _ROOT / ".build/bazel-bin" / _TARGET.replace(":", "/")
  stamp = folder / "built"
  sources = [*Path(__file__).parent.glob("*.[ch]*"), *_ROOT.glob("tensorflow/*/cuda/api/*.def")]
  newest = max(source.stat().st_mtime for source in sources)
  if not (built.exists() and stamp.exists() and stamp.stat().st_mtime > newest):
    build = subprocess.run([_ROOT / "tools/bazel", "build", f"//{_TARGET}"], capture_output=True)
    if build.returncode:
      raise RuntimeError(build.stderr.decode())
    folder.mkdir(exist_ok=True)
    for name in LIBRARIES:
      if not (folder / name).is_symlink():
        (folder / name).symlink_to(built)
    stamp.touch()
  return folder


def environment(**settings: object) -> dict[str, str]:
  """Returns this process's environment, changed so that a new one finds only simulated GPUs.

  Args:
    **settings: gpus (1), memory_mb (4096), delay_us (at most; 100), seed, driver (13000),
      workspace_kb (of cuDNN's best algorithm), refuses_graphs, refuses_nhwc, refuses_nchw, and
      toolkit: the folder of the real NVRTC and cuDNN, which check kernels and descriptors, or None.
  """
  home = toolkit()
  compiler = _ROOT / ".build/toolchain/bin/x86_64-conda-linux-gnu-g++"
  settings = {"cxx": compiler, "toolkit": home and home / "lib64", **settings}
  return {
    **os.environ,
    **{f"HEADRACE_SIMULATOR_{k.upper()}": str(v) for k, v in settings.items() if v is not None},
    "HEADRACE_CUDA_PATH": str(library_folder()),
    "PYTHONPATH": os.pathsep.join([str(_ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]),
  }


def is_active() -> bool:
  return "HEADRACE_SIMULATOR_CXX" in os.environ


def count(what: str) -> int:
  """Returns how many "launches", "uploads", "downloads" or the like this process has asked for."""
  function = ctypes.CDLL(f"{os.environ['HEADRACE_CUDA_PATH']}/{LIBRARIES[0]}").simulatorCount
  function.restype = ctypes.c_long
  return function(what.encode())


@contextlib.contextmanager
def counting(*kinds: str) -> Iterator[dict[str, int]]:
  """Yields a dictionary that, after the block, says how many of each kind it asked for."""
  counts = {kind: count(kind) for kind in kinds}
  yield counts
  for kind in kinds:
    counts[kind] = count(kind) - counts[kind]


if __name__ == "__main__":
  os.execve(sys.executable, [sys.executable, *sys.argv[1:]], environment() | os.environ)
