// docs/guide/sessions.md lists what becomes of each setting.

#include <algorithm>
#include <map>

#include "tensorflow/core/protobuf/config.pb.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace {
namespace {

// Each setting is whether it was given, and its name.
absl::Status Refuse(std::initializer_list<std::pair<bool, const char*>> settings) {
  for (const auto& [given, name] : settings) {
    if (given) return errors::Unimplemented(name, " is not supported");
  }
  return absl::OkStatus();
}

bool IsOn(tensorflow::RewriterConfig::Toggle toggle) {
  return toggle == tensorflow::RewriterConfig::ON ||
         toggle == tensorflow::RewriterConfig::AGGRESSIVE;
}

// Capped at a century, so that a deadline in nanoseconds cannot overflow.
std::chrono::milliseconds Timeout(int64_t milliseconds) {
  constexpr int64_t kCentury = int64_t{100} * 365 * 24 * 3600 * 1000;
  return std::chrono::milliseconds(std::clamp<int64_t>(milliseconds, 0, kCentury));
}

void WriteNodeStats(const NodeStats& stats, tensorflow::NodeExecStats& proto) {
  proto.set_node_name(stats.node);
  proto.set_timeline_label(stats.label);
  proto.set_thread_id(stats.thread_id);
  proto.set_all_start_nanos(stats.start_nanos);
  proto.set_op_end_rel_nanos(stats.duration_nanos);
  proto.set_all_end_rel_nanos(stats.duration_nanos);
  proto.set_all_start_micros(stats.start_nanos / 1000);
  proto.set_op_end_rel_micros(stats.duration_nanos / 1000);
  proto.set_all_end_rel_micros(stats.duration_nanos / 1000);
  tensorflow::AllocatorMemoryUsed& memory = *proto.add_memory();
  memory.set_allocator_name(stats.allocator);
  memory.set_total_bytes(stats.memory.total_bytes);
  memory.set_peak_bytes(stats.memory.peak_bytes);
  memory.set_live_bytes(stats.memory.live_bytes);
  memory.set_allocator_bytes_in_use(stats.memory.step_bytes);
  for (const NodeStats::Output& output : stats.outputs) {
    tensorflow::NodeOutput& slot = *proto.add_output();
    slot.set_slot(output.index);
    tensorflow::TensorDescription& tensor = *slot.mutable_tensor_description();
    tensor.set_dtype(static_cast<tensorflow::DataType>(output.dtype));
    tensorflow::TensorShapeProto& shape = *tensor.mutable_shape();
    for (const int64_t size : output.shape.dims()) shape.add_dim()->set_size(size);
    tensorflow::AllocationDescription& block = *tensor.mutable_allocation_description();
    block.set_allocator_name(stats.allocator);
    block.set_requested_bytes(output.bytes);
    block.set_allocated_bytes(output.bytes);
    block.set_ptr(output.address);
  }
}

DebugOptions ReadDebugOptions(const tensorflow::DebugOptions& proto) {
  DebugOptions options;
  options.global_step = proto.global_step();
  bool dumps = false;
  for (const tensorflow::DebugTensorWatch& watch : proto.debug_tensor_watch_opts()) {
    options.watches.push_back({watch.node_name(),
                               watch.output_slot(),
                               {watch.debug_ops().begin(), watch.debug_ops().end()},
                               {watch.debug_urls().begin(), watch.debug_urls().end()},
                               watch.tolerate_debug_op_creation_failures()});
    dumps |= watch.debug_urls_size() > 0;
  }
  if (!dumps) options.key = proto.SerializeAsString();
  return options;
}

}  // namespace

absl::StatusOr<SessionOptions> FromProto(const tensorflow::ConfigProto& proto) {
  const tensorflow::GraphOptions& graph = proto.graph_options();
  const tensorflow::RewriterConfig& rewrites = graph.rewrite_options();
  const std::string& executor = proto.experimental().executor_type();
  TF_RETURN_IF_ERROR(Refuse({
      {proto.experimental().share_session_state_in_clusterspec_propagation(),
       "ConfigProto.experimental.share_session_state_in_clusterspec_propagation"},
      {!executor.empty() && executor != "DEFAULT", "ConfigProto.experimental.executor_type"},
      {graph.build_cost_model() > 0, "GraphOptions.build_cost_model"},
      {graph.timeline_step() > 0, "GraphOptions.timeline_step"},
      {graph.enable_bfloat16_sendrecv(), "GraphOptions.enable_bfloat16_sendrecv"},
      {rewrites.auto_parallel().enable(), "RewriterConfig.auto_parallel"},
      {IsOn(rewrites.debug_stripper()), "RewriterConfig.debug_stripper"},
      {rewrites.custom_optimizers_size() > 0, "RewriterConfig.custom_optimizers"},
  }));

  SessionOptions options;
  options.device_count.insert(proto.device_count().begin(), proto.device_count().end());
  const int within_nodes = proto.intra_op_parallelism_threads();
  const int between_nodes = proto.inter_op_parallelism_threads();
  options.threads = within_nodes > 0 ? std::max(within_nodes, between_nodes) : 0;
  options.one_node_at_a_time = between_nodes == 1 || between_nodes < 0;
  if (graph.optimizer_options().opt_level() == tensorflow::OptimizerOptions::L0) {
    options.compiler = CompilerMode::kOff;
  }
  const tensorflow::GPUOptions& gpu = proto.gpu_options();
  options.gpu = {gpu.per_process_gpu_memory_fraction(), gpu.allow_growth(),
                 gpu.visible_device_list(),
                 gpu.experimental().virtual_devices_size() > 0 ? "experimental.virtual_devices"
                 : gpu.experimental().use_unified_memory()     ? "experimental.use_unified_memory"
                                                               : ""};
  options.allow_soft_placement = proto.allow_soft_placement();
  options.log_device_placement = proto.log_device_placement();
  options.place_pruned_graph = graph.place_pruned_graph();
  options.timeout = Timeout(proto.operation_timeout_in_ms());
  options.proto = proto.SerializeAsString();
  return options;
}

absl::StatusOr<RunOptions> FromProto(const tensorflow::RunOptions& proto) {
  RunOptions options;
  options.timeout = Timeout(proto.timeout_in_ms());
  options.trace = proto.trace_level() != tensorflow::RunOptions::NO_TRACE;
  options.output_partition_graphs = proto.output_partition_graphs();
  options.explains_oom = proto.report_tensor_allocations_upon_oom();
  options.debug = ReadDebugOptions(proto.debug_options());
  options.proto = proto.SerializeAsString();
  return options;
}

absl::Status ToProto(const RunMetadata& metadata, tensorflow::RunMetadata& proto) {
  std::map<std::string_view, tensorflow::DeviceStepStats*> devices;
  for (const NodeStats& stats : metadata.node_stats) {
    tensorflow::DeviceStepStats*& device = devices[stats.device];
    if (device == nullptr) {
      device = proto.mutable_step_stats()->add_dev_stats();
      device->set_device(stats.device);
    }
    WriteNodeStats(stats, *device->add_node_stats());
  }
  for (const RunMetadata::Partition& partition : metadata.partition_graphs) {
    TF_RETURN_IF_ERROR(ToProto(GraphDef{partition.nodes, {}, {}}, *proto.add_partition_graphs()));
  }
  if (proto.MergeFromString(metadata.from_other_tasks)) return absl::OkStatus();
  return errors::Internal("Another task's RunMetadata is malformed");
}

}  // namespace headrace
