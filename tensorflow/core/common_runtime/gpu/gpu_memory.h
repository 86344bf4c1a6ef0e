#pragma once

#include <deque>
#include <mutex>

#include "tensorflow/core/common_runtime/gpu/block_pool.h"
#include "tensorflow/core/framework/device_memory.h"
#include "tensorflow/core/public/session.h"
#include "tensorflow/stream_executor/cuda/cuda_platform.h"
#include "tensorflow/stream_executor/cuda/cuda_stream.h"

namespace headrace {

// One GPU's memory, and the stream that orders all work on it. Every session of the process shares
// it, and it is never destroyed.
class GpuMemory final : public DeviceMemory {
 public:
  static absl::StatusOr<GpuMemory*> Of(int ordinal, ThreadPool& pool);

  // A device does these as it begins and ends. The options hold if no other device is attached, and
  // when the last one leaves, what is not in use goes back to the driver.
  void Attach(const GpuOptions& options);
  void Detach();

  int64_t limit();
  se::cuda::CudaStream& stream() const { return stream_; }
  const std::string& description() const { return executor_.description(); }

  void* Allocate(int64_t bytes) override;
  void Deallocate(void* data, int64_t bytes) override;

  absl::Status Upload(void* to, const void* from, int64_t bytes) override;
  absl::Status Download(void* to, const void* from, int64_t bytes) override;
  absl::Status Copy(void* to, DeviceMemory& source, const void* from, int64_t bytes) override;
  absl::Status Zero(void* to, int64_t bytes) override { return stream_.Zero(to, bytes); }

  void Label(const void* block, std::string_view holder) override;
  std::string DescribeUse() override;

 private:
  GpuMemory(se::cuda::CudaExecutor& executor, se::cuda::CudaStream& stream)
      : executor_(executor), stream_(stream) {}

  // These need `mutex_`.
  int64_t Headroom() const;
  bool Grow(int64_t needed);
  void ReleaseEmptyRegions();
  void KeepResting(size_t most_blocks, int64_t most_bytes);

  se::cuda::CudaExecutor& executor_;
  se::cuda::CudaStream& stream_;
  const int process_ = getpid();

  std::mutex mutex_;
  BlockPool pool_;
  // Blocks that were freed lately. Whatever took one at once would have to wait for its last user.
  std::deque<std::pair<void*, int64_t>> resting_;
  int64_t resting_bytes_ = 0;
  int num_attached_ = 0;
  int64_t limit_ = 0;
  bool grows_ = false;
  bool is_unpooled_ = false;  // Each block is a region, so that a memory checker sees its ends.
};

}  // namespace headrace
