#include "tensorflow/core/framework/allocator.h"

#include <cstdlib>

#include "tensorflow/core/platform/machine.h"

namespace headrace {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool kIsWatched = true;  // Then a block has no slack, in which an overrun would hide.
#else
constexpr bool kIsWatched = false;
#endif

// Aligns by hand, since aligned_alloc bypasses malloc's per-thread cache. The byte before the data
// says how far back the block starts.
class MallocAllocator final : public Allocator {
 public:
  void* Allocate(int64_t bytes) override {
    if (bytes > limit_) return nullptr;  // Overcommit would say yes, and kill the process later.
    if constexpr (kIsWatched) {
      void* data = nullptr;
      return posix_memalign(&data, kAlignment, bytes) == 0 ? data : nullptr;
    }
    auto* block = static_cast<uint8_t*>(std::malloc(bytes + kAlignment));
    if (block == nullptr) return nullptr;
    const uint8_t offset = kAlignment - reinterpret_cast<uintptr_t>(block) % kAlignment;
    block[offset - 1] = offset;
    return block + offset;
  }

  void Deallocate(void* data, int64_t) override {
    auto* bytes = static_cast<uint8_t*>(data);
    std::free(kIsWatched ? bytes : bytes - bytes[-1]);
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
