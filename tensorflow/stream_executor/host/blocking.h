// Cutting products into pieces that suit the caches and the pool.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "tensorflow/stream_executor/routine.h"

namespace headrace::se {

// A packed block of the right operand: half of the smallest level-2 cache that we tune for.
inline constexpr int64_t kBlockBytes = 256 << 10;

// Fewer multiply-adds than this are not worth another thread.
inline constexpr int64_t kLeastTaskWork = 1 << 17;

constexpr int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

// [0, size) in about `wanted` equal pieces, each but the last a multiple of `grain`.
class Pieces {
 public:
  Pieces(int64_t size, int64_t wanted, int64_t grain = 1)
      : size_(size), step_(DivideUp(DivideUp(size, std::max<int64_t>(wanted, 1)), grain) * grain) {}

  int64_t count() const { return DivideUp(size_, step_); }
  int64_t begin(int64_t piece) const { return piece * step_; }
  int64_t size(int64_t piece) const { return std::min(step_, size_ - begin(piece)); }

 private:
  int64_t size_;
  int64_t step_;
};

// The first number of each layout that is given to Scratch::KeptWeights.
enum WeightLayout : int64_t { kMatrixPanels, kTapPanels, kWinogradPanels };

// `count` elements as `pack` writes them: kept ones if there are any, and otherwise scratch.
template <typename T>
absl::StatusOr<const T*> PackedWeights(Scratch& scratch, absl::Span<const int64_t> layout,
                                       int64_t count, absl::FunctionRef<void(T*)> pack) {
  const auto pack_bytes = [&](void* to) { pack(static_cast<T*>(to)); };
  TF_ASSIGN_OR_RETURN(const void* kept, scratch.KeptWeights(layout, count * sizeof(T), pack_bytes));
  if (kept != nullptr) return static_cast<const T*>(kept);
  TF_ASSIGN_OR_RETURN(T* packed, scratch.Allocate<T>(count));
  pack(packed);
  return packed;
}

// This thread's room for one packed block.
template <typename T>
T* ThreadBlock() {
  struct alignas(64) Block {
    T data[kBlockBytes / sizeof(T)];
  };
  thread_local const std::unique_ptr<Block> block(new Block);
  return block->data;
}

}  // namespace headrace::se
