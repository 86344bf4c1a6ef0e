"""Ops on whole files and on checkpoints."""

from tensorflow.python.framework import ops
from tensorflow.python.ops import gen_io_ops
from tensorflow.python.util.tf_export import tf_export

read_file = tf_export("io.read_file", "read_file")(gen_io_ops.read_file)
write_file = tf_export("io.write_file", "write_file")(gen_io_ops.write_file)
matching_files = tf_export("io.matching_files", "matching_files")(gen_io_ops.matching_files)

ops.NotDifferentiable("ReadFile")
ops.NotDifferentiable("MatchingFiles")
ops.NotDifferentiable("GenerateVocabRemapping")
ops.NotDifferentiable("LoadAndRemapMatrix")
