#!/usr/bin/env bash
# Builds the wheel, installs it in a new virtual environment, and uses it away from the checkout.
# Arguments are further requirements for pip, such as numpy==1.23.5; PYTHON picks the interpreter.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$root/configure"
"${PYTHON:-$root/.build/toolchain/bin/python}" -m venv venv
venv/bin/pip install --quiet pytest "$@"
(
  export PATH=$work/venv/bin:$PATH PIP_QUIET=1
  cd "$root"
  pip install . # The guide's own line.
  pip wheel --no-deps --wheel-dir "$work" .
)

size=$(stat --format=%s headrace-*.whl)
echo "The wheel has $size bytes; the limit is 45 MB."
[ "$size" -le 45000000 ]

# Through a copy: beside its source, the test would import the checkout's package.
cp "$root/tensorflow/python/platform/sysconfig_test.py" .
HEADRACE_TEST_CC=$root/.build/toolchain/bin/x86_64-conda-linux-gnu-gcc \
  venv/bin/python -m pytest --quiet sysconfig_test.py

venv/bin/headrace doctor
# The server is a native program that stands on the wheel's libraries alone.
timeout --preserve-status 2 venv/bin/grpc_tensorflow_server --cluster_spec='ps|localhost:0' \
  --job_name=ps | grep Serving

venv/bin/python -m tensorflow.examples.mnist.train | tee log
tail -n 1 log | awk '{ exit !($2 == "accuracy" && $3 >= 0.82) }'

# TensorBoard reads through whatever `tensorflow` is installed beside it, so it is tried here.
venv/bin/pip install --quiet "$(echo headrace-*.whl)[tensorboard]" "$@"
venv/bin/tensorboard --version
cp "$root/tensorflow/python/summary/tensorboard_test.py" .
venv/bin/python -m pytest --quiet tensorboard_test.py
