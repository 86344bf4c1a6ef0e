#include "tensorflow/compiler/region/arena.h"

#include <map>
#include <set>
#include <utility>

namespace headrace {
namespace {

// Places blocks one by one, each in the smallest gap that holds it.
class GapFinder {
 public:
  // The extra cache line keeps equal tensors from lying a multiple of a page apart.
  static int64_t RoomFor(int64_t bytes) {
    return (bytes / Allocator::kAlignment + 1) * Allocator::kAlignment;
  }

  int64_t Take(int64_t size) {
    auto best = by_size_.lower_bound({size, 0});
    if (best == by_size_.end()) {
      const int64_t missing = size - GapAtEnd();
      Give(std::exchange(end_, end_ + missing), missing);
      best = by_size_.lower_bound({size, 0});
    }
    const auto [room, offset] = *best;
    Remove(offset);
    if (room > size) Insert(offset + size, room - size);
    return offset;
  }

  void Give(int64_t offset, int64_t size) {
    if (by_offset_.count(offset + size) != 0) size += Remove(offset + size);
    const auto after = by_offset_.lower_bound(offset);
    if (after != by_offset_.begin()) {
      const auto [start, room] = *std::prev(after);
      if (start + room == offset) size += Remove(offset = start);
    }
    Insert(offset, size);
  }

  int64_t end() const { return end_; }

 private:
  int64_t GapAtEnd() const {
    if (by_offset_.empty()) return 0;
    const auto [offset, size] = *by_offset_.rbegin();
    return offset + size == end_ ? size : 0;
  }

  void Insert(int64_t offset, int64_t size) {
    by_offset_.emplace(offset, size);
    by_size_.emplace(size, offset);
  }

  int64_t Remove(int64_t offset) {
    const int64_t size = by_offset_.extract(offset).mapped();
    by_size_.erase({size, offset});
    return size;
  }

  std::map<int64_t, int64_t> by_offset_;
  std::set<std::pair<int64_t, int64_t>> by_size_;
  int64_t end_ = 0;
};

ArenaLayout PlaceBlocks(std::vector<ArenaLayout::Event> events) {
  std::vector<bool> is_released(events.size());
  for (const ArenaLayout::Event& event : events) {
    if (event.is_release) is_released[event.offset] = true;
  }
  GapFinder gaps;
  for (size_t i = 0; i < events.size(); ++i) {
    ArenaLayout::Event& event = events[i];
    if (event.is_release) {
      gaps.Give(event.offset = events[event.offset].offset, GapFinder::RoomFor(event.bytes));
    } else if (is_released[i]) {
      event.offset = gaps.Take(GapFinder::RoomFor(event.bytes));
    }
  }
  return {std::move(events), gaps.end()};
}

}  // namespace

Arena& Arena::Begin(Allocator& device, const ArenaLayout* layout) {
  return *new Arena(device, layout);
}

Arena::Arena(Allocator& device, const ArenaLayout* layout)
    : device_(device), layout_(layout), size_(layout != nullptr ? layout->size : 0) {
  if (layout == nullptr) return;
  memory_ = static_cast<char*>(device.Allocate(size_));
  has_diverged_ = memory_ == nullptr;
}

bool Arena::Follows(const ArenaLayout::Event& event) {
  if (layout_ == nullptr || has_diverged_ || has_ended_) return false;
  const auto* next =
      next_event_ < layout_->events.size() ? &layout_->events[next_event_++] : nullptr;
  has_diverged_ = next == nullptr || next->is_release != event.is_release ||
                  (event.is_release ? next->offset != event.offset : next->bytes != event.bytes);
  return !has_diverged_;
}

void* Arena::Allocate(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  const ArenaLayout::Event event = {bytes, ArenaLayout::kOutside, false};
  if (Follows(event) && layout_->events[next_event_ - 1].offset != ArenaLayout::kOutside) {
    ++num_inside_;
    return memory_ + layout_->events[next_event_ - 1].offset;
  }
  void* data = device_.Allocate(bytes);
  if (data == nullptr) return nullptr;
  ++num_outside_;
  if (layout_ == nullptr) {
    recorded_blocks_[data] = static_cast<int64_t>(record_.size());
    record_.push_back(event);
  }
  return data;
}

void Arena::Deallocate(void* data, int64_t bytes) {
  std::unique_lock lock(mutex_);
  const uintptr_t offset = reinterpret_cast<uintptr_t>(data) - reinterpret_cast<uintptr_t>(memory_);
  if (memory_ != nullptr && offset < size_) {
    --num_inside_;
    Follows({bytes, static_cast<int64_t>(offset), true});
  } else {
    --num_outside_;
    device_.Deallocate(data, bytes);
    if (layout_ == nullptr && !has_ended_) record_.push_back({bytes, recorded_blocks_[data], true});
  }
  Settle(std::move(lock));
}

Arena::Outcome Arena::End() {
  std::unique_lock lock(mutex_);
  has_ended_ = true;
  Outcome outcome = {has_diverged_ || num_inside_ > 0, nullptr};
  if (layout_ == nullptr) {
    outcome.recorded = std::make_shared<ArenaLayout>(PlaceBlocks(std::move(record_)));
    recorded_blocks_ = decltype(recorded_blocks_)();
  }
  Settle(std::move(lock));
  return outcome;
}

void Arena::Settle(std::unique_lock<std::mutex> lock) {
  if (!has_ended_ || num_inside_ > 0) return;
  if (memory_ != nullptr) device_.Deallocate(std::exchange(memory_, nullptr), size_);
  if (num_outside_ > 0) return;
  lock.unlock();
  delete this;
}

}  // namespace headrace
