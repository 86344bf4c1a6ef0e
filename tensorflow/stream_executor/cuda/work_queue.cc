#include "tensorflow/stream_executor/cuda/work_queue.h"

#include <cstdlib>

namespace headrace::se::cuda {
namespace {

// An idle device waits while the first batch is gathered, so that is short. They then double.
constexpr size_t kFirstBatchSize = 12;
constexpr size_t kSmallestGraph = 2;
constexpr int kSightingsBeforeCapture = 3;
constexpr size_t kMostSightings = 1 << 16;
constexpr size_t kMostGraphs = 1024;
constexpr int64_t kStaleAfter = 16 * kMostGraphs;  // Batches.

}  // namespace

WorkQueue::WorkQueue(Context& context)
    : context_(context),
      uses_graphs_(absl::NullSafeStringView(std::getenv("HEADRACE_CUDA_GRAPHS")) != "0"),
      batch_size_(kFirstBatchSize) {}

absl::Status WorkQueue::Launch(const GpuFunction& function, const LaunchShape& shape,
                               std::string_view arguments, Footprint footprint) {
  Item item = {&function, shape, nullptr};
  const std::lock_guard lock(context_.mutex());
  if (function.has_run) return Hold(std::move(item), arguments, footprint);
  // A kernel that the device refuses should fail its own node, and no more.
  ++num_asked_;
  TF_RETURN_IF_ERROR(Flush());
  TF_RETURN_IF_ERROR(Send(item, arguments));
  function.has_run = true;
  return absl::OkStatus();
}

absl::Status WorkQueue::Defer(const LaunchArguments& key, Footprint footprint,
                              std::function<absl::Status(CUstream_st*)> work) {
  const std::lock_guard lock(context_.mutex());
  return Hold({nullptr, {}, std::move(work)}, key.bytes(), footprint);
}

absl::Status WorkQueue::Now(absl::FunctionRef<absl::Status(CUstream_st*)> work) {
  const std::lock_guard lock(context_.mutex());
  ++num_asked_;
  TF_RETURN_IF_ERROR(Flush());
  return work(stream_);
}

absl::StatusOr<OwnedEvent> WorkQueue::Record() {
  const std::lock_guard lock(context_.mutex());
  TF_RETURN_IF_ERROR(Flush());
  return RecordEvent(stream_);
}

// Waits for an event, since another thread may be capturing the stream by then.
absl::Status WorkQueue::Synchronize() {
  Context::Lock lock(context_.mutex());
  if (IsIdle()) return status_;
  const int64_t num_asked = num_asked_;
  TF_RETURN_IF_ERROR(Flush());
  TF_ASSIGN_OR_RETURN(const OwnedEvent event, RecordEvent(stream_));
  batch_size_ = kFirstBatchSize;
  lock.unlock();
  TF_RETURN_IF_ERROR(cuEventSynchronize(event.get()));
  lock.lock();
  num_done_ = std::max<int64_t>(num_done_, num_asked);
  return absl::OkStatus();
}

absl::StatusOr<std::chrono::nanoseconds> WorkQueue::Time(absl::FunctionRef<absl::Status()> ask) {
  constexpr int kMostRepeats = 6;
  constexpr std::chrono::milliseconds kLongEnough(2);
  Context::Lock lock(context_.mutex());
  timing_thread_ = std::this_thread::get_id();
  lock.unlock();
  const absl::Status asked = ask();
  lock.lock();
  timing_thread_ = {};
  const Batch trial = std::exchange(trial_, {});
  TF_RETURN_IF_ERROR(asked);
  TF_RETURN_IF_ERROR(Flush());
  const OwnedGraph graph = uses_graphs_ ? Capture(trial) : nullptr;
  TF_RETURN_IF_ERROR(cuStreamSynchronize(stream_));
  auto best = std::chrono::nanoseconds::max();
  for (int repeat = 1; repeat <= kMostRepeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    TF_RETURN_IF_ERROR(Send(trial, graph.get()));
    TF_RETURN_IF_ERROR(cuStreamSynchronize(stream_));
    best = std::min(best, std::chrono::steady_clock::now() - start);
    if (repeat > 1 && best * repeat > kLongEnough) break;
  }
  return best;
}

absl::Status WorkQueue::Hold(Item item, std::string_view bytes, Footprint footprint) {
  TF_RETURN_IF_ERROR(status_);
  ++num_asked_;
  Batch& batch = timing_thread_ == std::this_thread::get_id() ? trial_ : batch_;
  batch.key.append(LaunchArguments(item.function, item.shape, bytes.size()).bytes());
  item.offset = batch.key.size();
  item.size = bytes.size();
  item.first_extent = batch.extents.size();
  item.num_extents = footprint.size();
  batch.key.append(bytes);
  batch.extents.insert(batch.extents.end(), footprint.begin(), footprint.end());
  batch.items.push_back(std::move(item));
  if (uses_graphs_ && batch_.items.size() < batch_size_) return absl::OkStatus();
  batch_size_ = std::min(2 * batch_size_, kMostCapturedPieces);
  return Flush();
}

absl::Status WorkQueue::Flush() {
  TF_RETURN_IF_ERROR(status_);
  TF_RETURN_IF_ERROR(context_.Activate());
  if (stream_ == nullptr) TF_RETURN_IF_ERROR(cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING));
  status_ = Send(batch_, batch_.items.size() < kSmallestGraph ? nullptr : GraphOfBatch());
  batch_.items.clear();
  batch_.extents.clear();
  batch_.key.clear();
  return status_;
}

