import signal

import pytest

from tensorflow.python.framework import ops


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c() -> None:
  """A shell starts a background job with SIGINT ignored, and the tests that send it would hang."""
  signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def graph() -> ops.Graph:
  """Gives each test an empty default graph."""
  ops.reset_default_graph()
  return ops.get_default_graph()
