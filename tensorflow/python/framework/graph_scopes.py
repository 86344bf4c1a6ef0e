"""The `with` blocks that affect the operations made inside them."""

import contextlib
import re
import threading
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tensorflow.python.framework import device as device_names
from tensorflow.python.framework.operation import Operation
from tensorflow.python.framework.tensor import Tensor

VALID_NAME = re.compile(r"[A-Za-z0-9.][A-Za-z0-9_.\-/]*")
_VALID_INNER_NAME = re.compile(r"[A-Za-z0-9_.\-/]*")

DeviceFunction = Callable[[Operation], Any]


class _Dependencies:
  """One `control_dependencies` block."""

  def __init__(self, ops: list[Operation]) -> None:
    self.ops = ops
    self.made_inside: set[Operation] = set()


class _Scopes(threading.local):
  """The blocks that one thread is in. Tuples list the outermost first."""

  name = ""
  container = ""
  devices: tuple[str | DeviceFunction, ...] = ()  # Neighbouring names are merged into one.
  colocated: tuple[Operation, ...] = ()
  dependencies: tuple[_Dependencies, ...] = ()
  gradient_overrides: Mapping[str, str] = {}
  original_op: Operation | None = None

  @contextlib.contextmanager
  def changed(self, **fields: Any) -> Iterator[None]:
    before = {field: getattr(self, field) for field in fields}
    vars(self).update(fields)
    try:
      yield
    finally:
      vars(self).update(before)


