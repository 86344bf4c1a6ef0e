"""Finds, copies and rewires the operations of a graph that no session has run yet."""

from tensorflow.contrib.graph_editor.reroute import (
  add_control_inputs,
  remove_control_inputs,
  reroute_ts,
  swap_ts,
)
from tensorflow.contrib.graph_editor.select import (
  filter_ops,
  filter_ops_from_regex,
  filter_ts,
  filter_ts_from_regex,
  get_backward_walk_ops,
  get_forward_walk_ops,
  get_walks_intersection_ops,
  select_ops,
)
from tensorflow.contrib.graph_editor.subgraph import SubGraphView, make_list_of_op, make_view
from tensorflow.contrib.graph_editor.transform import copy_with_input_replacements, graph_replace

sgv = make_view

__all__ = [
  "SubGraphView",
  "add_control_inputs",
  "copy_with_input_replacements",
  "filter_ops",
  "filter_ops_from_regex",
  "filter_ts",
  "filter_ts_from_regex",
  "get_backward_walk_ops",
  "get_forward_walk_ops",
  "get_walks_intersection_ops",
  "graph_replace",
  "make_list_of_op",
  "make_view",
  "remove_control_inputs",
  "reroute_ts",
  "select_ops",
  "sgv",
  "swap_ts",
]
