#include "tensorflow/stream_executor/cuda/staging.h"

#include <algorithm>
#include <cstring>

#include "tensorflow/stream_executor/cuda/small_copy.h"

namespace headrace::se::cuda {
namespace {

constexpr int64_t RoomFor(int64_t bytes) { return (bytes + 255) / 256 * 256; }

}  // namespace

absl::Status Staging::Pin(void*& memory, int64_t bytes) {
  if (memory != nullptr) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const Context::Lock entered, queue_.context().Enter());
  return cuMemHostAlloc(&memory, bytes, 0);
}

absl::Status Staging::Upload(const Transfer& transfer) {
  const std::lock_guard lock(upload_mutex_);
  TF_RETURN_IF_ERROR(Pin(upload_memory_, kUploadParts * kPartSize));
  // So that a step that repeats uses the same addresses.
  if (queue_.IsIdle()) used_ = part_ = 0;
  for (int64_t done = 0; done < transfer.bytes;) {
    if (used_ == kPartSize) {
      TF_ASSIGN_OR_RETURN(drained_[part_], queue_.Record());
      const int next = (part_ + 1) % kUploadParts;
      if (drained_[next] != nullptr) TF_RETURN_IF_ERROR(cuEventSynchronize(drained_[next].get()));
      part_ = next;
      used_ = 0;
    }
    const int64_t size = std::min(transfer.bytes - done, kPartSize - used_);
    char* pinned = static_cast<char*>(upload_memory_) + part_ * kPartSize + used_;
    char* to = static_cast<char*>(transfer.to) + done;
    std::memcpy(pinned, static_cast<const char*>(transfer.from) + done, size);
    const auto send = [&](CUstream_st* stream) {
      return cuMemcpyHtoDAsync_v2(Address(to), pinned, size, stream);
    };
    TF_RETURN_IF_ERROR(size <= kLargestSmallCopy ? SmallCopy(stream_, to, pinned, size)
                                                 : queue_.Now(send));
    used_ += RoomFor(size);
    done += size;
  }
  return absl::OkStatus();
}

absl::Status Staging::Download(absl::Span<const Transfer> transfers) {
  const std::lock_guard lock(download_mutex_);
  TF_RETURN_IF_ERROR(Pin(download_memory_, 2 * kPartSize));
  char* const pinned = static_cast<char*>(download_memory_);
  while (!transfers.empty()) {
    if (transfers[0].bytes > kLargestSmallCopy) {
      TF_RETURN_IF_ERROR(DownloadLarge(transfers[0]));
      transfers.remove_prefix(1);
      continue;
    }
    size_t count = 0;
    int64_t at = 0;
    for (const auto& [to, from, bytes] : transfers) {
      if (bytes > kLargestSmallCopy || at + bytes > 2 * kPartSize) break;
      TF_RETURN_IF_ERROR(SmallCopy(stream_, pinned + at, from, bytes));
      at += RoomFor(bytes);
      ++count;
    }
    TF_RETURN_IF_ERROR(queue_.Synchronize());
    at = 0;
    for (const auto& [to, from, bytes] : transfers.first(count)) {
      std::memcpy(to, pinned + at, bytes);
      at += RoomFor(bytes);
    }
    transfers.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status Staging::DownloadLarge(const Transfer& transfer) {
  TF_ASSIGN_OR_RETURN(const OwnedEvent ready, queue_.Record());
  if (download_stream_ == nullptr) {
    TF_ASSIGN_OR_RETURN(const Context::Lock entered, queue_.context().Enter());
    TF_RETURN_IF_ERROR(cuStreamCreate(&download_stream_, CU_STREAM_NON_BLOCKING));
  }
  const auto pinned = [&](int64_t at) {
    return static_cast<char*>(download_memory_) + at % (2 * kPartSize);
  };
  const auto size = [&](int64_t at) { return std::min(kPartSize, transfer.bytes - at); };
  const auto fetch = [&](int64_t at) {
    return cuMemcpyDtoHAsync_v2(pinned(at), Address(transfer.from) + at, size(at),
                                download_stream_);
  };
  TF_RETURN_IF_ERROR(cuStreamWaitEvent(download_stream_, ready.get(), 0));
  TF_RETURN_IF_ERROR(fetch(0));
  for (int64_t at = 0; at < transfer.bytes; at += kPartSize) {
    TF_RETURN_IF_ERROR(cuStreamSynchronize(download_stream_));
    if (at + kPartSize < transfer.bytes) TF_RETURN_IF_ERROR(fetch(at + kPartSize));
    std::memcpy(static_cast<char*>(transfer.to) + at, pinned(at), size(at));
  }
  return absl::OkStatus();
}

}  // namespace headrace::se::cuda
