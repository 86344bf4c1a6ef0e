// Kernels that run graphs of their own: the compiler's regions and loops.
#pragma once

#include <mutex>
#include <optional>

#include "tensorflow/compiler/graph/loops.h"
#include "tensorflow/compiler/region/region.h"
#include "tensorflow/core/common_runtime/executor.h"

namespace headrace {

// A graph in which nothing blocks, which runs to its end on the calling thread. Thread-safe.
class Subgraph {
 public:
  explicit Subgraph(std::unique_ptr<const Plan> plan) { executor_.emplace(std::move(plan)); }
  explicit Subgraph(std::unique_ptr<const Region> region) : region_(std::move(region)) {}

  // Takes the inputs. A failure has cancelled the step.
  absl::Status Run(LocalStep& step, absl::Span<Value> inputs, absl::Span<Value> outputs) const;

  // What Run would use for these inputs, if it is a program. Reads the variables among them.
  std::shared_ptr<const Program> ProgramFor(LocalStep& step, absl::Span<Value> inputs) const;

  const Region* region() const { return region_.get(); }  // Null if it is not one.

 private:
  const std::unique_ptr<const Region> region_;

  // A region's is made only if it is ever needed.
  mutable std::once_flag planned_;
  mutable std::optional<Executor> executor_;
};

std::shared_ptr<Kernel> NewRegionKernel(std::unique_ptr<const Subgraph> region);

// The parts' graphs are not used: `condition`, `prelude` and `body` stand for them.
std::shared_ptr<Kernel> NewLoopKernel(const OutlinedLoop& loop,
                                      std::unique_ptr<const Subgraph> condition,
                                      std::unique_ptr<const Subgraph> prelude,
                                      std::unique_ptr<const Subgraph> body);

}  // namespace headrace
