import pytest

from tensorflow.python.framework import ops


@pytest.fixture(autouse=True)
def graph() -> ops.Graph:
  """Gives each test an empty default graph."""
  ops.reset_default_graph()
  return ops.get_default_graph()
