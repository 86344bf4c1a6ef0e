#include "tensorflow/core/common_runtime/local_session.h"

#include <algorithm>
#include <cstdio>
#include <list>
#include <shared_mutex>

#include "absl/container/flat_hash_set.h"
#include "tensorflow/core/common_runtime/compiled_graph.h"
#include "tensorflow/core/common_runtime/cpu_device.h"
#include "tensorflow/core/common_runtime/function_runtime.h"
#include "tensorflow/core/common_runtime/placer.h"
#include "tensorflow/core/graph/partition.h"
#include "tensorflow/core/graph/prune.h"
#include "tensorflow/core/platform/denormals.h"

namespace headrace {
namespace {

constexpr int kMostCpuDevices = 4096;
constexpr int kMostThreads = 4096;
constexpr size_t kMostCachedSignatures = 1024;

struct LocalCallable final : Callable {
  Signature signature;
  DataTypes feed_types;
  std::vector<std::pair<std::string, std::unique_ptr<const CompiledGraph>>>
      partitions;  // By device.
};

// Cancels a step along with `source`, for as long as it lives.
class CancellationLink {
 public:
  CancellationLink(Cancellation* source, Cancellation& step) : source_(source) {
    if (source == nullptr) return;
    token_ = source->Subscribe([&step](const absl::Status& reason) { step.Cancel(reason); });
    if (!token_) step.Cancel(source->reason());
  }
  ~CancellationLink() {
    if (token_) source_->Unsubscribe(*token_);
  }
  CancellationLink(const CancellationLink&) = delete;
  CancellationLink& operator=(const CancellationLink&) = delete;

 private:
  Cancellation* const source_;
  std::optional<Cancellation::Token> token_;
};

absl::Status CheckFeeds(const LocalCallable& callable, absl::Span<const Tensor> feeds) {
  if (feeds.size() != callable.feed_types.size()) {
    return errors::InvalidArgument("Expected ", callable.feed_types.size(),
                                   " feeds, but was given ", feeds.size());
  }
  for (size_t i = 0; i < feeds.size(); ++i) {
    if (feeds[i].has_value() && feeds[i].dtype() == callable.feed_types[i]) continue;
    return errors::InvalidArgument("The feed for ", callable.signature.feeds[i], " must be a ",
                                   callable.feed_types[i], " tensor, but is ", feeds[i].dtype());
  }
  return absl::OkStatus();
}

RunMetadata::Partition Describe(const std::string& device, const Graph& graph) {
  RunMetadata::Partition partition = {device, {}};
  for (const Node& node : graph.nodes()) {
    std::vector<std::string> inputs;
    for (const Endpoint input : node.inputs) {
      inputs.push_back(input.index == 0 ? graph.node(input.node).name() : graph.NameOf(input));
    }
    for (const NodeId input : node.control_inputs) inputs.push_back("^" + graph.node(input).name());
    partition.nodes.push_back({node.name(), node.op().name, inputs, device, node.info->attrs()});
  }
  return partition;
}

class LocalSession final : public Session {
 public:
  LocalSession(const SessionOptions& options, const Graph& graph, std::mutex& graph_mutex,
               std::vector<std::unique_ptr<Device>> devices)
      : options_(options),
        graph_(graph),
        graph_mutex_(graph_mutex),
        pool_(devices[0]->pool()),
        devices_(std::move(devices)),
        attributes_(AttributesOf(devices_)),
        placer_(attributes_, options.allow_soft_placement) {}

  ~LocalSession() override { Close(); }

  std::vector<DeviceAttributes> ListDevices() const override { return attributes_; }

  absl::StatusOr<std::shared_ptr<const Callable>> Prepare(const Signature& signature) override {
    const std::shared_lock open(open_mutex_);
    if (closing_.cancelled()) return Closed();
    const std::lock_guard lock(graph_mutex_);
    const bool was_edited =
        std::exchange(num_edits_seen_, graph_.num_edits()) != graph_.num_edits();
    if (was_edited || callables_.size() == kMostCachedSignatures) EmptyCache();
    const SignatureKey key = {signature.feeds, signature.fetches, signature.targets};
    if (const auto found = callables_.find(key); found != callables_.end()) return found->second;
    TF_ASSIGN_OR_RETURN(std::shared_ptr<LocalCallable> callable, Compile(signature));
    issued_.push_back(callable);
    return callables_[key] = std::move(callable);
  }

