// A graph as it is stored.
#pragma once

#include <vector>

#include "tensorflow/core/framework/function_library.h"
#include "tensorflow/core/public/version.h"

namespace headrace {

// Which release wrote a graph, and which may read it. By default, this release wrote it.
struct VersionDef {
  int producer = TF_GRAPH_DEF_VERSION;
  int min_consumer = TF_GRAPH_DEF_VERSION_MIN_CONSUMER;
  std::vector<int> bad_consumers;
};

struct GraphDef {
  std::vector<NodeDef> nodes;
  FunctionLibrary library;
  VersionDef versions;
};

}  // namespace headrace
