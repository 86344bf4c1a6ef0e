// The vector loops of philox.h, compiled once for each instruction set.

#include "tensorflow/core/kernels/random/philox.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/core/kernels/random/philox_loops.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "hwy/contrib/math/math-inl.h"
#include "tensorflow/core/codegen/vector_math-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::ScalableTag<uint32_t>;
using W = hn::Vec<Words>;
constexpr int kLanes = hn::MaxLanes(Words());

HWY_INLINE void MultiplyWide(W x, uint32_t factor, W& high, W& low) {
  const Words d;
  const W even = hn::BitCast(d, hn::MulEven(x, hn::Set(d, factor)));
  const W odd = hn::BitCast(d, hn::MulEven(hn::DupOdd(x), hn::Set(d, factor)));
  high = hn::OddEven(odd, hn::DupOdd(even));
  low = hn::OddEven(hn::DupEven(odd), even);
}

// A block in each lane.
struct Blocks {
  HWY_INLINE void Start(const Philox& start, const uint32_t* offsets) {
    const Words d;
    const W base = hn::Set(d, Philox::Low(start.position));
    x0 = base + hn::LoadU(d, offsets);
    x1 = hn::Set(d, Philox::High(start.position)) - hn::VecFromMask(d, x0 < base);  // The carry.
    x2 = hn::Set(d, Philox::Low(start.stream));
    x3 = hn::Set(d, Philox::High(start.stream));
  }

  HWY_INLINE void Round(W key0, W key1) {
    const W mix0 = x1 ^ key0;
    const W mix2 = x3 ^ key1;
    W high0;
    W high2;
    MultiplyWide(x0, Philox::kMultipliers[0], high0, x3);
    MultiplyWide(x2, Philox::kMultipliers[1], high2, x1);
    x0 = high2 ^ mix0;
    x2 = high0 ^ mix2;
  }

  HWY_INLINE void Store(uint32_t* words) const {
    hn::StoreInterleaved4(x0, x1, x2, x3, Words(), words);
  }

  W x0, x1, x2, x3;
};

void GenerateBlocksLoop(const Philox& start, const uint32_t* offsets, int count, uint32_t* words) {
  const Words d;
  // Two chains of rounds at once hide the latency of multiplying.
  for (int i = 0; i < count; i += 2 * kLanes) {
    Blocks first;
    Blocks second;
    first.Start(start, offsets + i);
    second.Start(start, offsets + i + kLanes);
    for (uint32_t round = 0; round < Philox::kRounds; ++round) {
      const W key0 = hn::Set(d, Philox::Low(start.key) + round * Philox::kKeySteps[0]);
      const W key1 = hn::Set(d, Philox::High(start.key) + round * Philox::kKeySteps[1]);
      first.Round(key0, key1);
      second.Round(key0, key1);
    }
    first.Store(words + 4 * i);
    second.Store(words + 4 * (i + kLanes));
  }
}

using Floats = hn::Rebind<float, Words>;

HWY_INLINE hn::Vec<Floats> UnitFloats(W words) {
  const auto one = hn::Set(Floats(), 1);
  return (hn::BitCast(Floats(), words & hn::Set(Words(), (1 << 23) - 1)) | one) - one;
}

void MakeNormalsLoop(const uint32_t* words, int count, float* normals) {
  const Floats d;
  for (int i = 0; i < 4 * count; i += 2 * kLanes) {
    W first;
    W second;
    hn::LoadInterleaved2(Words(), words + i, first, second);
    const auto unit = hn::Max(UnitFloats(first), hn::Set(d, static_cast<float>(kLeastUniform)));
    const auto radius = hn::Sqrt(hn::Set(d, -2) * vec::Log(unit));
    hn::Vec<Floats> sine;
    hn::Vec<Floats> cosine;
    hn::SinCos(d, hn::Set(d, static_cast<float>(2 * M_PI)) * UnitFloats(second), sine, cosine);
    hn::StoreInterleaved2(radius * sine, radius * cosine, d, normals + i);
  }
}

}  // namespace
}  // namespace headrace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace {

HWY_EXPORT(GenerateBlocksLoop);
HWY_EXPORT(MakeNormalsLoop);

void GenerateBlocks(const Philox& start, const BlockOffsets& offsets, int count,
                    Batch<uint32_t>& words) {
  HWY_DYNAMIC_DISPATCH(GenerateBlocksLoop)(start, offsets.data(), count, words.data());
}

void MakeNormals(const Batch<uint32_t>& words, int count, Batch<float>& normals) {
  HWY_DYNAMIC_DISPATCH(MakeNormalsLoop)(words.data(), count, normals.data());
}

}  // namespace headrace
#endif
