"""Simplifies a frozen GraphDef that will only be run forwards."""

import argparse
from collections.abc import Sequence

from tensorflow.core.framework import graph_pb2
from tensorflow.python.framework import graph_io
from tensorflow.python.tools import command_line, optimize_for_inference_lib
from tensorflow.python.tools.command_line import split_names


def main(argv: Sequence[str] | None = None) -> None:
  parser = argparse.ArgumentParser("optimize_for_inference", description=__doc__)
  parser.add_argument("--input", required=True, help="A GraphDef file")
  parser.add_argument("--output", required=True, help="The file to write")
  parser.add_argument("--input_names", required=True, help="Nodes to feed, comma-separated")
  parser.add_argument("--output_names", required=True, help="Nodes to keep, comma-separated")
  parser.add_argument("--placeholder_type_enum", default="1", help="The inputs' DataType numbers")
  command_line.add_switch(parser, "--frozen_graph", True, "Write binary, not text")
  command_line.add_switch(parser, "--toco_compatible", False, "Always holds")
  flags = parser.parse_args(argv)
  with command_line.errors_as_messages(parser):
    types = [int(number) for number in split_names(flags.placeholder_type_enum)]
    optimized = optimize_for_inference_lib.optimize_for_inference(
      graph_io.read_message(graph_pb2.GraphDef, flags.input),
      split_names(flags.input_names),
      split_names(flags.output_names),
      types[0] if len(types) == 1 else types,
    )
    graph_io.write_message(optimized, flags.output, as_text=not flags.frozen_graph)


if __name__ == "__main__":
  main()
