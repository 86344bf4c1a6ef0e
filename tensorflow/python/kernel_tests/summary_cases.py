"""Ops that yield summaries. Their outputs are messages, which their tests take apart."""

from tensorflow.python.kernel_tests.op_case import TestedIn

CASES = [
  TestedIn(
    "tensorflow/python/summary/summary_test.py",
    "ScalarSummary",
    "HistogramSummary",
    "ImageSummary",
    "AudioSummary",
    "AudioSummaryV2",
    "TensorSummary",
    "TensorSummaryV2",
    "MergeSummary",
  )
]
