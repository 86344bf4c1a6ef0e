"""For the tests of datasets."""

from typing import Any

import numpy as np

from tensorflow.python.client import session
from tensorflow.python.framework import errors
from tensorflow.python.util import nest


def _plain(value: Any) -> Any:
  return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def drain(sess: session.Session, fetches: Any) -> list[Any]:
  """Runs `fetches` until the end, and returns the results as plain Python values."""
  results = []
  try:
    while True:
      results.append(nest.map_structure(_plain, sess.run(fetches)))
  except errors.OutOfRangeError:
    return results


def contents(dataset: Any, *initializers: Any) -> list[Any]:
  """Returns all the elements, from a new session."""
  iterator = dataset.make_initializable_iterator()
  with session.Session() as sess:
    sess.run(initializers)
    sess.run(iterator.initializer)
    return drain(sess, iterator.get_next())
