"""Finds the conds and loops among imported operations, from their edges alone.

An operation stands in the deepest context of those that it waits for. A Switch opens a branch and
an Enter a loop; a Merge and an Exit close them. So a bare GraphDef needs no record of its contexts.
The search waits until they are needed, which spares every graph that is only run.
"""

from collections.abc import Iterable

from tensorflow.python.framework import ops
from tensorflow.python.framework.ops import Operation, Tensor
from tensorflow.python.ops import control_flow_context as contexts
from tensorflow.python.ops import gen_array_ops
from tensorflow.python.ops.control_flow_context import Branch, Cond, Context, Loop, LoopVariable


class ImportedCond(Cond):
  """All the Switches on one predicate in one context. A branch may lack its pivot."""

  def __init__(self, pred: Tensor, outer: Context | None) -> None:
    self.outer = outer
    self.pred = pred
    self.branches = Branch(self, False), Branch(self, True)
    self._switches = {}
    for branch in self.branches:
      branch.allows_fetching = True

  def complete(self) -> None:
    for branch in self.branches:
      if not hasattr(branch, "pivot"):
        with contexts.inside(branch):
          branch.pivot = gen_array_ops.identity(self.pred, name="pivot").op


class ImportedLoop(Loop):
  """A frame. Its variables may lack the stations that nothing needed."""

  def __init__(self, enter: Operation, outer: Context | None) -> None:
    Context.__init__(self, outer)
    self._start(enter.get_attr("frame_name").decode(), enter.get_attr("parallel_iterations"))

  def complete(self) -> None:
    if self._condition is None:
      return
    for variable in self.variables:
      if not hasattr(variable, "final"):
        self._split(variable)
      elif not hasattr(variable, "value"):
        with contexts.inside(self):
          variable.value = gen_array_ops.identity(variable.final.op.inputs[0].op.outputs[1])
    self.pivot = self.variables[0].value.op


def recover(graph: ops.Graph) -> None:
  """Gives every imported operation its context. Adds nothing to the graph."""
  while graph._imports_to_examine:
    search = _Search()
    search.run(graph._imports_to_examine.pop(0))
    graph._imported_constructs += search.constructs
    for loop in search.loops.values():
      loop.back_prop, loop.swap_memory = graph._loop_options.get(loop._condition, (True, False))


def recover_for_gradients(graph: ops.Graph) -> None:
  """Also adds the operations that gradients need, but that were pruned before the export."""
  recover(graph)
  constructs, graph._imported_constructs = graph._imported_constructs, []
  with graph.as_default(), ops.name_scope("imported"):
    for construct in constructs:
      construct.complete()


