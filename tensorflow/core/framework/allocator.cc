#include "tensorflow/core/framework/allocator.h"

#include <cstdlib>

#include "tensorflow/core/platform/machine.h"

namespace headrace {
namespace {

// Aligns by hand, since aligned_alloc bypasses malloc's per-thread cache. The byte before the data
// says how far back the block starts.
class MallocAllocator final : public Allocator {
 public:
  void* Allocate(int64_t bytes) override {
    if (bytes > limit_) return nullptr;  // Overcommit would say yes, and kill the process later.
    auto* block = static_cast<uint8_t*>(std::malloc(bytes + kAlignment));
    if (block == nullptr) return nullptr;
    const uint8_t offset = kAlignment - reinterpret_cast<uintptr_t>(block) % kAlignment;
    block[offset - 1] = offset;
    return block + offset;
  }

  void Deallocate(void* data, int64_t) override {
    auto* bytes = static_cast<uint8_t*>(data);
    std::free(bytes - bytes[-1]);
  }

 private:
  const int64_t limit_ = PhysicalMemory();
};

}  // namespace

Allocator& HeapAllocator() {
  static auto& allocator = *new MallocAllocator;
  return allocator;
}

}  // namespace headrace
