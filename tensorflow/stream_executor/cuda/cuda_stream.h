#pragma once

#include <set>

#include "absl/container/node_hash_map.h"
#include "tensorflow/stream_executor/cuda/cuda_libraries.h"
#include "tensorflow/stream_executor/cuda/staging.h"

namespace headrace::se::cuda {

// Never destroyed. Host memory need not be pinned, and is free again when Copy returns.
class CudaStream final : public GpuStream {
 public:
  explicit CudaStream(Context& context) : queue_(context) {}

  absl::Status Copy(CopyKind kind, void* to, const void* from, int64_t bytes) override;
  absl::Status Zero(void* to, int64_t bytes) override;
  absl::StatusOr<std::unique_ptr<Event>> Record() override;
  absl::Status WaitFor(const Event& event) override;
  absl::Status Then(std::function<void()> callback) override;
  absl::Status Synchronize() override { return queue_.Synchronize(); }

  // None is empty.
  absl::Status Download(absl::Span<const Transfer> transfers) {
    return staging_.Download(transfers);
  }

  absl::Status CopyFromPeer(void* to, GpuStream& peer, const void* from, int64_t bytes);

  absl::StatusOr<const GpuFunction*> Load(std::string_view source) override;
  absl::Status Launch(const GpuFunction& function, const LaunchShape& shape,
                      const LaunchArguments& arguments, Footprint footprint) override {
    return queue_.Launch(function, shape, arguments.bytes(), footprint);
  }

  int ordinal() const override { return queue_.context().facts().ordinal; }
  int num_multiprocessors() const override { return queue_.context().facts().multiprocessors; }

  Blas& blas() override { return libraries_; }
  Dnn& dnn() override { return libraries_; }
  GpuLibraries& libraries() override { return libraries_; }

  WorkQueue& queue() { return queue_; }

 private:
  WorkQueue queue_;
  Staging staging_{*this, queue_};
  CudaLibraries libraries_{*this, queue_};
  std::set<const Context*> peers_;  // Under the context's lock.

  std::mutex functions_mutex_;
  absl::node_hash_map<std::string, GpuFunction> functions_;
};

}  // namespace headrace::se::cuda
