#include "tensorflow/core/kernels/random/random_source.h"

#include <random>

namespace headrace {

void RandomSource::Init(const NodeInfo& node) {
  if (node.FindAttr<int64_t>("seed") == nullptr) {
    seed_input_ = node.InputRange("seed").begin;
    return;
  }
  start_.key = node.attr<int64_t>("seed");
  start_.stream = node.attr<int64_t>("seed2");
  if (start_.key == 0 && start_.stream == 0) {
    std::random_device entropy;
    start_.key = Philox::Join(entropy(), entropy());
    start_.stream = Philox::Join(entropy(), entropy());
  }
}

Philox RandomSource::Reserve(const KernelContext& ctx, uint64_t blocks) {
  if (seed_input_ < 0) return start_.Skip(reserved_.fetch_add(blocks, std::memory_order_relaxed));
  // Seeds are often consecutive, so they are scrambled first.
  constexpr uint64_t kScramblingKey = 0x02461e293ec8f720;
  const Tensor& seed = ctx.input(seed_input_);
  const Philox scrambler = {kScramblingKey, static_cast<uint64_t>(seed.IntAt(1)),
                            static_cast<uint64_t>(seed.IntAt(0))};
  const Philox::Block mixed = scrambler.Generate();
  return {Philox::Join(mixed[0], mixed[1]), Philox::Join(mixed[2], mixed[3]), 0};
}

}  // namespace headrace