class _Search:
  """Looks at the operations of one import."""

  def __init__(self) -> None:
    self.constructs: list[ImportedCond | ImportedLoop] = []  # Outer ones first.
    self.loops: dict[tuple[bytes, Loop | None], ImportedLoop] = {}
    self._conds: dict[tuple[Tensor, Context | None], ImportedCond] = {}
    self._variables: dict[Tensor, LoopVariable] = {}  # By its Merge's and its Switch's outputs.
    self._stack_ops: list[Operation] = []

  def run(self, operations: Iterable[Operation]) -> None:
    """`operations` come after their inputs, except that a Merge precedes its NextIteration."""
    for op in operations:
      kind = op.type.removeprefix("Ref")
      if kind == "Merge":
        self._merge(op)
        continue
      homes = [contexts.context_of(tensor) for tensor in op.inputs]
      homes += [other._control_flow_context for other in op.control_inputs]
      home = _deepest([op._control_flow_context, *homes])
      if kind == "ControlTrigger":  # It runs even if they are dead.
        home = _deepest([op._control_flow_context, contexts.loop_of(home)])
      op._control_flow_context = home
      if kind == "Enter":
        self._enter(op, home)
      elif kind == "Switch":
        self._switch(op, home)
      elif kind == "Identity":
        self._identity(op, home)
      elif kind in ("StackPushV2", "StackPopV2"):
        self._stack_ops.append(op)
      elif isinstance(loop := contexts.loop_of(home), ImportedLoop):
        self._station(op, kind, loop)
    self._link_backward_loops()

  def _enter(self, op: Operation, outer: Context | None) -> None:
    key = op.get_attr("frame_name"), contexts.loop_of(outer)
    if key not in self.loops:
      self.loops[key] = ImportedLoop(op, outer)
      self.constructs.append(self.loops[key])
    op._control_flow_context = op._construct = self.loops[key]
    if op.get_attr("is_constant"):
      self.loops[key].invariants[op.outputs[0]] = None

  def _merge(self, op: Operation) -> None:
    back = [x for x in op.inputs if x.op.type.endswith("NextIteration")]
    forward = [x for x in op.inputs if x not in back]
    homes = [contexts.context_of(tensor) for tensor in forward]
    op._control_flow_context = _shared(homes)
    if len(back) == len(forward) == 1 and isinstance(
      loop := forward[0].op._construct, ImportedLoop
    ):
      op._construct = back[0].op._construct = loop
      variable = self._variables[op.outputs[0]] = LoopVariable(
        forward[0].op.inputs[0], op.outputs[0]
      )
      variable.next = back[0]
      loop.variables.append(variable)
    elif len(homes) == 2 and isinstance(homes[0], Branch):
      if set(homes) == set(homes[0].cond.branches):
        op._construct = homes[0].cond

  def _switch(self, op: Operation, home: Context | None) -> None:
    data, pred = op.inputs
    if pred.op.type == "LoopCond":
      if data in self._variables:
        op._construct = data.op._construct
        self._variables.update(dict.fromkeys(op.outputs, self._variables[data]))
      return
    key = _without_identities(pred), home
    if key not in self._conds:
      self._conds[key] = ImportedCond(pred, home)
      self.constructs.append(self._conds[key])
    op._construct = self._conds[key]

  def _identity(self, op: Operation, home: Context | None) -> None:
    source = op.inputs[0].op
    if not source.type.endswith("Switch") or op.control_inputs:
      return
    if op.inputs[0] in self._variables:
      vars(self._variables[op.inputs[0]]).setdefault("value", op.outputs[0])
    elif isinstance(home, Branch) and source.inputs[0] is source.inputs[1]:
      vars(home).setdefault("pivot", op)

  def _station(self, op: Operation, kind: str, loop: ImportedLoop) -> None:
    if kind == "LoopCond":
      loop._condition = op.outputs[0]
    elif kind == "Exit":
      op._control_flow_context = loop.outer
      variable = self._variables.get(op.inputs[0])
      if variable is not None and not hasattr(variable, "final"):
        op._construct, variable.final = loop, op.outputs[0]

  def _link_backward_loops(self) -> None:
    """A loop that pops what another pushed computes its gradient."""
    pushed_in = {}
    for op in sorted(self._stack_ops, key=lambda op: op.type != "StackPushV2"):
      stack, loop = op.inputs[0], contexts.loop_of(op._control_flow_context)
      while contexts.is_captured(stack):
        stack = stack.op.inputs[0]
      if op.type == "StackPushV2":
        pushed_in[stack] = loop
      elif isinstance(loop, ImportedLoop):
        loop.reversed_loop = pushed_in.get(stack) or loop.reversed_loop or loop


def _without_identities(tensor: Tensor) -> Tensor:
  while tensor.op.type == "Identity":
    tensor = tensor.op.inputs[0]
  return tensor


def _deepest(homes: list[Context | None]) -> Context | None:
  return max(homes, key=lambda home: len(home.lineage) if home else 0)


def _shared(homes: list[Context | None]) -> Context | None:
  """Returns the deepest context that holds all of `homes`."""
  around = homes[0].lineage if homes and homes[0] else ()
  return next((context for context in around if all(map(context.encloses, homes))), None)