  absl::Status Run(const Callable& prepared, absl::Span<const Tensor> feeds,
                   std::vector<Tensor>& fetches, const RunOptions& options,
                   RunMetadata* metadata) override {
    const std::shared_lock open(open_mutex_);
    if (closing_.cancelled()) return Closed();
    const auto& callable = static_cast<const LocalCallable&>(prepared);
    TF_RETURN_IF_ERROR(CheckFeeds(callable, feeds));
    for (const Tensor& feed : feeds) feed.MarkWritten();  // Its owner may have refilled it.
    if (metadata != nullptr && options.output_partition_graphs) {
      for (const auto& [device, graph] : callable.partitions) {
        metadata->partition_graphs.push_back(Describe(device, graph->graph()));
      }
    }
    absl::InlinedVector<Value, 4> results(callable.signature.fetches.size());
    TF_RETURN_IF_ERROR(Execute(callable, feeds, absl::MakeSpan(results), options, metadata));
    fetches.resize(results.size());
    for (int i = 0; i < results.size(); ++i) {
      absl::StatusOr<Tensor> fetch = TakeResult(results[i], i);
      if (!fetch.ok()) return BlameFetch(callable.signature.fetches[i], fetch.status());
      fetches[i] = *std::move(fetch);
    }
    return absl::OkStatus();
  }

  void Close() override {
    closing_.Cancel(errors::Cancelled("Session has been closed"));
    const std::lock_guard closed(open_mutex_);
    if (devices_.empty()) return;
    // Users may keep their Callables, but not the variables that those hold through kernels.
    EmptyCache();
    for (const std::weak_ptr<LocalCallable>& issued : issued_) {
      if (const std::shared_ptr<LocalCallable> callable = issued.lock()) {
        callable->partitions.clear();
      }
    }
    stateful_kernels_.clear();
    devices_.clear();
    TrimCpuMemory();
  }

 private:
  using Names = std::vector<std::string>;
  using SignatureKey = std::tuple<Names, Names, Names>;

  static absl::Status Closed() { return errors::FailedPrecondition("Session has been closed"); }

  static std::vector<DeviceAttributes> AttributesOf(
      const std::vector<std::unique_ptr<Device>>& devices) {
    std::vector<DeviceAttributes> attributes;
    for (const auto& device : devices) attributes.push_back(device->attributes());
    return attributes;
  }

  void EmptyCache() {
    callables_.clear();
    issued_.remove_if([](const auto& callable) { return callable.expired(); });
  }

  Device& DeviceNamed(const std::string& name) const {
    return **std::find_if(devices_.begin(), devices_.end(),
                          [&](const auto& device) { return device->name() == name; });
  }

  absl::StatusOr<std::shared_ptr<LocalCallable>> Compile(const Signature& signature) {
    auto callable = std::make_shared<LocalCallable>();
    callable->signature = signature;
    TF_ASSIGN_OR_RETURN(PrunedGraph pruned, Prune(graph_, signature));
    callable->feed_types = pruned.feed_types;
    TF_RETURN_IF_ERROR(Place(pruned));
    const auto incarnation_of = [&](const std::string& name) {
      return DeviceNamed(name).attributes().incarnation;
    };
    TF_ASSIGN_OR_RETURN(auto partitions, Partition(std::move(pruned.graph), incarnation_of));
    functions_.SetLibrary(graph_.library());
    for (auto& [name, graph] : partitions) {
      Device& device = DeviceNamed(name);
      const auto kernel_for = [&](const Node& node) { return KernelFor(node, device); };
      TF_ASSIGN_OR_RETURN(auto compiled, CompiledGraph::Make(std::move(graph), device,
                                                             options_.compiler, kernel_for));
      callable->partitions.emplace_back(name, std::move(compiled));
    }
    return callable;
  }

  // Feeds and fetches are on the first device, which is the host's.
  absl::Status Place(PrunedGraph& pruned) {
    placer_.Update(graph_);
    if (!options_.place_pruned_graph) TF_RETURN_IF_ERROR(placer_.first_problem());
    for (NodeId id = 0; id < pruned.graph.num_nodes(); ++id) {
      const NodeId origin = pruned.origins[id];
      TF_ASSIGN_OR_RETURN(const int device, origin == kNoNode ? 0 : placer_.Commit(graph_, origin));
      pruned.graph.SetDevice(id, attributes_[device].name);
      if (options_.log_device_placement && origin != kNoNode && logged_.insert(origin).second) {
        const Node& node = pruned.graph.node(id);
        std::printf("%s: (%s): %s\n", node.name().c_str(), node.op().name.c_str(),
                    node.device.c_str());
      }
    }
    if (options_.log_device_placement) std::fflush(stdout);
    return absl::OkStatus();
  }

