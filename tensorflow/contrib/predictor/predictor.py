"""`Predictor`."""

from collections.abc import Mapping
from typing import Any


class Predictor:
  """A model in a session of its own. Call it with inputs by name, to get outputs by name."""

  def __init__(
    self, session: Any, feed_tensors: Mapping[str, Any], fetch_tensors: Mapping[str, Any]
  ) -> None:
    self.session = session
    self.graph = session.graph
    self.feed_tensors = dict(feed_tensors)
    self.fetch_tensors = dict(fetch_tensors)

  def __call__(self, input_dict: Mapping[str, Any]) -> dict[str, Any]:
    if unexpected := input_dict.keys() - self.feed_tensors.keys():
      raise ValueError(
        f"Got unexpected keys in input_dict: {sorted(unexpected)}. "
        f"Expected: {sorted(self.feed_tensors)}"
      )
    feeds = {self.feed_tensors[key]: x for key, x in input_dict.items() if x is not None}
    return self.session.run(self.fetch_tensors, feeds)

  def __repr__(self) -> str:
    return f"Predictor with feed tensors {self.feed_tensors} and fetch_tensors {self.fetch_tensors}"
