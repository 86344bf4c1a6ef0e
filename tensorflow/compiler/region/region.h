#pragma once

#include <list>
#include <mutex>

#include "tensorflow/compiler/region/program.h"
#include "tensorflow/compiler/region/tracer.h"

namespace headrace {

// A region with the programs that it has been specialised to. Thread-safe.
class Region {
 public:
  static constexpr size_t kMostPrograms = 64;

  // `kernels` are by node. With `dumps`, each new program is printed to stderr.
  Region(Graph graph, std::vector<std::shared_ptr<Kernel>> kernels, Device& device, bool dumps);

  const RegionSource& source() const { return source_; }

  // Null if the graph should be run as it is: new shapes keep coming, or a shape rule fails.
  std::shared_ptr<const Program> ProgramFor(absl::Span<const Value> inputs, Step& step) const;

 private:
  absl::StatusOr<std::shared_ptr<const Program>> Specialize(absl::Span<const Value> inputs,
                                                            Step& step) const;

  mutable RegionSource source_;  // Only `folded` changes, under the mutex.
  const bool dumps_;

  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<const Program>> programs_;  // The last used first.

  // Specialising spends this, and using a program earns it back.
  static constexpr int64_t kPriceOfProgram = 32;
  static constexpr int64_t kMostCredit = kMostPrograms * kPriceOfProgram;
  mutable int64_t credit_ = kMostCredit;
};

}  // namespace headrace
