#include "tensorflow/stream_executor/host/host_platform.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "tensorflow/core/platform/machine.h"
#include "tensorflow/stream_executor/host/host_blas.h"
#include "tensorflow/stream_executor/host/host_dnn.h"

namespace headrace::se {
namespace {

class ReachedEvent final : public Event {
 public:
  bool IsReached() const override { return true; }
};

class HostStream final : public Stream {
 public:
  explicit HostStream(ThreadPool& pool)
      : pool_(pool), blas_(NewHostBlas(pool)), dnn_(NewHostDnn(pool)) {}

  absl::Status Copy(CopyKind, void* to, const void* from, int64_t bytes) override {
    pool_.ParallelFor(bytes, 1, [&](int64_t begin, int64_t end) {
      std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                  end - begin);
    });
    return absl::OkStatus();
  }

  absl::Status Zero(void* to, int64_t bytes) override {
    pool_.ParallelFor(bytes, 1, [&](int64_t begin, int64_t end) {
      std::memset(static_cast<char*>(to) + begin, 0, end - begin);
    });
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<Event>> Record() override {
    return std::make_unique<ReachedEvent>();
  }
  absl::Status WaitFor(const Event&) override { return absl::OkStatus(); }
  absl::Status Synchronize() override { return absl::OkStatus(); }

  absl::Status Then(std::function<void()> callback) override {
    callback();
    return absl::OkStatus();
  }

  Blas& blas() override { return *blas_; }
  Dnn& dnn() override { return *dnn_; }

 private:
  ThreadPool& pool_;
  const std::unique_ptr<Blas> blas_;
  const std::unique_ptr<Dnn> dnn_;
};

class HostExecutor final : public StreamExecutor {
 public:
  int64_t memory_size() const override { return memory_size_; }

  void* Allocate(int64_t bytes) override {
    constexpr int64_t kHugePage = 2 << 20;
    void* data = nullptr;
    // Overcommit would grant more than there is, and kill the process later.
    if (bytes > memory_size_) return nullptr;
    if (posix_memalign(&data, bytes < kHugePage ? 64 : kHugePage, bytes) != 0) return nullptr;
    if (bytes >= kHugePage) madvise(data, bytes, MADV_HUGEPAGE);
    return data;
  }

  void Deallocate(void* data) override { std::free(data); }

  absl::StatusOr<std::unique_ptr<Stream>> CreateStream(ThreadPool& pool) override {
    return std::make_unique<HostStream>(pool);
  }

 private:
  const int64_t memory_size_ = PhysicalMemory();
};

class Host final : public Platform {
 public:
  std::string_view name() const override { return "Host"; }
  int device_count() const override { return 1; }

  absl::StatusOr<StreamExecutor*> ExecutorFor(int ordinal) override {
    if (ordinal != 0) return errors::InvalidArgument("The host has no device ", ordinal);
    return &executor_;
  }

 private:
  HostExecutor executor_;
};

}  // namespace

Platform& HostPlatform() {
  static auto& platform = *new Host;
  return platform;
}

}  // namespace headrace::se
