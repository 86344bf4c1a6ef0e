#pragma once

#include "tensorflow/compiler/region/program_cache.h"
#include "tensorflow/compiler/region/tracer.h"

namespace headrace {

// A region with the programs that it has been specialised to. Thread-safe.
class Region {
 public:
  // `kernels` are by node. With `dumps`, each new program is printed to stderr.
  Region(Graph graph, std::vector<std::shared_ptr<Kernel>> kernels, Device& device, bool dumps);

  const RegionSource& source() const { return source_; }
  bool dumps() const { return dumps_; }

  // Null if the graph should be run as it is: new shapes keep coming, or a shape rule fails.
  std::shared_ptr<const Program> ProgramFor(absl::Span<const Value> inputs, Step& step) const {
    return programs_.Find(inputs, [&] { return Trace(source_, folded_, inputs, step); });
  }

 private:
  RegionSource source_;
  const bool dumps_;
  mutable ProgramCache programs_;
  mutable FoldedValues folded_;  // Under the cache's lock.
};

}  // namespace headrace
