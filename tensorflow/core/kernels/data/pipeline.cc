#include "tensorflow/core/kernels/data/pipeline.h"

#include <pthread.h>

#include <array>
#include <condition_variable>
#include <cstdlib>
#include <set>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "tensorflow/core/framework/op_registry.h"

namespace headrace::data {
namespace {

// The process's pipelines and their threads. Never destroyed; a forked child starts a new one.
struct Census {
  static Census& Get() { return *Current(); }

  static Census*& Current() {
    static Census* census = [] {
      pthread_atfork(nullptr, nullptr, [] { Current() = new Census(Get().generation + 1); });
      std::atexit([] { Get().StopAll(); });
      return new Census(0);
    }();
    return census;
  }

  explicit Census(int forks) : generation(forks) {}

  void StopAll() {
    constexpr std::chrono::seconds kPatience(2);  // A file system may hang.
    std::unique_lock listing(pipelines_mutex);
    for (Pipeline* pipeline : pipelines) {
      pipeline->cancellation().Cancel(errors::Cancelled("The process is exiting"));
    }
    listing.unlock();
    std::unique_lock lock(threads_mutex);
    thread_ended.wait_for(lock, kPatience, [&] { return num_threads == 0; });
  }

  const int generation;
  // Two locks, since a pipeline's own are taken under the first, and held around the second.
  std::mutex pipelines_mutex;
  std::set<Pipeline*> pipelines;
  std::mutex threads_mutex;
  std::condition_variable thread_ended;
  int num_threads = 0;
};

bool IsLiveOp(std::string_view op) {
  constexpr std::array<std::string_view, 10> kMarks = {"PyFunc", "Queue",    "Iterator", "Reader",
                                                       "Stage",  "Unstage",  "Variable", "Resource",
                                                       "Print",  "Timestamp"};
  return absl::c_any_of(kMarks, [&](std::string_view mark) { return absl::StrContains(op, mark); });
}

// Notes what the function, and those that it refers to, do.
void Survey(BlockingFunctionRunner& functions, const std::string& name,
            Pipeline::Instance& instance) {
  std::set<std::string> seen;
  for (std::vector<std::string> names = {name}; !names.empty();) {
    const FunctionDef* function = functions.FindFunction(names.back());
    names.pop_back();
    if (function == nullptr || !seen.insert(function->signature.name).second) continue;
    for (const NodeDef& node : function->nodes) {
      const absl::StatusOr<const OpDef*> op = LookUpOp(node.op);
      if (op.ok()) {
        instance.is_stateful |= (*op)->is_stateful;
        instance.is_live |= IsLiveOp(node.op);
      } else {
        names.push_back(node.op);
      }
      for (const auto& [key, value] : node.attrs) {
        if (const auto* inner = value.get_if<FunctionRef>()) names.push_back(inner->name);
      }
    }
  }
}

}  // namespace

absl::StatusOr<Element> RetainInputs(const KernelContext& ctx, std::string_view name) {
  const ArgRange range = ctx.node().InputRange(name);
  Element tensors(range.size());
  for (int i = 0; i < range.size(); ++i) {
    TF_ASSIGN_OR_RETURN(tensors[i], ctx.input(range.begin + i).Retained());
  }
  return tensors;
}

absl::StatusOr<ClosurePtr> ReadClosure(const KernelContext& ctx, std::string_view attr,
                                       std::string_view captured) {
  auto closure = std::make_shared<Closure>();
  closure->function = ctx.attr<FunctionRef>(attr);
  closure->key = absl::StrCat(ctx.node().name(), " ", closure->function.name);
  for (const auto& [name, value] : closure->function.attrs) {
    absl::StrAppend(&closure->key, " ", name, "=", value.ToString());
  }
  if (!captured.empty()) {
    TF_ASSIGN_OR_RETURN(closure->captured, RetainInputs(ctx, captured));
  }
  return closure;
}

Pipeline::Pipeline(const KernelContext& ctx, Pipeline* previous)
    : device_(ctx.device()),
      functions_(dynamic_cast<BlockingFunctionRunner&>(ctx.step().functions())),
      generation_(Census::Get().generation) {
  if (previous != nullptr && &previous->functions_ == &functions_ && !previous->is_inherited()) {
    const std::lock_guard lock(previous->mutex_);
    for (const auto& [key, instance] : previous->instances_) {
      if (!instance.is_stateful) instances_.emplace(key, instance);
    }
  }
  Census& census = Census::Get();
  const std::lock_guard lock(census.pipelines_mutex);
  census.pipelines.insert(this);
}

Pipeline::~Pipeline() {
  Census& census = Census::Get();
  const std::lock_guard lock(census.pipelines_mutex);
  census.pipelines.erase(this);
}

absl::StatusOr<Pipeline::Instance> Pipeline::Instantiate(const Closure& closure) {
  const std::lock_guard lock(mutex_);
  auto found = instances_.find(closure.key);
  if (found == instances_.end()) {
    Instance instance;
    TF_ASSIGN_OR_RETURN(instance.function, functions_.Instantiate(closure.function, device_));
    Survey(functions_, closure.function.name, instance);
    found = instances_.emplace(closure.key, std::move(instance)).first;
  }
  if (found->second.is_live) is_live_.store(true, std::memory_order_relaxed);
  return found->second;
}

int64_t Pipeline::CountPass(const std::string& key) {
  const std::lock_guard lock(mutex_);
  return passes_[key]++;
}

bool Pipeline::is_inherited() const { return generation_ != Census::Get().generation; }

std::thread StartThread(std::function<void()> body) {
  Census& census = Census::Get();
  const std::lock_guard starting(census.threads_mutex);
  std::thread thread([&census, body = std::move(body)]() mutable {
    pthread_setname_np(pthread_self(), "tf.data");
    std::exchange(body, nullptr)();
    const std::lock_guard ending(census.threads_mutex);
    if (--census.num_threads == 0) census.thread_ended.notify_all();
  });
  ++census.num_threads;
  return thread;
}

}  // namespace headrace::data
