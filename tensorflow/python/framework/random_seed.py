"""How a graph's seed and an op's own seed combine."""

from tensorflow.python.framework import default_graph
from tensorflow.python.util.tf_export import tf_export

DEFAULT_GRAPH_SEED = 87654321
_MODULUS = 2**31 - 1


@tf_export("get_seed", "random.get_seed")
def get_seed(op_seed: int | None) -> tuple[int, int] | tuple[None, None]:
  """Returns a random op's attributes `seed` and `seed2`, which are None if nothing is seeded."""
  graph = default_graph.get_default_graph()
  if graph.seed is None and op_seed is None:
    return None, None
  first = DEFAULT_GRAPH_SEED if graph.seed is None else graph.seed
  second = graph.version if op_seed is None else op_seed
  seeds = first % _MODULUS, second % _MODULUS
  return (0, _MODULUS) if seeds == (0, 0) else seeds  # To a kernel, two zeros mean "unseeded".


@tf_export("set_random_seed", "random.set_random_seed")
def set_random_seed(seed: int | None) -> None:
  """Makes the random ops that are added to the default graph from now on repeat in each session."""
  default_graph.get_default_graph().seed = seed
