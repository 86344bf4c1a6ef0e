#include "tensorflow/core/common_runtime/gpu/gpu_memory.h"

#include <algorithm>
#include <cstdlib>

namespace headrace {
namespace {

constexpr int64_t kMebibyte = 1 << 20;

std::string InMebibytes(int64_t bytes) {
  const int64_t tenths = (bytes * 10 + kMebibyte / 2) / kMebibyte;
  return absl::StrCat(tenths / 10, ".", tenths % 10, " MiB");
}

bool IsSetTo(const char* variable, std::string_view value) {
  return absl::NullSafeStringView(std::getenv(variable)) == value;
}

}  // namespace

absl::StatusOr<GpuMemory*> GpuMemory::Of(int ordinal, ThreadPool& pool) {
  static auto& mutex = *new std::mutex;
  static auto& memories = *new std::map<int, GpuMemory*>;
  TF_ASSIGN_OR_RETURN(se::StreamExecutor* const executor,
                      se::cuda::CudaPlatform::Get().ExecutorFor(ordinal));
  const std::lock_guard lock(mutex);
  GpuMemory*& memory = memories[ordinal];
  if (memory == nullptr) {
    TF_ASSIGN_OR_RETURN(std::unique_ptr<se::Stream> stream, executor->CreateStream(pool));
    memory = new GpuMemory(static_cast<se::cuda::CudaExecutor&>(*executor),
                           static_cast<se::cuda::CudaStream&>(*stream.release()));
  }
  return memory;
}

// For the context, the libraries, kernels and graphs.
int64_t GpuMemory::Headroom() const {
  const int64_t total = executor_.memory_size();
  return std::max(total / 20, std::min(total / 4, 1024 * kMebibyte));
}

void GpuMemory::Attach(const GpuOptions& options) {
  const std::lock_guard lock(mutex_);
  if (num_attached_++ > 0) return;
  const int64_t total = executor_.memory_size();
  grows_ = options.allow_growth || IsSetTo("TF_FORCE_GPU_ALLOW_GROWTH", "true");
  is_unpooled_ = IsSetTo("TF_GPU_ALLOCATOR", "cuda_malloc");
  limit_ = options.memory_fraction > 0
               ? static_cast<int64_t>(options.memory_fraction * static_cast<double>(total))
               : total - Headroom();
  limit_ -= limit_ % BlockPool::kAlignment;
}

void GpuMemory::Detach() {
  if (getpid() != process_) return;  // The GPU is the parent's.
  const std::lock_guard lock(mutex_);
  if (--num_attached_ == 0) ReleaseEmptyRegions();
}

int64_t GpuMemory::limit() {
  const std::lock_guard lock(mutex_);
  return limit_;
}

void* GpuMemory::Allocate(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (stream_.queue().IsIdle() || bytes > limit_ - pool_.in_use()) KeepResting(0, 0);
  // A region that was taken under an earlier session's options may be larger than the limit.
  if (bytes > limit_ - pool_.in_use()) return nullptr;
  if (is_unpooled_) {
    void* const data = executor_.Allocate(std::max<int64_t>(bytes, 1));
    if (data != nullptr) pool_.AddRegion(data, BlockPool::SizeFor(bytes));
  }
  if (void* data = pool_.Allocate(bytes)) return data;
  if (Grow(BlockPool::SizeFor(bytes))) return pool_.Allocate(bytes);
  ReleaseEmptyRegions();
  if (void* data = pool_.Allocate(bytes)) return data;
  return Grow(BlockPool::SizeFor(bytes)) ? pool_.Allocate(bytes) : nullptr;
}

void GpuMemory::Deallocate(void* data, int64_t bytes) {
  constexpr size_t kMostRestingBlocks = 24;
  constexpr int64_t kMostRestingBytes = 64 * kMebibyte;
  const std::lock_guard lock(mutex_);
  resting_.emplace_back(data, bytes);
  resting_bytes_ += bytes;
  KeepResting(stream_.queue().IsIdle() ? 0 : kMostRestingBlocks, kMostRestingBytes);
  if (is_unpooled_) ReleaseEmptyRegions();
}

void GpuMemory::KeepResting(size_t most_blocks, int64_t most_bytes) {
  for (; resting_.size() > most_blocks || resting_bytes_ > most_bytes; resting_.pop_front()) {
    pool_.Deallocate(resting_.front().first);
    resting_bytes_ -= resting_.front().second;
  }
}

// Takes all that it may or, with allow_growth, half as much again as it has.
bool GpuMemory::Grow(int64_t needed) {
  const int64_t allowed = limit_ - pool_.size();
  if (needed > allowed) return false;
  const int64_t wanted = grows_ ? std::max(pool_.size() / 2, 2 * kMebibyte) : allowed;
  const int64_t spare = executor_.FreeMemory().value_or(0) - Headroom() / 2;
  const int64_t ample = std::min({wanted, allowed, spare});
  for (const int64_t size : {std::max(ample - ample % BlockPool::kAlignment, needed), needed}) {
    if (void* region = executor_.Allocate(size)) {
      pool_.AddRegion(region, size);
      return true;
    }
  }
  return false;
}

void GpuMemory::ReleaseEmptyRegions() {
  KeepResting(0, 0);
  const std::vector<void*> empty = pool_.TakeEmptyRegions();
  if (!empty.empty()) stream_.Synchronize().IgnoreError();  // Freed blocks may have work to come.
  for (void* region : empty) executor_.Deallocate(region);
}

absl::Status GpuMemory::Upload(void* to, const void* from, int64_t bytes) {
  return stream_.Copy(se::CopyKind::kHostToDevice, to, from, bytes);
}

absl::Status GpuMemory::Download(void* to, const void* from, int64_t bytes) {
  return stream_.Copy(se::CopyKind::kDeviceToHost, to, from, bytes);
}

absl::Status GpuMemory::Copy(void* to, DeviceMemory& source, const void* from, int64_t bytes) {
  if (&source == this) return stream_.Copy(se::CopyKind::kDeviceToDevice, to, from, bytes);
  return stream_.CopyFromPeer(to, static_cast<GpuMemory&>(source).stream_, from, bytes);
}

void GpuMemory::Label(const void* block, std::string_view holder) {
  const std::lock_guard lock(mutex_);
  pool_.Label(block, holder);
}

std::string GpuMemory::DescribeUse() {
  constexpr size_t kMostHolders = 5;
  const std::lock_guard lock(mutex_);
  KeepResting(0, 0);
  const absl::StatusOr<int64_t> free = executor_.FreeMemory();
  std::string text = absl::StrCat(
      "on GPU ", stream_.ordinal(), ". In use: ", InMebibytes(pool_.in_use()), " of a limit of ",
      InMebibytes(limit_), "; largest gap: ", InMebibytes(pool_.largest_gap()),
      "; left with the driver: ", free.ok() ? InMebibytes(*free) : free.status().message(), ".");
  const auto holders = pool_.Holders();
  for (size_t i = 0; i < std::min(holders.size(), kMostHolders); ++i) {
    const auto& [bytes, holder] = holders[i];
    absl::StrAppend(&text, i == 0 ? " Largest holders: " : ", ",
                    holder.empty() ? "copies of feeds and constants" : holder, " (",
                    InMebibytes(bytes), ")");
  }
  return text;
}

}  // namespace headrace
