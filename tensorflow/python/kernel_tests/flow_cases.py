"""Ops that only make sense together, and so have tests of their own."""

from tensorflow.python.kernel_tests.op_case import TestedIn

_ACCESSES = ["Close", "Concat", "Gather", "Grad", "Read", "Scatter", "Size", "Split", "Write"]

CASES = [
  TestedIn(
    "tensorflow/python/ops/control_flow_cond_test.py",
    *["Merge", "NoOp", "RefMerge", "RefSwitch", "Switch"],
  ),
  TestedIn(
    "tensorflow/python/ops/control_flow_while_test.py",
    *[
      "ControlTrigger",
      "Enter",
      "Exit",
      "LoopCond",
      "NextIteration",
      "RefEnter",
      "RefExit",
      "RefNextIteration",
    ],
  ),
  TestedIn(
    "tensorflow/python/ops/logging_ops_test.py",
    *["Assert", "Print", "PrintV2", "StringFormat", "Timestamp"],
  ),
  TestedIn(
    "tensorflow/python/ops/tensor_array_ops_test.py",
    *["StackCloseV2", "StackPopV2", "StackPushV2", "StackV2", "TensorArrayV3"],
    *(f"TensorArray{access}V3" for access in _ACCESSES),
  ),
]
