#include "tensorflow/core/platform/thread_pool.h"

#include <sys/wait.h>
#include <unistd.h>

#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace headrace {
namespace {

std::set<std::pair<int64_t, int64_t>> RangesOn(ThreadPool& pool, int64_t count) {
  std::mutex mutex;
  std::set<std::pair<int64_t, int64_t>> ranges;
  pool.ParallelFor(count, 100, [&](int64_t begin, int64_t end) {
    const std::lock_guard lock(mutex);
    ranges.emplace(begin, end);
  });
  return ranges;
}

// Ends only if two threads are inside the loop at once.
void MeetIn(ThreadPool& pool) {
  std::atomic<int> arrived = 0;
  pool.ForEach(2, [&](int64_t) {
    ++arrived;
    while (arrived < 2) std::this_thread::yield();
  });
}

TEST(ThreadPoolTest, RangesTileTheCountWhateverThePoolSize) {
  for (const int64_t count : {0, 1, 1311, 65537, 10000019}) {
    const auto ranges = RangesOn(ThreadPool::Shared(4), count);
    EXPECT_EQ(ranges, RangesOn(ThreadPool::Shared(1), count));
    int64_t covered = 0;
    for (const auto& [begin, end] : ranges) EXPECT_EQ(begin, std::exchange(covered, end));
    EXPECT_EQ(covered, count);
  }
}

TEST(ThreadPoolTest, LoopsNestAndRunFromManyThreads) {
  ThreadPool& pool = ThreadPool::Shared(3);
  std::atomic<int64_t> sum = 0;
  std::vector<std::thread> threads(12);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 100; ++i) {
        pool.ForEach(5, [&](int64_t) { pool.ForEach(4, [&](int64_t j) { sum += j; }); });
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(sum, 12 * 100 * 5 * 6);
}

TEST(ThreadPoolTest, RethrowsOnTheCaller) {
  const auto fail = [](int64_t) { throw std::length_error("too long"); };
  EXPECT_THROW(ThreadPool::Shared(2).ForEach(8, fail), std::length_error);
}

TEST(ThreadPoolTest, AWaiterRunsOnlyItsOwnGroup) {
  ThreadPool& pool = ThreadPool::Shared(1);
  std::atomic<bool> mine = false;
  std::atomic<bool> theirs = false;
  pool.Schedule(&theirs, [&] { theirs = true; });
  pool.Schedule(&mine, [&] { mine = true; });
  EXPECT_FALSE(pool.HelpUntil(&mine, theirs, std::chrono::milliseconds(20)));
  EXPECT_TRUE(pool.HelpUntil(&mine, mine, std::chrono::seconds(60)));
  EXPECT_TRUE(pool.HelpUntil(&theirs, theirs, std::chrono::seconds(60)));
}

TEST(ThreadPoolTest, HasThreadsInAForkedChild) {
  ThreadPool& pool = ThreadPool::Shared(2);
  MeetIn(pool);
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    MeetIn(pool);
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace headrace
