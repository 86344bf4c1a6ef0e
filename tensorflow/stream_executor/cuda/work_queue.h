// The way into a CUDA stream. Launching costs the host more than a small kernel costs the device,
// so work is gathered into batches, and a batch that keeps coming is replayed as one CUDA graph.
//
// A batch is told by all its functions, sizes, addresses and arguments. So no op has to declare
// itself fit for replay, and whatever differs from the last time is simply launched.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/stream_executor/cuda/graph_capture.h"

namespace headrace::se {

struct GpuFunction {
  CUfunc_st* handle = nullptr;
  mutable bool has_run = false;  // Under the context's lock.
};

namespace cuda {

// Thread-safe. If work that was held back fails, so does every later call: others may depend on it.
class WorkQueue {
 public:
  explicit WorkQueue(Context& context);

  Context& context() const { return context_; }

  absl::Status Launch(const GpuFunction& function, const LaunchShape& shape,
                      std::string_view arguments, Footprint footprint);

  // Holds back `work`, which must only put work on the stream, and the same whenever `key` is.
  absl::Status Defer(const LaunchArguments& key, Footprint footprint,
                     std::function<absl::Status(CUstream_st*)> work);

  // Sends what was held back, and then calls `work`, in the context and under its lock.
  absl::Status Now(absl::FunctionRef<absl::Status(CUstream_st*)> work);

  absl::StatusOr<OwnedEvent> Record();
  absl::Status Synchronize();

  // Whether nothing has been asked for since a Synchronize that has returned.
  bool IsIdle() const { return num_asked_ == num_done_; }

  // How long the device takes over what `ask` launches or defers, which is done several times.
  // One thread at a time may call this.
  absl::StatusOr<std::chrono::nanoseconds> Time(absl::FunctionRef<absl::Status()> ask);

 private:
  struct Item {
    const GpuFunction* function;  // Null for other work.
    LaunchShape shape;
    std::function<absl::Status(CUstream_st*)> work;
    size_t offset = 0;  // Of its arguments in the key.
    size_t size = 0;
    size_t first_extent = 0;
    size_t num_extents = 0;
  };

  struct Batch {
    std::vector<Item> items;
    std::vector<Extent> extents;
    std::string key;
  };

  struct Graph {
    OwnedGraph executable;  // Null if the capture failed.
    int64_t last_use = 0;
  };

  absl::Status Hold(Item item, std::string_view bytes, Footprint footprint);
  absl::Status Flush();
  absl::Status Send(const Item& item, std::string_view arguments);
  absl::Status Send(const Batch& batch, CUgraphExec_st* graph);
  CUgraphExec_st* GraphOfBatch();
  OwnedGraph Capture(const Batch& batch);

  Context& context_;
  const bool uses_graphs_;

  // Written under the context's lock.
  std::atomic<int64_t> num_asked_ = 0;
  std::atomic<int64_t> num_done_ = 0;

  // Under the context's lock.
  CUstream_st* stream_ = nullptr;
  absl::Status status_;
  Batch batch_;
  size_t batch_size_;
  Batch trial_;
  std::thread::id timing_thread_;               // Its work goes to `trial_`.
  absl::flat_hash_map<size_t, int> sightings_;  // By the hash of a key.
  absl::flat_hash_map<std::string, Graph> graphs_;
  int64_t num_batches_ = 0;
  int64_t num_freed_seen_ = 0;
};

}  // namespace cuda
}  // namespace headrace::se
