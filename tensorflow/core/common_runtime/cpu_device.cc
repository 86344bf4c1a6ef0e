#include "tensorflow/core/common_runtime/cpu_device.h"

#include <pthread.h>

#include "tensorflow/core/common_runtime/caching_allocator.h"
#include "tensorflow/stream_executor/host/host_platform.h"

namespace headrace {
namespace {

se::StreamExecutor& HostExecutor() { return **se::HostPlatform().ExecutorFor(0); }

// Small blocks are left to malloc, whose per-thread cache needs no lock.
class CpuAllocator final : public Allocator {
 public:
  static CpuAllocator& Get() {
    static auto& allocator = *new CpuAllocator;
    return allocator;
  }

  void* Allocate(int64_t bytes) override { return For(bytes).Allocate(bytes); }
  void Deallocate(void* data, int64_t bytes) override { For(bytes).Deallocate(data, bytes); }
  void Trim() override { large_.Trim(); }

 private:
#ifdef __SANITIZE_ADDRESS__  // It watches only the bounds and lifetimes of malloc's blocks.
  static constexpr int64_t kLargest = INT64_MAX;
#else
  static constexpr int64_t kLargest = 8 << 10;
#endif

  CpuAllocator() {
    const auto unlock = [] { Get().large_.mutex().unlock(); };
    pthread_atfork([] { Get().large_.mutex().lock(); }, unlock, unlock);
  }

  Allocator& For(int64_t bytes) { return bytes <= kLargest ? small_ : large_; }

  Allocator& small_ = HeapAllocator();
  CachingAllocator large_{HostExecutor()};
};

class CpuDevice final : public Device {
 public:
  CpuDevice(DeviceAttributes attributes, ThreadPool& pool, std::unique_ptr<se::Stream> stream)
      : Device(std::move(attributes), CpuAllocator::Get(), pool), stream_(std::move(stream)) {}

  se::Stream& stream() override { return *stream_; }

 private:
  const std::unique_ptr<se::Stream> stream_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Device>> NewCpuDevice(std::string name, uint64_t incarnation,
                                                     ThreadPool& pool) {
  DeviceAttributes attributes = {std::move(name), std::string(kCpu), HostExecutor().memory_size(),
                                 incarnation};
  TF_ASSIGN_OR_RETURN(std::unique_ptr<se::Stream> stream, HostExecutor().CreateStream(pool));
  return std::make_unique<CpuDevice>(std::move(attributes), pool, std::move(stream));
}

void TrimCpuMemory() { CpuAllocator::Get().Trim(); }

}  // namespace headrace
