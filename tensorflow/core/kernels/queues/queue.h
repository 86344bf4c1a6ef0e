#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tensorflow/core/kernels/queues/element_store.h"
#include "tensorflow/core/kernels/queues/starvation_watch.h"
#include "tensorflow/core/kernels/resources/monitor.h"

namespace headrace {

// What kind of queue a node asks for.
struct QueueSpec {
  static absl::StatusOr<QueueSpec> Of(const NodeInfo& node);

  bool operator==(const QueueSpec& other) const;
  std::string ToString() const;

  std::string kind;  // "FIFOQueue", ...
  QueueOrder order = QueueOrder::kOldestFirst;
  DataTypes dtypes;
  std::vector<PartialShape> shapes;  // One for each type, or none.
  int64_t capacity = 0;
  int64_t min_after_dequeue = 0;
};

// A bounded queue of tuples. Enqueues are served in order, and so are dequeues. Thread-safe.
class Queue final : public Monitor {
 public:
  // Makes the `i`-th tuple of an enqueue, when there is room for it.
  using Source = std::function<absl::StatusOr<std::vector<Tensor>>(int64_t i)>;
  using Receiver = std::function<void(absl::StatusOr<std::vector<QueueElement>>)>;

  Queue(QueueSpec spec, std::string_view name, const Philox& random);

  const QueueSpec& spec() const { return spec_; }
  const std::string& label() const { return label_; }  // "FIFOQueue 'batch/fifo_queue'"
  StarvationWatch& watch() { return *watch_; }

  // Adds `count` tuples, which must fit the spec, with no others in between.
  void Enqueue(Step& step, int64_t count, Source source, AsyncKernel::Done done);

  // Takes `count` elements, which may be more than the capacity; or, from a closed queue, at least
  // one if `settle_for_fewer`. A dequeue that fails or is cancelled takes none.
  void Dequeue(Step& step, int64_t count, bool settle_for_fewer, Receiver receiver);

  void Close(bool cancel_pending_enqueues);
  bool IsClosed();
  int64_t Size();

 private:
  struct Taking;

  Outcome Take(Taking& taking);

  const QueueSpec spec_;
  const std::string label_;
  const std::shared_ptr<StarvationWatch> watch_;
  ElementStore store_;
  int64_t pending_enqueues_ = 0;  // Those that began before any Close.
  bool is_closed_ = false;
  bool cancels_pending_enqueues_ = false;
};

}  // namespace headrace