absl::Status WorkQueue::Send(const Item& item, std::string_view arguments) {
  if (item.function == nullptr) return item.work(stream_);
  size_t size = arguments.size();
  void* extra[] = {reinterpret_cast<void*>(CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT),
                   const_cast<char*>(arguments.data()),
                   reinterpret_cast<void*>(CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT), &size, nullptr};
  return cuLaunchKernel(item.function->handle, item.shape.blocks_x, item.shape.blocks_y, 1,
                        item.shape.threads, 1, 1, /*shared bytes*/ 0, stream_, nullptr,
                        size > 0 ? extra : nullptr);
}

absl::Status WorkQueue::Send(const Batch& batch, CUgraphExec_st* graph) {
  if (graph != nullptr) return cuGraphLaunch(graph, stream_);
  for (const Item& item : batch.items) {
    TF_RETURN_IF_ERROR(Send(item, {batch.key.data() + item.offset, item.size}));
  }
  return absl::OkStatus();
}

CUgraphExec_st* WorkQueue::GraphOfBatch() {
  // A graph is tied to the blocks that it was made with, even if their addresses come again.
  if (std::exchange(num_freed_seen_, context_.num_freed()) != context_.num_freed()) {
    graphs_.clear();
    sightings_.clear();
  }
  if (++num_batches_ % kStaleAfter == 0) {
    absl::erase_if(graphs_, [&](const auto& entry) {
      return entry.second.last_use < num_batches_ - kStaleAfter;
    });
  }
  auto graph = graphs_.find(batch_.key);
  if (graph == graphs_.end()) {
    if (sightings_.size() == kMostSightings) sightings_.clear();
    const size_t hash = absl::HashOf(batch_.key);
    if (graphs_.size() == kMostGraphs || ++sightings_[hash] < kSightingsBeforeCapture) {
      return nullptr;
    }
    sightings_.erase(hash);
    graph = graphs_.emplace(batch_.key, Graph{Capture(batch_)}).first;
  }
  graph->second.last_use = num_batches_;
  return graph->second.executable.get();
}

OwnedGraph WorkQueue::Capture(const Batch& batch) {
  std::vector<Footprint> footprints;
  for (const Item& item : batch.items) {
    footprints.emplace_back(batch.extents.data() + item.first_extent, item.num_extents);
  }
  return CaptureGraph(stream_, footprints, [&](size_t i) {
    const Item& item = batch.items[i];
    return Send(item, {batch.key.data() + item.offset, item.size});
  });
}

}  // namespace headrace::se::cuda
