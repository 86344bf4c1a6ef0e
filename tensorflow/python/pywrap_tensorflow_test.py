import numpy as np
import pytest

from tensorflow.python import pywrap_tensorflow as c_api
from tensorflow.python.framework import errors


@pytest.fixture
def graph():
  graph = c_api.TF_NewGraph()
  yield graph
  c_api.TF_DeleteGraph(graph)


@pytest.mark.parametrize(
  "kind, values",
  [
    ("String", [b"a\0b", b""]),
    ("Int", [-(2**63), 7]),
    ("Float", [0.5, float("inf")]),
    ("Bool", [True, False]),
    ("Type", [1, 7]),
    ("Shape", [[2, -1], None, []]),
    ("Tensor", [np.eye(2, dtype=np.int8), np.array(b"a", object), np.zeros(1, [("qint8", "i1")])]),
  ],
)
def test_attributes_come_back_as_given(graph, kind, values):
  cases = [(kind, value) for value in values] + [(f"{kind}List", values), (f"{kind}List", [])]
  for index, (suffix, value) in enumerate(cases):
    description = c_api.TF_NewOperation(graph, "NoOp", f"op{index}")
    getattr(c_api, f"TF_SetAttr{suffix}")(description, "_a", value)
    op = c_api.TF_FinishOperation(description)
    assert repr(getattr(c_api, f"TF_OperationGetAttr{suffix}")(op, "_a")) == repr(value)
    with pytest.raises(errors.InvalidArgumentError, match="no attr named 'b'"):
      getattr(c_api, f"TF_OperationGetAttr{suffix}")(op, "b")


def test_handles_are_equal_when_their_pointers_are(graph):
  op = c_api.TF_FinishOperation(c_api.TF_NewOperation(graph, "NoOp", "op"))
  assert {op: 1, graph: 2}[c_api.TF_GraphOperationByName(graph, "op")] == 1
  assert c_api.TF_GraphNextOperation(graph, 0) == (op, 1)
  assert c_api.TF_GraphNextOperation(graph, 1) == (None, 1)


def test_handle_shapes(graph):
  description = c_api.TF_NewOperation(graph, "Placeholder", "handle")
  c_api.TF_SetAttrType(description, "dtype", 20)
  handle = (c_api.TF_FinishOperation(description), 0)
  c_api.TF_GraphSetHandleShapes(graph, handle, [[2, -1], None], [1, 3])
  assert c_api.TF_GraphGetHandleShapes(graph, handle) == [([2, -1], 1), (None, 3)]


def test_a_wrong_argument_is_an_exception(graph):
  description = c_api.TF_NewOperation(graph, "NoOp", "op")
  for function, arguments, error in [
    (c_api.TF_OperationName, [graph], TypeError),
    (c_api.TF_OperationName, [None], TypeError),
    (c_api.TF_AddInput, [description, 1], TypeError),
    (c_api.TF_SetDevice, [description, "a\0b"], ValueError),
    (c_api.TF_SetAttrInt, [description, "a", 2**63], OverflowError),
    (c_api.TF_SetAttrIntList, [description, "a", [1.5]], TypeError),
    (c_api.TF_SetAttrTensor, [description, "a", np.zeros(1, "M8[s]")], TypeError),
    (c_api.TF_SetAttrValueProto, [description, "a", b"\xff"], errors.InvalidArgumentError),
    (c_api.TF_GraphGetOpDef, [graph, "Missing"], errors.NotFoundError),
  ]:
    with pytest.raises(error):
      function(*arguments)
  c_api.TF_AbandonOperation(description)