class GraphScopes:
  """The part of a Graph that tracks names, devices and dependencies. Each thread has its own."""

  def __init__(self) -> None:
    self._lock = threading.RLock()
    self._scopes = _Scopes()
    self._names_in_use: dict[str, int] = {}  # In lower case -> the next suffix to try.
    # Its `add_op(op)` is called for each new operation.
    self._control_flow_context: Any = None

  def as_graph_element(
    self, obj: Any, allow_tensor: bool = True, allow_operation: bool = True
  ) -> Any:
    raise NotImplementedError

  def switch_to_thread_local(self) -> None:
    """Does nothing, since scopes always belong to the thread that entered them."""

  def _get_control_flow_context(self) -> Any:
    return self._control_flow_context

  def _set_control_flow_context(self, context: Any) -> None:
    self._control_flow_context = context

  def unique_name(self, name: str, mark_as_used: bool = True) -> str:
    """Returns `name` in the current name scope, with a suffix such as "_1" if it is taken."""
    if scope := self._scopes.name:
      name = f"{scope}/{name}"
    key = name.lower()
    with self._lock:
      number = self._names_in_use.get(key, 0)
      while number and f"{key}_{number}" in self._names_in_use:
        number += 1
      suffix = f"_{number}" if number else ""
      if mark_as_used:
        self._names_in_use[key + suffix] = 1
        self._names_in_use[key] = number + 1
    return name + suffix

  def get_name_scope(self) -> str:
    """Returns the current name scope, without a final slash."""
    return self._scopes.name

  # Programs read and set this.
  _name_stack = property(
    get_name_scope, lambda self, name: setattr(self._scopes, "name", name or "")
  )

  def _open_name_scope(self, name: str | None) -> str:
    """Returns the prefix that `name_scope(name)` would give, and reserves it."""
    if not name:
      return ""
    if not (_VALID_INNER_NAME if self._scopes.name else VALID_NAME).fullmatch(name):
      raise ValueError(f"'{name}' is not a valid scope name")
    return name if name.endswith("/") else self.unique_name(name) + "/"

  @contextlib.contextmanager
  def name_scope(self, name: str | None) -> Iterator[str]:
    """Prefixes the names of new operations, and yields the prefix.

    Such a prefix, which ends in "/", re-enters its scope. None or "" goes back to the top level.
    """
    prefix = self._open_name_scope(name)
    with self._scopes.changed(name=prefix[:-1]):
      yield prefix

  @contextlib.contextmanager
  def device(self, device_name_or_function: Any) -> Iterator[None]:
    """Asks for new operations to run on a device.

    The open parts of a name are filled from enclosing blocks. A function is given each new
    Operation and returns its device. None cancels the enclosing blocks.
    """
    request, devices = device_name_or_function, self._scopes.devices
    if request is None:
      devices = ()
    elif callable(request):
      devices = (*devices, request)
    elif not isinstance(request, str | device_names.DeviceSpec):
      raise TypeError(f"A device must be a name, a DeviceSpec, a function or None: {request!r}")
    elif devices and isinstance(devices[-1], str):
      name = device_names.merge_names(devices[-1], device_names.as_string(request))
      devices = (*devices[:-1], name)
    else:
      devices = (*devices, device_names.canonical_name(request))
    with self._scopes.changed(devices=devices):
      yield

  @contextlib.contextmanager
  def colocate_with(self, op: Any, ignore_existing: bool = False) -> Iterator[None]:
    """Makes new operations share a device with `op`, whatever enclosing `device` blocks say.

    With `ignore_existing`, enclosing `colocate_with` blocks are cancelled, and `op` may be None.
    """
    if op is None and not ignore_existing:
      raise ValueError("Trying to reset colocation (op is None) but ignore_existing is not True")
    colocated = () if ignore_existing else self._scopes.colocated
    if op is not None:
      colocated = (*colocated, op if isinstance(op, Operation) else op.op)
    with self._scopes.changed(colocated=colocated, devices=()):
      yield

  def _apply_device_scopes(self, op: Operation) -> None:
    scopes = self._scopes
    for request in reversed(scopes.devices):
      is_name = isinstance(request, str)
      op._set_device(device_names.merge_names(request, op.device) if is_name else request(op))  # type: ignore[operator]
    for other in scopes.colocated:
      if other.device:
        op._set_device(other.device)
        break

  def _apply_device_functions(self, op: Any) -> None:
    """Tells a stand-in for an operation where it would go, if anywhere. Keras asks this way."""
    probe: Any = types.SimpleNamespace(name="", type="", device="", node_def=None)
    probe._set_device = lambda device: setattr(probe, "device", device_names.as_string(device))
    self._apply_device_scopes(probe)
    if probe.device:
      op._set_device(device_names.DeviceSpec.from_string(probe.device))

  def control_dependencies(
    self, control_inputs: Iterable[Any] | None
  ) -> contextlib.AbstractContextManager[None]:
    """Makes new operations wait for `control_inputs`, which are operations or tensors.

    None cancels the enclosing blocks, and steps outside any `cond` or `while_loop`.
    """
    if control_inputs is None:
      return self._without_dependencies()
    ops = []
    for item in control_inputs:
      is_sparse = hasattr(item, "indices") and hasattr(item, "op")
      element = self.as_graph_element(item.op if is_sparse else item)
      ops.append(element.op if isinstance(element, Tensor) else element)
    return self._with_dependencies(_Dependencies(ops))

  @contextlib.contextmanager
  def _with_dependencies(self, block: _Dependencies) -> Iterator[None]:
    with self._scopes.changed(dependencies=(*self._scopes.dependencies, block)):
      yield

  @contextlib.contextmanager
  def _without_dependencies(self) -> Iterator[None]:
    context, self._control_flow_context = self._control_flow_context, None
    try:
      with self._scopes.changed(dependencies=()):
        yield
    finally:
      self._control_flow_context = context

  def _control_inputs_for(self, inputs: Sequence[Tensor]) -> list[Operation]:
    """Returns what a new operation must wait for, less what its inputs already wait for."""
    producers = {tensor.op for tensor in inputs}
    blocks = [b for b in self._scopes.dependencies if b.made_inside.isdisjoint(producers)]
    return list({op: None for block in blocks for op in block.ops if op not in producers})

  @contextlib.contextmanager
  def container(self, container_name: str) -> Iterator[str]:
    """Puts new variables, queues and tables in a container, which `Session.reset` can clear."""
    with self._scopes.changed(container=container_name):
      yield container_name

  @contextlib.contextmanager
  def gradient_override_map(self, op_type_map: Mapping[str, str]) -> Iterator[None]:
    """Gives new operations of each type the gradient that is registered under another name."""
    if not isinstance(op_type_map, Mapping) or not all(
      isinstance(name, str) for pair in op_type_map.items() for name in pair
    ):
      raise TypeError(f"op_type_map must be a dictionary mapping strings to strings: {op_type_map}")
    with self._scopes.changed(
      gradient_overrides={**self._scopes.gradient_overrides, **op_type_map}
    ):
      yield

  def _original_op(self, op: Operation) -> contextlib.AbstractContextManager[None]:
    """Marks new operations as made on behalf of `op`, as its gradient is."""
    return self._scopes.changed(original_op=op)
