#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

namespace headrace {

// Tasks for one thread. Unlike a pool's, they wake no other thread.
class Mailbox {
 public:
  // Both notify under the lock, since the owner may destroy the mailbox as soon as it wakes.
  void Post(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    has_news_ = true;
    changed_.notify_one();
  }

  void Close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    has_news_ = true;
    changed_.notify_one();
  }

  // Runs the next task, if one comes within `patience`. Returns whether the mailbox is closed.
  bool Serve(std::chrono::nanoseconds patience) {
    // A short wait ends sooner than a sleeping thread would wake.
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(50);
    while (!has_news_ && std::chrono::steady_clock::now() < end) continue;
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, patience, [this] { return has_news_.load(); });
    if (tasks_.empty()) return is_closed_;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    has_news_ = is_closed_ || !tasks_.empty();
    lock.unlock();
    task();
    return false;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<std::function<void()>> tasks_;
  bool is_closed_ = false;
  std::atomic<bool> has_news_ = false;  // Whether it is closed or has a task.
};

}  // namespace headrace
