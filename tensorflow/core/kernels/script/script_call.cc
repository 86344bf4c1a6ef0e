#include "tensorflow/core/kernels/script/script_call.h"

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "tensorflow/core/platform/thread_pool.h"

namespace headrace {

// Hands out one call per core at once, and others slowly. So a wide graph does not start a thread
// for every node, yet functions that wait for one another all get to run.
class ScriptCall::Queue {
 public:
  static Queue& Get() {
    // Never destroyed, since threads wait on it while the process exits. A forked child starts
    // afresh: the parent's calls and waiters are not its own.
    static Queue* queue = new Queue;
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { queue = new Queue; });
    return *queue;
  }

  void Push(std::shared_ptr<ScriptCall> call) {
    std::unique_lock lock(mutex_);
    if (calls_.empty()) first_since_ = Clock::now();
    calls_.push_back(std::move(call));
    const bool is_expected = is_spinning_.exchange(false);
    lock.unlock();
    if (!is_expected) changed_.notify_one();
  }

  std::shared_ptr<ScriptCall> Take() {
    constexpr std::chrono::milliseconds kPatience(1);
    const int cores = ThreadPool::Shared().size();
    std::unique_lock lock(mutex_);
    if (cores > 1 && calls_.empty() && !is_spinning_) Spin(lock);
    while (true) {
      while (!calls_.empty() && calls_.front()->is_claimed_) calls_.pop_front();
      if (calls_.empty()) {
        changed_.wait(lock);
      } else if (unanswered_ >= cores && Clock::now() < first_since_ + kPatience) {
        changed_.wait_for(lock, kPatience);
      } else {
        break;
      }
    }
    std::shared_ptr<ScriptCall> call = std::move(calls_.front());
    calls_.pop_front();
    first_since_ = Clock::now();
    call->taken_from_ = this;
    ++unanswered_;
    if (!calls_.empty()) changed_.notify_one();
    return call;
  }

  void CountAnswer() { --unanswered_; }

  static inline std::atomic<int (*)()> can_answer = nullptr;

 private:
  using Clock = std::chrono::steady_clock;

  // A pipeline's next call comes sooner than a sleeping thread would wake.
  void Spin(std::unique_lock<std::mutex>& lock) {
    const Clock::time_point end = Clock::now() + std::chrono::microseconds(50);
    is_spinning_ = true;
    lock.unlock();
    while (is_spinning_ && Clock::now() < end) continue;
    lock.lock();
    is_spinning_ = false;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> is_spinning_ = false;  // Whether a taker will look again without being woken.
  std::deque<std::shared_ptr<ScriptCall>> calls_;
  Clock::time_point first_since_;  // When the first of `calls_` became the first.
  std::atomic<int> unanswered_ = 0;
};

void ScriptCall::Accept(int (*can_answer)()) {
  Queue::Get();  // Made now, so that no fork finds it half made.
  Queue::can_answer = can_answer;
}

std::shared_ptr<ScriptCall> ScriptCall::Next() { return Queue::Get().Take(); }

ScriptCall::ScriptCall(KernelContext& ctx, AsyncKernel::Done done)
    : token_(ctx.attr<std::string>("token")), ctx_(ctx), done_(std::move(done)) {}

void ScriptCall::Start(KernelContext& ctx, AsyncKernel::Done done) {
  const auto call = std::make_shared<ScriptCall>(ctx, std::move(done));
  if (const auto can_answer = Queue::can_answer.load(); can_answer == nullptr || !can_answer()) {
    return call->done_(errors::InvalidArgument(
        "callback ", call->token_, " is not found: a py_func runs only in the process that built ",
        "it, until its interpreter shuts down"));
  }
  if (absl::Status status = call->CopyArguments(); !status.ok()) return call->done_(status);
  Cancellation& cancellation = ctx.step().cancellation();
  const std::optional<Cancellation::Token> subscription =
      cancellation.Subscribe([call](const absl::Status& reason) {
        if (!call->is_claimed_.exchange(true)) call->done_(reason);
      });
  if (!subscription.has_value()) return call->done_(cancellation.reason());
  call->subscription_ = *subscription;
  try {
    Queue::Get().Push(call);
  } catch (const std::exception&) {
    call->Answer(errors::FromCurrentException());
  }
}

absl::Status ScriptCall::CopyArguments() {
  for (int i = 0; i < ctx_.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(arguments_.emplace_back(), ctx_.input(i).Clone());
  }
  return absl::OkStatus();
}

void ScriptCall::Answer(absl::StatusOr<std::vector<Tensor>> results) {
  if (taken_from_ != nullptr) taken_from_->CountAnswer();
  if (is_claimed_.exchange(true)) return;
  ctx_.step().cancellation().Unsubscribe(subscription_);
  done_(results.ok() ? SetOutputs(*std::move(results)) : results.status());
}

absl::Status ScriptCall::SetOutputs(std::vector<Tensor> results) {
  if (static_cast<int>(results.size()) != ctx_.num_outputs()) {
    return errors::InvalidArgument(token_, " returns ", results.size(),
                                   " values, but expects to see ", ctx_.num_outputs(), " values.");
  }
  for (int i = 0; i < ctx_.num_outputs(); ++i) {
    if (results[i].dtype() != ctx_.output_type(i)) {
      return errors::InvalidArgument(i, "-th value returned by ", token_, " is ",
                                     results[i].dtype(), ", but expects ", ctx_.output_type(i));
    }
    ctx_.SetOutput(i, std::move(results[i]));
  }
  return absl::OkStatus();
}

namespace {

class PyFuncKernel final : public AsyncKernel {
 public:
  void ComputeAsync(KernelContext& ctx, Done done) override {
    ScriptCall::Start(ctx, std::move(done));
  }
};
REGISTER_KERNEL("PyFunc", kCpu, MakeKernel<PyFuncKernel>);
REGISTER_KERNEL("PyFuncStateless", kCpu, MakeKernel<PyFuncKernel>);

}  // namespace
}  // namespace headrace
