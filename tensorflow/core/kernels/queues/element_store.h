#pragma once

#include <deque>
#include <vector>

#include "tensorflow/core/framework/node_info.h"
#include "tensorflow/core/kernels/random/philox.h"

namespace headrace {

struct QueueElement {
  std::vector<Tensor> components;
  int64_t arrival = 0;  // Settles ties between priorities.
};

enum class QueueOrder { kOldestFirst, kRandom, kByPriority };

// A queue's elements, and the choice of which leaves next. Not thread-safe.
class ElementStore {
 public:
  // `random` matters only for QueueOrder::kRandom.
  ElementStore(QueueOrder order, const Philox& random) : order_(order), random_(random) {}

  int64_t size() const { return static_cast<int64_t>(elements_.size()); }

  void Push(std::vector<Tensor> components);
  QueueElement Pop();

  // Undoes the latest Pop.
  void PutBack(QueueElement element);

 private:
  const QueueOrder order_;
  PhiloxReader random_;
  std::deque<QueueElement> elements_;  // A heap, if by priority.
  int64_t arrivals_ = 0;
};

}  // namespace headrace
