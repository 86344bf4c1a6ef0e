"""Builds //tensorflow:generated and copies its files beside the Python sources.

This runs before every `tools/python`, so it starts Bazel only if some file has changed since the
last build, and imports what only a build needs when it comes to one.
"""

import fcntl
import marshal
import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
_STATE = f"{ROOT}/.build/staged"
_INPUT_FILES = (".bazelrc", "BUILD", "WORKSPACE")
_INPUT_FOLDERS = ("tensorflow", "third_party", "util")
_NEVER_BUILT = ("__pycache__", "_test.py", "_test.cc", ".md")

# A file's path in the checkout -> its modification time and size.
Snapshot = dict[str, tuple[int, int]]


def _snapshot() -> Snapshot:
  """Describes every file that the build may read or write."""
  paths = list(_INPUT_FILES)
  for top in _INPUT_FOLDERS:
    for folder, subfolders, names in os.walk(f"{ROOT}/{top}"):
      subfolders[:] = [name for name in subfolders if not name.endswith(_NEVER_BUILT)]
      relative = folder[len(ROOT) + 1 :]
      paths += [f"{relative}/{name}" for name in names if not name.endswith(_NEVER_BUILT)]
  snapshot = {}
  for path in paths:
    try:
      status = os.lstat(f"{ROOT}/{path}")
    except FileNotFoundError:  # An editor's temporary file.
      continue
    snapshot[path] = (status.st_mtime_ns, status.st_size)
  return snapshot


def _load_state() -> tuple[Snapshot, list[str]]:
  """Returns the snapshot of the last good build, and the files that it staged."""
  if not os.path.exists(_STATE):
    return {}, []
  with open(_STATE, "rb") as file:
    return marshal.load(file)


def _save_state(snapshot: Snapshot, staged: list[str]) -> None:
  with open(f"{_STATE}.new", "wb") as file:
    marshal.dump((snapshot, staged), file)
  os.replace(f"{_STATE}.new", _STATE)


def stage() -> list[str]:
  """Updates the generated files and returns their paths, or exits with the compiler's message."""
  os.makedirs(os.path.dirname(_STATE), exist_ok=True)
  with open(f"{_STATE}.lock", "w") as lock:
    fcntl.flock(lock, fcntl.LOCK_EX)
    last_snapshot, last_staged = _load_state()
    before = _snapshot()
    if before == last_snapshot:
      return last_staged

    import outputs

    staged = outputs.build_and_copy(stale=last_staged)
    # Sources keep their earlier times, so that one edited during the build is built next time.
    after = _snapshot()
    sources = {path: before[path] for path in before.keys() - last_staged}
    _save_state(sources | {path: after[path] for path in staged}, staged)
    return staged


if __name__ == "__main__":
  try:
    stage()
  except KeyboardInterrupt:
    sys.exit(130)
