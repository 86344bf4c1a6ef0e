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

  // By node: outputs that follow from constants alone, which all of the region's programs share.
  absl::flat_hash_map<NodeId, std::vector<Tensor>> folded = {};
};

// Follows the region with the shapes of `inputs`. Whatever follows from those shapes and from
// constants is computed now. A small input whose value decides a shape is taken for a constant.
// Fails if a shape rule does.
absl::StatusOr<Listing> Trace(RegionSource& region, absl::Span<const Value> inputs, Step& step);

}  // namespace headrace
