"""A notation for networks, and the code that builds from it.

A step is `NAME[@HxW][:CHANNELS][/STRIDE][V][~STDDEV]`. With channels it is a convolution; without,
it pools: the mean if the name starts with "Avg", and else the maximum. The window is the `HxW` that
ends the name, unless `@` gives it. A name that starts with a digit gets the prefix "Conv2d_". `V`
pads "VALID", not "SAME". `~` asks for truncated normal weights.

Steps in a row are parted by spaces. `A+B` applies both to one input and joins their channels, as
does `|` for whole branches.
"""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

import tensorflow as tf
from tensorflow.contrib import layers

EndPoints = dict[str, tf.Tensor]
Result = tuple[tf.Tensor, EndPoints]

_STEP = re.compile(
  r"(?P<name>\w+)(@(?P<window>\w+))?(:(?P<channels>\d+))?(/(?P<stride>\d))?(?P<valid>V)?(~(?P<stddev>.+))?"
)


def trunc_normal(stddev: float) -> Any:
  """Returns a truncated normal initializer."""
  return tf.truncated_normal_initializer(0.0, stddev)


@dataclasses.dataclass
class Builder:
  """Applies steps. Channels are scaled by `depth_multiplier`, but not below `min_depth`."""

  min_depth: int = 1
  depth_multiplier: float = 1.0
  overrides: dict[str, Any] = dataclasses.field(default_factory=dict)  # For every layer.

  def __post_init__(self) -> None:
    if self.depth_multiplier <= 0:
      raise ValueError(f"depth_multiplier is not greater than zero: {self.depth_multiplier}")

  def depth(self, channels: int) -> int:
    """Returns a scaled number of channels."""
    return max(int(channels * self.depth_multiplier), self.min_depth)

  def step(self, net: tf.Tensor, text: str) -> tf.Tensor:
    """Applies one step."""
    if "+" in text:
      return tf.concat([self.step(net, part) for part in text.split("+")], 3)
    step: Any = _STEP.fullmatch(text)
    name = _full_name(text)
    window = [int(size) for size in (step["window"] or name.rpartition("_")[2]).split("x")]
    options = {
      "stride": int(step["stride"] or 1),
      "padding": "VALID" if step["valid"] else "SAME",
      "scope": name,
    } | self.overrides
    if not step["channels"]:
      return (layers.avg_pool2d if name.startswith("Avg") else layers.max_pool2d)(
        net, window, **options
      )
    if step["stddev"]:
      options["weights_initializer"] = trunc_normal(float(step["stddev"]))
    return layers.conv2d(net, self.depth(int(step["channels"])), window, **options)

  def row(self, net: tf.Tensor, text: str) -> tf.Tensor:
    """Applies steps one after the other."""
    for step in text.split():
      net = self.step(net, step)
    return net

  def branches(self, net: tf.Tensor, text: str) -> tf.Tensor:
    """Applies rows side by side, in the scopes "Branch_0" and so on, and joins their channels."""
    outputs = []
    for number, row in enumerate(text.split("|")):
      with tf.variable_scope(f"Branch_{number}"):
        outputs.append(self.row(net, row))
    return tf.concat(outputs, 3)

  def stages(self, net: tf.Tensor, stages: Mapping[str, Any], final_endpoint: str) -> Result:
    """Applies stages, each a step, branches or a function, and returns all their outputs too."""
    if final_endpoint not in stages:
      raise ValueError(f"Unknown final endpoint {final_endpoint}. There are: {', '.join(stages)}")
    end_points = {}
    for name, stage in stages.items():
      if callable(stage):
        net = stage(net)
      elif "|" in stage:
        with tf.variable_scope(name):
          net = self.branches(net, stage)
      else:
        net = self.step(net, stage)
      end_points[name] = net
      if name == final_endpoint:
        break
    return net, end_points


def _full_name(step: str) -> str:
  name = re.split(r"\W", step)[0]
  return f"Conv2d_{name}" if name[0].isdigit() else name


def named(row: str) -> dict[str, str]:
  """Makes each step a stage of the same name."""
  return {_full_name(step): step for step in row.split()}
