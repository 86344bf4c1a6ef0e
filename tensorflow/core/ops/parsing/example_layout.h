// The attributes of the four ops that parse examples, read into one form.
#pragma once

#include <vector>

#include "tensorflow/core/framework/node_info.h"

namespace headrace {

// The features that a node takes from one map of each record. Their outputs are consecutive: the
// sparse ones' indices, then their values, then their shapes; then the dense ones' values.
struct FeatureGroup {
  int num_sparse() const { return static_cast<int>(sparse_types.size()); }
  int num_dense() const { return static_cast<int>(dense_types.size()); }
  int first_dense_output() const { return first_output + 3 * num_sparse(); }
  int end_output() const { return first_dense_output() + num_dense(); }

  DataTypes sparse_types;
  DataTypes dense_types;
  std::vector<PartialShape> dense_shapes;  // An unknown first size asks for padding.
  int first_output = 0;
};

struct ExampleLayout {
  bool is_batch = false;     // Whether the records, and so the outputs, have a batch axis.
  bool is_sequence = false;  // Whether the records are SequenceExamples.
  FeatureGroup features;     // Of a SequenceExample, its context.
  FeatureGroup lists;        // With a batch, the dense lists' lengths are the last outputs.
  int first_default = 0;     // The input with the first dense feature's default.
};

// Fails unless the attributes agree with each other.
absl::StatusOr<ExampleLayout> ReadExampleLayout(const NodeInfo& node);

}  // namespace headrace
