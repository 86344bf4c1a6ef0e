#include "tensorflow/core/kernels/data/read_ahead.h"

#include <algorithm>

namespace headrace::data {
namespace {

constexpr std::chrono::microseconds kChunkTime(400);
constexpr int64_t kLargestChunk = 256;

// Bounds on a buffer that is tuned.
constexpr int64_t kMostTunedElements = 64;
constexpr int64_t kMostTunedBytes = int64_t{256} << 20;

}  // namespace

ReadAhead::ReadAhead(const Scope& scope, const DatasetPtr& input, Options options)
    : Cursor(scope),
      options_(std::move(options)),
      on_cancel_(*scope.cancellation, [this](const absl::Status& reason) { Stop(reason); }) {
  const Scope inner = InnerScope();
  input_ = input->Open(inner);
  if (options_.function == nullptr) {
    capacity_ = options_.size == kAutotune ? 2 : options_.size;
    return;
  }
  // A function that computes gains nothing from more threads than cores; one that waits does.
  const bool waits = function_.emplace(inner, options_.function).is_live();
  const int64_t cores = scope.pipeline->device().pool().size();
  const int64_t calls = options_.size == kAutotune ? cores : options_.size;
  num_threads_ = std::min(waits ? calls : std::min(calls, cores), scope.most_threads);
  capacity_ = waits ? num_threads_ : 2 * num_threads_;
}

ReadAhead::~ReadAhead() {
  Stop(errors::Cancelled("The dataset is no longer read"));
  for (std::thread& thread : threads_) thread.join();
}

Scope ReadAhead::InnerScope() {
  Scope inner = scope();
  inner.cancellation = &stop_;
  return inner;
}

void ReadAhead::Stop(const absl::Status& reason) {
  stop_.Cancel(reason);
  const std::lock_guard lock(mutex_);
  has_room_.notify_all();
  has_chunk_.notify_all();
}

void ReadAhead::Start() {
  threads_.reserve(num_threads_);
  while (threads_.size() < num_threads_) threads_.push_back(StartThread([this] { Work(); }));
}

void ReadAhead::Reopen(const DatasetPtr& input) {
  input_.reset();  // The thread leaves it alone while `input_has_ended_`.
  input_ = input->Open(InnerScope());
  ForgetEnd();
  std::unique_lock lock(mutex_);
  input_has_ended_ = false;
  lock.unlock();
  has_room_.notify_one();
}

absl::StatusOr<bool> ReadAhead::Advance(Element& element) {
  while (position_ == taken_.size()) {
    TF_ASSIGN_OR_RETURN(const bool found, TakeChunk());
    if (!found) return false;
  }
  TF_ASSIGN_OR_RETURN(element, std::move(taken_[position_++]));
  return true;
}

bool ReadAhead::HasBuffered() {
  if (position_ < taken_.size() || stop_.cancelled()) return true;
  const std::lock_guard lock(mutex_);
  return FindCompleteChunk() != chunks_.end() || (input_has_ended_ && chunks_.empty());
}

std::list<ReadAhead::Chunk>::iterator ReadAhead::FindCompleteChunk() {
  auto chunk = chunks_.begin();
  if (options_.is_sloppy || scope().is_sloppy) {
    while (chunk != chunks_.end() && !chunk->is_complete) ++chunk;
  }
  return chunk != chunks_.end() && chunk->is_complete ? chunk : chunks_.end();
}

absl::StatusOr<bool> ReadAhead::TakeChunk() {
  Start();
  std::unique_lock lock(mutex_);
  auto chunk = FindCompleteChunk();
  if (chunk == chunks_.end()) Deepen();
  for (; chunk == chunks_.end(); chunk = FindCompleteChunk()) {
    if (stop_.cancelled()) return stop_.reason();
    if (input_has_ended_ && chunks_.empty()) return false;
    has_chunk_.wait(lock);
  }
  taken_.swap(chunk->elements);
  position_ = 0;
  num_held_ -= static_cast<int64_t>(taken_.size());
  chunks_.erase(chunk);
  lock.unlock();
  has_room_.notify_one();
  if (options_.size == kAutotune && taken_[0].ok()) {
    element_bytes_ = 0;
    for (const Tensor& tensor : *taken_[0]) element_bytes_ += tensor.num_bytes();
  }
  return true;
}

// A tuned buffer that has been both full and empty is too small for the input's bursts.
void ReadAhead::Deepen() {
  if (options_.size != kAutotune || !std::exchange(was_full_, false)) return;
  if (2 * capacity_ <= kMostTunedElements && 2 * capacity_ * element_bytes_ <= kMostTunedBytes) {
    capacity_ *= 2;
  }
}

bool ReadAhead::HasRoom() const {
  return num_held_ < capacity_ || (chunk_size_ > 1 && chunks_.size() < 2 * num_threads_);
}

void ReadAhead::Work() {
  try {
    while (MakeChunk()) {
    }
  } catch (const std::exception&) {
    Stop(errors::FromCurrentException());
    if (options_.on_ready) options_.on_ready();
  }
}

bool ReadAhead::MakeChunk() {
  std::unique_lock input_lock(input_mutex_);
  std::unique_lock lock(mutex_);
  while (!stop_.cancelled() && (input_has_ended_ ? options_.may_reopen : !HasRoom())) {
    was_full_ = true;
    has_room_.wait(lock);
  }
  if (stop_.cancelled() || input_has_ended_) return false;
  const auto chunk = chunks_.emplace(chunks_.end());
  const int64_t size = scope().pipeline->is_live() ? 1 : chunk_size_;
  num_held_ += size;
  lock.unlock();

  const ThreadPool::Caller working(scope().pipeline->device().pool());
  const auto start = std::chrono::steady_clock::now();
  std::vector<absl::StatusOr<Element>>& elements = chunk->elements;
  elements.reserve(size);
  while (elements.size() < size) {
    Element element;
    const absl::StatusOr<bool> found = input_->GuardedNext(element);
    if (!found.ok()) {
      elements.emplace_back(found.status());
    } else if (*found) {
      elements.emplace_back(std::move(element));
    } else {
      break;
    }
  }
  input_lock.unlock();
  if (function_.has_value()) {
    for (absl::StatusOr<Element>& element : elements) {
      if (element.ok()) element = (*function_)(*std::move(element));
    }
  }
  const auto elapsed = std::chrono::steady_clock::now() - start + std::chrono::nanoseconds(1);

  lock.lock();
  const auto count = static_cast<int64_t>(elements.size());
  num_held_ -= size - count;
  input_has_ended_ |= count < size;
  if (!scope().pipeline->is_live()) {
    const int64_t ideal = size * kChunkTime / elapsed;
    chunk_size_ = std::clamp<int64_t>(ideal, 1, std::min(4 * size, kLargestChunk));
  }
  chunk->is_complete = true;
  if (count == 0) chunks_.erase(chunk);
  lock.unlock();
  has_chunk_.notify_one();
  if (count < size) has_room_.notify_all();
  if (options_.on_ready) options_.on_ready();
  return true;
}

}  // namespace headrace::data
