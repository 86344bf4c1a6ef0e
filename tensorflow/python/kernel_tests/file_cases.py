"""The ops on files, which rows cannot express."""

from tensorflow.python.kernel_tests.op_case import TestedIn

CASES = [
  TestedIn("tensorflow/python/lib/io/file_io_test.py", "ReadFile", "WriteFile", "MatchingFiles"),
  TestedIn(
    "tensorflow/python/training/checkpoint_format_test.py",
    *("Save", "SaveSlices", "SaveV2", "Restore", "RestoreSlice", "RestoreV2"),
    *("MergeV2Checkpoints", "ShardedFilename", "ShardedFilespec"),
  ),
  TestedIn(
    "tensorflow/python/training/checkpoint_utils_test.py",
    *("GenerateVocabRemapping", "LoadAndRemapMatrix"),
  ),
]
