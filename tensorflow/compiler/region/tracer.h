#pragma once

#include "tensorflow/compiler/region/listing.h"
#include "tensorflow/core/graph/graph.h"

namespace headrace {

// A region's graph, with what tracing needs of it.
struct RegionSource {
  Graph graph;
  std::vector<NodeId> order;                     // Topological, and as near as can be to its own.
  std::vector<std::shared_ptr<Kernel>> kernels;  // By node; null for those that need none.
  Device* device;
};

// By node: outputs that follow from constants alone, which all of a region's programs share.
using FoldedValues = absl::flat_hash_map<const NodeInfo*, std::vector<Tensor>>;

// Follows the region with the shapes of `inputs`. Whatever follows from those shapes and from
// constants is computed now. A small input whose value decides a shape is taken for a constant.
// Fails if a shape rule does.
absl::StatusOr<Listing> Trace(const RegionSource& region, FoldedValues& folded,
                              absl::Span<const Value> inputs, Step& step);

// A region that reads and writes some of a row of places, as a part of a loop does.
struct Stage {
  const RegionSource* region;
  std::vector<int> arguments;  // The place of each.
  int first_result;
  bool is_output = false;  // Its results are also the listing's next outputs.
};

// Follows one stage after another, into one listing whose inputs are the places.
absl::StatusOr<Listing> Trace(absl::Span<const Stage> stages, absl::Span<const Value> places,
                              Step& step);

}  // namespace headrace
