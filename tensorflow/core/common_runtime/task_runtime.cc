#include "tensorflow/core/common_runtime/task_runtime.h"

#include <list>

#include "tensorflow/core/common_runtime/cpu_device.h"
#include "tensorflow/core/common_runtime/gpu/gpu_device.h"
#include "tensorflow/core/platform/denormals.h"

namespace headrace {
namespace {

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

}  // namespace

absl::StatusOr<std::unique_ptr<TaskRuntime>> TaskRuntime::Make(
    const SessionOptions& options, std::shared_ptr<LocalDevices> devices) {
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
  return std::unique_ptr<TaskRuntime>(new TaskRuntime(std::move(settled), std::move(devices)));
}

TaskRuntime::~TaskRuntime() {
  stateful_kernels_.clear();
  TrimCpuMemory();  // A server's devices live on.
}

absl::StatusOr<TaskRuntime::Pieces> TaskRuntime::Compile(std::map<std::string, Graph> graphs) {
  const std::lock_guard lock(mutex_);
  Pieces pieces;
  for (auto& [name, graph] : graphs) {
    Device* device = devices_->Find(name);
    if (device == nullptr) return errors::InvalidArgument("This task has no device ", name);
    functions_.AddFunctions(graph.library());
    const auto kernel_for = [&](const Node& node) { return KernelFor(node, *device); };
    TF_ASSIGN_OR_RETURN(auto compiled, CompiledGraph::Make(std::move(graph), *device,
                                                           options_.compiler, kernel_for));
    pieces.emplace_back(name, std::move(compiled));
  }
  return pieces;
}

absl::StatusOr<std::shared_ptr<Kernel>> TaskRuntime::KernelFor(const Node& node, Device& device) {
  // Transfers are made afresh, with new keys, by each partitioning.
  if (!node.op().is_stateful || node.role != Role::kOrdinary) {
    return functions_.KernelFor(*node.info, device);
  }
  if (const auto* container = node.info->FindAttr<std::string>("container")) {
    const std::shared_ptr<Cancellation> reset = devices_->NextResetOf(*container);
    resets_.try_emplace(reset, reset.get(), closing_);
  }
  // The type tells apart nodes of one name, which only a faulty master can send.
  std::shared_ptr<Kernel>& kernel =
      stateful_kernels_[absl::StrCat(node.name(), " ", node.op().name, " ", device.name())];
  if (kernel == nullptr) {
    TF_ASSIGN_OR_RETURN(kernel, functions_.KernelFor(*node.info, device));
  }
  return kernel;
}

absl::Status TaskRuntime::Run(const Pieces& pieces, const Step& parts, const RunOptions& options,
                              RunMetadata* metadata) {
  std::optional<StepTracer> tracer;
  if (const bool traces = options.trace && metadata != nullptr; traces || options.explains_oom) {
    tracer.emplace(traces ? &metadata->node_stats : nullptr, options.explains_oom);
  }
  absl::InlinedVector<const Executor*, 4> executors;
  for (const auto& [device, graph] : pieces) {
    TF_ASSIGN_OR_RETURN(executors.emplace_back(), 
 tracer ? graph->ExecutorAsBuilt() : graph->ExecutorFor(parts.arguments));
    if (metadata != nullptr && options.output_partition_graphs) {
      metadata->partition_graphs.push_back(Describe(device, graph->graph()));
    }
  }
  ThreadPool& pool = devices_->host().pool();
  const ScopedFlushDenormals flush;
  const ThreadPool::Caller caller(pool);
  LocalStep step(pool, functions_,
                 {options.timeout.count() > 0 ? options.timeout : options_.timeout,
                  options.poll ? &options.poll : nullptr, tracer ? &*tracer : nullptr,
                  options_.one_node_at_a_time, parts.rendezvous});
  const CancellationLink on_close(&closing_, step.cancellation());
  const CancellationLink on_request(options.cancellation, step.cancellation());
  if (parts.started) parts.started(step);
  if (executors.empty()) return step.Wait();

  const auto release = [&step] { step.Release(); };
  Execution first(*executors[0], step, parts.arguments, parts.results, release);
  std::list<Execution> others;
  for (size_t i = 1; i < executors.size(); ++i) {
    others.emplace_back(*executors[i], step, parts.arguments, parts.results, release);
  }
  for (Execution& other : others) {
    step.Hold();
    step.Schedule([&other] { other.Start(); });
  }
  step.Hold();
  first.Start();
  absl::Status status = step.Wait();
  if (absl::IsDeadlineExceeded(status) && others.empty() && parts.rendezvous == nullptr &&
      first.is_complete_after_waiting()) {
    status = absl::OkStatus();
  }
  for (const Executor* executor : executors) {
    Device& device = *executor->plan().device;
    status.Update(status.ok() ? FinishStep(device, parts.results) : device.Synchronize());
  }
  return status;
}

}  // namespace headrace
