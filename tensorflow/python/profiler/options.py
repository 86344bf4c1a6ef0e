"""The options of a report, checked."""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

# From a measure's name in the options to its field in the protos.
MEASURES = {
  "params": "parameters",
  "float_ops": "float_ops",
  "bytes": "requested_bytes",
  "peak_bytes": "peak_bytes",
  "residual_bytes": "residual_bytes",
  "output_bytes": "output_bytes",
  "micros": "exec_micros",
  "accelerator_micros": "accelerator_exec_micros",
  "cpu_micros": "cpu_exec_micros",
  "occurrence": "run_count",
}
_DESCRIPTIONS = ("device", "op_types", "input_shapes")


@dataclasses.dataclass
class Options:
  """docs/guide/profiling.md describes the fields. `minimums` is by field of the protos."""

  max_depth: int = 10000
  step: int = -1
  order_by: str = "name"
  account_type_regexes: Sequence[str] = (".*",)
  start_name_regexes: Sequence[str] = (".*",)
  trim_name_regexes: Sequence[str] = ()
  show_name_regexes: Sequence[str] = (".*",)
  hide_name_regexes: Sequence[str] = ()
  account_displayed_op_only: bool = False
  select: Sequence[str] = ()
  output: str = "stdout"
  dump_to_file: str = ""
  minimums: dict[str, int] = dataclasses.field(default_factory=dict)

  @classmethod
  def parse(cls, given: Mapping[str, Any]) -> Self:
    rest = dict(given)
    minimums = {field: rest.pop(f"min_{name}", 0) for name, field in MEASURES.items()}
    known = [field.name for field in dataclasses.fields(cls) if field.name != "minimums"]
    _check("option", rest, [*known, *(f"min_{name}" for name in MEASURES)])
    for name, value in rest.items():
      if isinstance(value, str) and (name == "select" or name.endswith("_regexes")):
        raise TypeError(f"The profiler's option {name} must be a list, but is {value!r}.")
    options = cls(**rest, minimums=minimums)
    if options.dump_to_file:
      options.output = f"file:outfile={options.dump_to_file}"
    _check("order_by", [options.order_by], ["name", "depth", *MEASURES])
    _check("select", options.select, [*MEASURES, *_DESCRIPTIONS])
    _check("output", [options.output_kind], ["stdout", "none", "file", "timeline"])
    if options.output_kind in ("file", "timeline") and not options.output_path:
      raise ValueError(
        f"The output {options.output!r} must be '{options.output_kind}:outfile=PATH'."
      )
    return options

  @property
  def output_kind(self) -> str:
    return self.output.partition(":")[0] or "none"

  @property
  def output_path(self) -> str:
    return self.output.partition(":outfile=")[2]


def matches(patterns: Iterable[str], *names: str) -> bool:
  """Returns whether a pattern matches the whole of a name."""
  return any(re.fullmatch(pattern, name) for pattern in patterns for name in names)


def _check(what: str, given: Iterable[str], allowed: Sequence[str]) -> None:
  for name in given:
    if name not in allowed:
      raise ValueError(f"The profiler has no {what} {name!r}. It has: {', '.join(allowed)}.")
