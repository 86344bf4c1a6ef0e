#include "tensorflow/core/kernels/queues/element_store.h"

#include <algorithm>
#include <utility>

namespace headrace {
namespace {

bool LeavesLater(const QueueElement& a, const QueueElement& b) {
  return std::pair(a.components[0].scalar<int64_t>(), a.arrival) >
         std::pair(b.components[0].scalar<int64_t>(), b.arrival);
}

}  // namespace

void ElementStore::Push(std::vector<Tensor> components) {
  elements_.push_back({std::move(components), arrivals_++});
  if (order_ == QueueOrder::kByPriority) {
    std::push_heap(elements_.begin(), elements_.end(), LeavesLater);
  }
}

QueueElement ElementStore::Pop() {
  QueueElement element;
  if (order_ == QueueOrder::kOldestFirst) {
    element = std::move(elements_.front());
    elements_.pop_front();
    return element;
  }
  if (order_ == QueueOrder::kRandom) {
    std::swap(elements_[random_.Word() % elements_.size()], elements_.back());
  } else {
    std::pop_heap(elements_.begin(), elements_.end(), LeavesLater);
  }
  element = std::move(elements_.back());
  elements_.pop_back();
  return element;
}

void ElementStore::PutBack(QueueElement element) {
  if (order_ == QueueOrder::kOldestFirst) return elements_.push_front(std::move(element));
  elements_.push_back(std::move(element));
  if (order_ == QueueOrder::kByPriority) {
    std::push_heap(elements_.begin(), elements_.end(), LeavesLater);
  }
}

}  // namespace headrace
