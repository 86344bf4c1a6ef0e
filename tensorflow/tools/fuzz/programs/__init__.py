"""Small working programs, for the ops that have no row in the op table.

A program adds to the default graph, and returns what to run, in order. Its files go in the working
folder. Arguments should be constants, since only those can be spoiled slightly.
"""

from collections.abc import Callable
from typing import Any

from tensorflow.tools.fuzz.programs import datasets, files, state, values

ALL: list[Callable[[], list[Any]]] = [
  program for module in (datasets, files, state, values) for program in module.PROGRAMS
]
