// Copies between the device and ordinary host memory, by way of pinned memory.
#pragma once

#include <array>
#include <mutex>

#include "tensorflow/stream_executor/cuda/work_queue.h"

namespace headrace::se::cuda {

struct Transfer {
  void* to;
  const void* from;
  int64_t bytes;
};

// Thread-safe.
class Staging {
 public:
  Staging(GpuStream& stream, WorkQueue& queue) : stream_(stream), queue_(queue) {}

  // In the queue's order. It waits only when all the pinned memory is on its way.
  absl::Status Upload(const Transfer& transfer);

  // After the queue's work so far. Small ones share one wait.
  absl::Status Download(absl::Span<const Transfer> transfers);

 private:
  static constexpr int64_t kPartSize = 2 << 20;
  static constexpr int kUploadParts = 8;

  absl::Status Pin(void*& memory, int64_t bytes);

  // On a stream of its own, so that it holds up no later work.
  absl::Status DownloadLarge(const Transfer& transfer);

  GpuStream& stream_;
  WorkQueue& queue_;

  // A ring. A part's event follows the last copy out of it.
  std::mutex upload_mutex_;
  void* upload_memory_ = nullptr;
  std::array<OwnedEvent, kUploadParts> drained_;
  int part_ = 0;
  int64_t used_ = 0;

  // Two parts: one is filled while the other is read.
  std::mutex download_mutex_;
  void* download_memory_ = nullptr;
  CUstream_st* download_stream_ = nullptr;
};

}  // namespace headrace::se::cuda
