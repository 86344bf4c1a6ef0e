#include "tensorflow/stream_executor/simulator/machine.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <xmmintrin.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <map>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

namespace headrace::se::cuda::simulator {
namespace {

constexpr size_t kPage = 4096;

struct Block {
  const CUctx_st* context;
  size_t size;
};

struct Machine {
  // Maps the memory of these two, and of no other GPU.
  void Expose(const CUctx_st* first, const CUctx_st* second) {
    if (std::exchange(exposed, {first, second}) == std::pair(first, second)) return;
    for (const auto& [start, block] : blocks) {
      if (block.context == nullptr) continue;
      const bool is_open = block.context == first || block.context == second;
      mprotect(start, block.size, is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
    }
  }

  std::vector<CUstream_st*> Runnable() const {
    std::vector<CUstream_st*> runnable;
    for (CUstream_st* stream : streams) {
      if (stream->work.empty()) continue;
      if (const auto& awaits = stream->work[0].awaits; !awaits || *awaits) {
        runnable.push_back(stream);
      }
    }
    return runnable;
  }

  [[noreturn]] void Serve() {
    _mm_setcsr(_mm_getcsr() | 0x8040);  // Flushes denormals, as kernels are compiled to.
    std::minstd_rand random(Setting("SEED", 1));
    const long most_delay = Setting("DELAY_US", 100);
    std::unique_lock lock(mutex);
    while (true) {
      Expose(nullptr, nullptr);
      done.notify_all();
      posted.wait(lock, [&] { return !Runnable().empty(); });
      lock.unlock();
      std::this_thread::sleep_for(std::chrono::microseconds(random() % (most_delay + 1)));
      lock.lock();
      // One stream runs ahead of the others for a while.
      const std::vector<CUstream_st*> runnable = Runnable();
      CUstream_st& stream = *runnable[random() % runnable.size()];
      for (int left = 1 << random() % 9; left > 0 && !stream.work.empty(); --left) {
        if (stream.work[0].awaits && !*stream.work[0].awaits) break;
        const Work work = std::move(stream.work[0]);
        stream.work.pop_front();
        if (work.signals) {
          Expose(nullptr, nullptr);
          *work.signals = true;
        }
        if (!work.run) continue;
        Expose(stream.context, work.peer);
        lock.unlock();
        work.run();
        lock.lock();
      }
    }
  }

  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable done;
  std::map<char*, Block, std::less<>> blocks;
  std::pair<const CUctx_st*, const CUctx_st*> exposed;
  std::vector<CUstream_st*> streams;
  std::map<std::string, long> counts;
};

Machine& TheMachine() {
  static auto& machine = *new Machine;
  return machine;
}

}  // namespace

long Setting(const char* name, long otherwise) {
  const char* text = std::getenv((std::string("HEADRACE_SIMULATOR_") + name).c_str());
  return text != nullptr ? std::atol(text) : otherwise;
}

void* RealFunction(const char* file, const char* name) {
  const char* folder = std::getenv("HEADRACE_SIMULATOR_TOOLKIT");
  if (folder == nullptr) return nullptr;
  void* library = dlopen((std::string(folder) + "/" + file).c_str(), RTLD_LAZY | RTLD_LOCAL);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

void Count(const std::string& what, long amount) {
  const std::lock_guard lock(TheMachine().mutex);
  TheMachine().counts[what] += amount;
}

extern "C" long simulatorCount(const char* what) {
  const std::lock_guard lock(TheMachine().mutex);
  return TheMachine().counts[what];
}

CUctx_st*& CurrentContext() {
  thread_local CUctx_st* context = nullptr;
  return context;
}

void* AllocateOn(const CUctx_st* context, size_t bytes) {
  constexpr size_t kMostPoisoned = 4 << 20;
  const size_t size = (bytes + kPage - 1) / kPage * kPage;
  void* data =
      mmap(nullptr, size + kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (data == MAP_FAILED) return nullptr;
  mprotect(data, size, PROT_READ | PROT_WRITE);
  std::memset(data, 0xff, std::min(size, kMostPoisoned));  // NaNs.
  Machine& machine = TheMachine();
  const std::lock_guard lock(machine.mutex);
  const auto [first, second] = machine.exposed;
  if (context != nullptr && context != first && context != second) mprotect(data, size, PROT_NONE);
  machine.blocks[static_cast<char*>(data)] = {context, size};
  return data;
}

// Unlike the real driver, this does not wait for the work that uses the block.
bool Free(void* data) {
  Machine& machine = TheMachine();
  const std::lock_guard lock(machine.mutex);
  const auto block = machine.blocks.extract(static_cast<char*>(data));
  return !block.empty() && munmap(data, block.mapped().size + kPage) == 0;
}

bool Holds(const CUctx_st* context, const void* data, size_t bytes) {
  Machine& machine = TheMachine();
  const std::lock_guard lock(machine.mutex);
  const auto* first = static_cast<const char*>(data);
  const auto after = machine.blocks.upper_bound(first);
  if (after == machine.blocks.begin()) return false;
  const auto& [start, block] = *std::prev(after);
  return block.context == context && first + bytes <= start + block.size;
}

size_t BytesInUse(const CUctx_st* context) {
  const std::lock_guard lock(TheMachine().mutex);
  size_t bytes = 0;
  for (const auto& [start, block] : TheMachine().blocks) {
    if (block.context == context) bytes += block.size;
  }
  return bytes;
}

CUstream_st* NewStream() {
  Machine& machine = TheMachine();
  const std::lock_guard lock(machine.mutex);
  if (machine.streams.empty()) std::thread([&] { machine.Serve(); }).detach();
  return machine.streams.emplace_back(new CUstream_st{CurrentContext()});
}

int Enqueue(CUstream_st* stream, Work work) {
  if (stream == nullptr || stream->context != CurrentContext()) return kInvalidContext;
  const std::lock_guard lock(TheMachine().mutex);
  if (stream->captured) {
    if (work.awaits || work.signals) return kCapturing;
    auto node =
        std::make_shared<CUgraphNode_st>(CUgraphNode_st{std::move(work), stream->next_awaits});
    stream->next_awaits = {node.get()};
    stream->captured->nodes.push_back(std::move(node));
  } else {
    stream->work.push_back(std::move(work));
    TheMachine().posted.notify_one();
  }
  return 0;
}

bool IsSignalled(const std::shared_ptr<bool>& signal) {
  const std::lock_guard lock(TheMachine().mutex);
  return *signal;
}

void Await(const std::shared_ptr<bool>& signal) {
  std::unique_lock lock(TheMachine().mutex);
  TheMachine().done.wait(lock, [&] { return *signal; });
}

}  // namespace headrace::se::cuda::simulator
