#include "tensorflow/core/common_runtime/caching_allocator.h"

#include "gtest/gtest.h"

namespace headrace {
namespace {

// Hands out addresses with no memory behind them, and counts what is out.
class CountingExecutor final : public se::StreamExecutor {
 public:
  int64_t memory_size() const override { return 1 << 30; }
  void* Allocate(int64_t bytes) override {
    ++allocations;
    held += bytes;
    return new int64_t(bytes);
  }
  void Deallocate(void* data) override {
    const std::unique_ptr<int64_t> bytes(static_cast<int64_t*>(data));
    held -= *bytes;
  }
  absl::StatusOr<std::unique_ptr<se::Stream>> CreateStream(ThreadPool&) override {
    return errors::Unimplemented("No streams");
  }

  int allocations = 0;
  int64_t held = 0;
};

TEST(CachingAllocatorTest, ReusesBlocksForNearlyEqualSizes) {
  CountingExecutor executor;
  CachingAllocator allocator(executor);
  for (int64_t bytes = 100000; bytes < 101000; ++bytes) {
    allocator.Deallocate(allocator.Allocate(bytes), bytes);
  }
  EXPECT_EQ(executor.allocations, 1);
  allocator.Trim();
  EXPECT_EQ(executor.held, 0);
  EXPECT_EQ(allocator.Allocate(INT64_MAX), nullptr);
}

TEST(CachingAllocatorTest, ChangingSizesDoNotPileUp) {
  CountingExecutor executor;
  CachingAllocator allocator(executor);
  for (int64_t bytes = 1 << 14; bytes < 1 << 26; bytes += bytes / 10) {
    allocator.Deallocate(allocator.Allocate(bytes), bytes);
    EXPECT_LE(executor.held, 2.25 * bytes);
  }
}

}  // namespace
}  // namespace headrace
