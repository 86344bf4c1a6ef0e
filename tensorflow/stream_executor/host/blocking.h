// Cutting products into pieces that suit the caches and the pool.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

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
