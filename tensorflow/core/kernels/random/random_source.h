// Where a random kernel's numbers come from.
#pragma once

#include <atomic>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/random/philox.h"

namespace headrace {

// Each output owns this many blocks, so that however many it rejects, the others are unaffected.
inline constexpr uint64_t kBlocksPerOutput = 256;

// A node's stream. It is chosen by the attributes `seed` and `seed2`, or by chance if both are
// zero; an op without them is stateless, and has an input named `seed`. Thread-safe.
class RandomSource {
 public:
  void Init(const NodeInfo& node);

  // Returns the start of `blocks` blocks that no other run gets, unless the op is stateless.
  Philox Reserve(const KernelContext& ctx, uint64_t blocks);

 private:
  int seed_input_ = -1;
  Philox start_;
  std::atomic<uint64_t> reserved_ = 0;
};

template <absl::Status (*kCompute)(KernelContext&, RandomSource&)>
class RandomKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    source_.Init(node);
    return absl::OkStatus();
  }
  absl::Status Compute(KernelContext& ctx) override { return kCompute(ctx, source_); }

 private:
  RandomSource source_;
};

}  // namespace headrace
