"""The debugger's prompt."""

import argparse
import dataclasses
import math
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from tensorflow.python.debug.lib import debug_data
from tensorflow.python.framework import errors_location
from tensorflow.python.util import nest

Filter = Callable[[debug_data.DebugTensorDatum, Any], bool]

_TENSOR = re.compile(r"(?P<node>[^:\[]+)(?::(?P<slot>\d+))?(?:\[(?P<index>.*)\])?")


@dataclasses.dataclass
class Order:
  """How to go on."""

  runs_left: float = 1  # Only the last is looked at.
  dumps: bool = True
  profiles: bool = False
  filter: str | None = None  # Go on until a tensor passes it.
  excluded: str | None = None
  patterns: dict[str, Any] = dataclasses.field(default_factory=dict)  # For `watch_graph`.


class _Parser(argparse.ArgumentParser):
  """Never ends the program."""

  def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
    raise ValueError((message or "").strip())


class Prompt:
  """Takes commands about one run. Before the run there is no `dump`."""

  def __init__(
    self, run: Any, filters: Mapping[str, Filter], dump: debug_data.DebugDumpDir | None = None
  ) -> None:
    self._run = run
    self._filters = filters
    self._dump = dump
    self._parser = _Parser(prog="", usage="COMMAND [-h] ...", add_help=False)
    self._commands = self._parser.add_subparsers(title="commands", metavar="", prog="")

    add = self._command("run r", self._go_on, "Run, and show the tensors")
    add("-t", "--times", type=int, default=1, help="run this often, and show the last")
    add("-n", "--no_debug", action="store_true", help="dump nothing")
    add("-f", "--till_filter_pass", choices=filters, help="run until a tensor passes this")
    add("-fenn", "--filter_exclude_node_names", help="nodes that the filter skips")
    add("-p", "--profile", action="store_true", help="show time and memory instead")
    for kind in "node_name", "op_type", "tensor_dtype":
      add(f"--{kind}_filter", help="dump only what matches")
    add = self._command("list_tensors lt", self._list_tensors, "List the dumped tensors")
    add("-f", "--tensor_filter", choices=filters)
    add("-n", "--node_name_filter", default="")
    add("-t", "--op_type_filter", default="")
    add = self._command("print_tensor pt", self._print_tensor, "Print a tensor, or a slice")
    add("tensor", help="such as loss:0 or hidden/Relu[0, :5]")
    add("-a", "--all", action="store_true", help="leave out no element")
    add("-n", "--number", type=int, help="which of a loop's iterations")
    add("-s", "--numeric_summary", action="store_true")
    add("-w", "--write_path", help="also save it with numpy.save")
    add = self._command("node_info ni", self._node_info, "Describe a node, and where it was built")
    add("node")
    add("-a", "--attributes", action="store_true")
    add("-t", "--traceback", action="store_true", help="show every call, the library's too")
    add = self._command("list_inputs li", self._list_inputs, "List what a node reads")
    add("node")
    add("-r", "--recursive", action="store_true")
    self._command("list_outputs lo", self._list_outputs, "List what reads a node")("node")
    self._command("print_feed pf", self._print_feed, "Print a fed value")("tensor")
    self._command("run_info ri", self._run_info, "List the run's fetches and feeds")
    self._command("help h", lambda _: self._parser.print_help(), "List the commands")
    self._command("exit quit", lambda _: sys.exit(1), "End the program")

  def _command(self, names: str, action: Callable[[Any], Any], text: str) -> Callable[..., Any]:
    name, *aliases = names.split()
    parser = self._commands.add_parser(name, aliases=aliases, help=text, description=text)
    parser.set_defaults(action=action)
    return parser.add_argument

  def ask(self, state: str, *first_command: str) -> Order:
    """Takes commands until one says how to go on. At the end of the input, debugging ends."""
    print(f"Run #{self._run.run_call_count} {state}")
    order = self._obey(shlex.join(first_command or ["run_info"]))
    while order is None:
      try:
        order = self._obey(input("tfdbg> "))
      except EOFError:
        order = Order(math.inf)
    return order

  def _obey(self, line: str) -> Order | None:
    try:
      words = shlex.split(re.sub(r"\[[^\]]*\]", lambda index: index[0].replace(" ", ""), line))
      arguments = self._parser.parse_args(words)
      return arguments.action(arguments) if words else None
    except (ValueError, LookupError, OSError, TypeError, re.error) as error:
      print(error)
      return None

  @property
  def _dumped(self) -> debug_data.DebugDumpDir:
    if self._dump is None:
      raise ValueError("Nothing has run yet. Type `run`.")
    return self._dump

  def _go_on(self, arguments: Any) -> Order:
    kinds = "node_name", "op_type", "tensor_dtype"
    patterns = {f"{kind}_regex_whitelist": getattr(arguments, f"{kind}_filter") for kind in kinds}
    excluded = arguments.filter_exclude_node_names
    for pattern in filter(None, [*patterns.values(), excluded]):
      re.compile(pattern)
    how = not arguments.no_debug, arguments.profile, arguments.till_filter_pass
    return Order(arguments.times, *how, excluded, patterns)

  def _run_info(self, _: Any) -> None:
    for title, items in ("Fetches", self._run.fetches), ("Feeds", list(self._run.feed_dict or ())):
      print(f"{title}:", ", ".join(map(_name, nest.flatten(items))) or "none")

  def _list_tensors(self, arguments: Any) -> None:
    dump = self._dumped
    passes = arguments.tensor_filter and self._filters[arguments.tensor_filter]
    print(f"{'t (ms)':>10} {'Bytes':>10}  {'Op':<24} Tensor")
    for datum in dump.find(passes) if passes else dump.dumped_tensor_data:
      op = dump.node_op_type(datum.node_name)
      is_named = re.match(arguments.node_name_filter, datum.node_name)
      if is_named and re.match(arguments.op_type_filter, op):
        time = (datum.timestamp - (dump.t0 or 0)) / 1000
        print(f"{time:10.3f} {datum.dump_size_bytes:10}  {op:<24} {datum.tensor_name}")

  def _print_tensor(self, arguments: Any) -> None:
    parts = _TENSOR.fullmatch(arguments.tensor)
    if parts is None:
      raise ValueError(f"{arguments.tensor!r} is not a tensor's name.")
    name = f"{parts['node']}:{parts['slot'] or 0}"
    data = self._dumped.watch_key_to_data(f"{name}:DebugIdentity")
    if not data:
      raise ValueError(f"{name} was not dumped. `lt` lists what was.")
    if arguments.number not in range(len(data)) and (len(data), arguments.number) != (1, None):
      raise ValueError(f"{name} has {len(data)} value(s). Pick one with -n, counting from 0.")
    value = data[arguments.number or 0].get_tensor()
    if not isinstance(value, np.ndarray):
      return print(value)
    if parts["index"]:
      value = np.asarray(value[tuple(map(_index, parts["index"].split(",")))])
    print(f"{arguments.tensor}: dtype {value.dtype}, shape {value.shape}")
    if arguments.numeric_summary and value.dtype.kind in "fiub":
      finite = value[np.isfinite(value)].astype(np.float64)
      print(f"{np.isnan(value).sum()} NaN, {np.isinf(value).sum()} infinite, {finite.size} finite")
      if finite.size:
        print(*(f"{x} {getattr(finite, x)():g}" for x in ("min", "max", "mean", "std")), sep=", ")
    print(np.array2string(value, threshold=sys.maxsize if arguments.all else None))
    if arguments.write_path:
      np.save(arguments.write_path, value)

  def _print_feed(self, arguments: Any) -> None:
    for key, value in (self._run.feed_dict or {}).items():
      if _name(key) in (arguments.tensor, f"{arguments.tensor}:0"):
        return print(value)
    raise ValueError(f"{arguments.tensor} is not fed. `ri` lists what is.")

  def _node_info(self, arguments: Any) -> None:
    dump, name = self._dumped, arguments.node.partition(":")[0]
    print(f"{name}: {dump.node_op_type(name)} on {dump.node_device(name)}")
    print("Inputs:", ", ".join(map(self._label, dump.node_inputs(name))) or "none")
    print("Read by:", ", ".join(map(self._label, dump.node_recipients(name))) or "none")
    for key, value in sorted(dump.node_attributes(name).items()) if arguments.attributes else ():
      print(f"{key}: {' '.join(str(value).split())[:200]}")
    for frame in dump.node_traceback(name):
      if arguments.traceback or errors_location.is_users(frame.filename):
        print(f"  {frame.filename}:{frame.lineno}: {frame.line}")

  def _list_inputs(self, arguments: Any) -> None:
    find = self._dumped.transitive_inputs if arguments.recursive else self._dumped.node_inputs
    self._list_nodes(find(arguments.node.partition(":")[0]))

  def _list_outputs(self, arguments: Any) -> None:
    self._list_nodes(self._dumped.node_recipients(arguments.node.partition(":")[0]))

  def _list_nodes(self, names: list[str]) -> None:
    for name in names:
      print(self._label(name))

  def _label(self, name: str) -> str:
    """Returns a name with its op. A node that stands for a feed or a fetch goes by its tensor."""
    dump, node = self._dumped, name.partition(":")[0]
    op = dump.node_op_type(node)
    if op == "_Arg":
      return f"{dump.core_metadata.input_names[dump.node_attributes(node)['index'].i]} (fed)"
    return f"{dump.node_inputs(node)[0]} (fetched)" if op == "_Retval" else f"{name} ({op})"


def _name(element: Any) -> str:
  return getattr(element, "name", None) or str(element)


def _index(text: str) -> Any:
  """Parses "3", "1:", "::2" or "..."."""
  if text == "...":
    return ...
  return slice(*(int(x) if x else None for x in text.split(":"))) if ":" in text else int(text)