  absl::StatusOr<std::shared_ptr<Kernel>> KernelFor(const Node& node, Device& device) {
    // Transfers are made afresh, with new keys, by each partitioning.
    if (!node.op().is_stateful || node.role != Role::kOrdinary) {
      return functions_.KernelFor(*node.info, device);
    }
    std::shared_ptr<Kernel>& kernel = stateful_kernels_[node.name()];
    if (kernel == nullptr) {
      TF_ASSIGN_OR_RETURN(kernel, functions_.KernelFor(*node.info, device));
    }
    return kernel;
  }

  absl::Status Execute(const LocalCallable& callable, absl::Span<const Tensor> feeds,
                       absl::Span<Value> results, const RunOptions& options,
                       RunMetadata* metadata) {
    if (callable.partitions.empty()) return absl::OkStatus();
    absl::InlinedVector<const Executor*, 4> executors;
    for (const auto& [device, graph] : callable.partitions) {
      TF_ASSIGN_OR_RETURN(executors.emplace_back(), graph->ExecutorFor(feeds));
    }
    const ScopedFlushDenormals flush;
    const ThreadPool::Caller caller(pool_);
    LocalStep step(pool_, functions_,
                   {options.timeout.count() > 0 ? options.timeout : options_.timeout,
                    options.poll ? &options.poll : nullptr,
                    options.trace && metadata != nullptr ? &metadata->node_stats : nullptr,
                    options_.one_node_at_a_time});
    const CancellationLink on_close(&closing_, step.cancellation());
    const CancellationLink on_request(options.cancellation, step.cancellation());

    const auto release = [&step] { step.Release(); };
    Execution first(*executors[0], step, feeds, results, release);
    std::list<Execution> others;
    for (size_t i = 1; i < executors.size(); ++i) {
      others.emplace_back(*executors[i], step, feeds, results, release);
    }
    for (Execution& other : others) {
      step.Hold();
      step.Schedule([&other] { other.Start(); });
    }
    step.Hold();
    first.Start();
    return step.Wait();
  }

  absl::Status BlameFetch(std::string_view tensor, const absl::Status& status) {
    const std::lock_guard lock(graph_mutex_);
    return graph_.node(graph_.FindNode(tensor.substr(0, tensor.rfind(':')))).info->Blame(status);
  }

  const SessionOptions options_;
  const Graph& graph_;
  std::mutex& graph_mutex_;
  ThreadPool& pool_;
  Cancellation closing_;
  std::shared_mutex open_mutex_;  // Shared by whoever uses the devices; Close takes it alone.
  std::vector<std::unique_ptr<Device>> devices_;
  const std::vector<DeviceAttributes> attributes_;
  FunctionRuntime functions_{options_.compiler};

  // Guarded by graph_mutex_.
  Placer placer_;
  int64_t num_edits_seen_ = 0;
  absl::flat_hash_set<NodeId> logged_;
  absl::flat_hash_map<std::string, std::shared_ptr<Kernel>> stateful_kernels_;
  absl::flat_hash_map<SignatureKey, std::shared_ptr<LocalCallable>> callables_;
  std::list<std::weak_ptr<LocalCallable>> issued_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Session>> NewLocalSession(const SessionOptions& options,
                                                         const Graph& graph,
                                                         std::mutex& graph_mutex) {
  if (!options.target.empty()) {
    return errors::NotFound("No session factory serves the target '", options.target,
                            "': only sessions in this process, with an empty target, exist");
  }
  const auto requested = options.device_count.find(std::string(kCpu));
  const int num_cpus = requested == options.device_count.end() ? 1 : requested->second;
  if (num_cpus < 1 || num_cpus > kMostCpuDevices) {
    return errors::InvalidArgument("device_count for CPU is ", num_cpus, ", but must be from 1 to ",
                                   kMostCpuDevices);
  }
  if (options.threads > kMostThreads) {
    return errors::InvalidArgument(options.threads, " threads were asked for; the limit is ",
                                   kMostThreads);
  }
  SessionOptions settled = options;
  const std::string_view mode = absl::NullSafeStringView(std::getenv("HEADRACE_COMPILER"));
  if (mode == "off") {
    settled.compiler = CompilerMode::kOff;
  } else if (mode == "dump" && options.compiler == CompilerMode::kOn) {
    settled.compiler = CompilerMode::kDump;
  } else if (!mode.empty() && mode != "on" && mode != "dump") {
    return errors::InvalidArgument("HEADRACE_COMPILER is '", mode,
                                   "', but must be on, off or dump");
  }
  ThreadPool& pool = ThreadPool::Shared(options.threads);
  std::vector<std::unique_ptr<Device>> devices;
  for (int i = 0; i < num_cpus; ++i) {
    TF_ASSIGN_OR_RETURN(devices.emplace_back(), NewCpuDevice(i, pool));
  }
  return std::make_unique<LocalSession>(settled, graph, graph_mutex, std::move(devices));
}

}  // namespace headrace
