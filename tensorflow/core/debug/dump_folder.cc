#include "tensorflow/core/debug/dump_folder.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "tensorflow/core/framework/summary.pb.h"
#include "tensorflow/core/graph/serialization/export.h"
#include "tensorflow/core/lib/io/coding.h"
#include "tensorflow/core/platform/files/file_system.h"
#include "tensorflow/core/util/proto_convert.h"
#include "tensorflow/core/util/wire_format.h"

namespace headrace {
namespace {

// Fields of event.proto, which is not compiled for C++.
constexpr std::string_view kWallTimeTag = "\x09";
constexpr int kGraphDefField = 4;
constexpr int kSummaryField = 5;
constexpr int kLogMessageField = 6;
constexpr int kMessageField = 2;

std::string EncodeField(int number, std::string_view bytes) {
  std::string field;
  io::AppendVarint(field, number << 3 | 2);
  io::AppendVarint(field, bytes.size());
  return field.append(bytes);
}

// Never the same twice, since the time is all that names and orders a loop's dumps.
int64_t NextMicrosecond() {
  static std::atomic<int64_t> last = 0;
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  const int64_t now = std::chrono::duration_cast<std::chrono::microseconds>(since_epoch).count();
  int64_t before = last.load();
  while (!last.compare_exchange_weak(before, std::max(now, before + 1))) continue;
  return std::max(now, before + 1);
}

std::string FolderOfDevice(std::string_view device) {
  return absl::StrCat("_tfdbg_device_", absl::StrReplaceAll(device, {{"/", ","}, {":", "_"}}), "/");
}

// Nodes' names have nothing to escape.
std::string JsonList(const std::vector<std::string>& names) {
  return names.empty() ? "[]" : absl::StrCat("[\"", absl::StrJoin(names, "\",\""), "\"]");
}

std::map<std::string, GraphDef> GraphsByDevice(const Graph& graph) {
  std::map<std::string, GraphDef> graphs;
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    graphs[graph.node(id).device].nodes.push_back(ExportNode(graph, id));
  }
  return graphs;
}

}  // namespace

absl::StatusOr<DumpFolder> DumpFolder::AtUrl(std::string_view url) {
  if (absl::StartsWith(url, "grpc://")) {
    return errors::Unimplemented("The debug URL '", url,
                                 "' is not supported: tensors can only be dumped to file://");
  }
  std::string_view path = url;
  if (absl::ConsumePrefix(&path, "file://") && !path.empty()) return DumpFolder(path);
  return errors::InvalidArgument("The debug URL '", url, "' must be file:// and a folder's path");
}

absl::Status DumpFolder::WriteRun(const Signature& signature, int64_t global_step,
                                  const Graph& graph) const {
  static std::atomic<int64_t> num_runs = 0;
  const int64_t run = num_runs++;
  const std::string json =
      absl::StrCat("{\"global_step\":", global_step, ",\"session_run_index\":", run,
                   ",\"executor_step_index\":0,\"input_names\":", JsonList(signature.feeds),
                   ",\"output_names\":", JsonList(signature.fetches),
                   ",\"target_nodes\":", JsonList(signature.targets), "}");
  TF_RETURN_IF_ERROR(
      WriteEvent(absl::StrCat("_tfdbg_core_metadata_sessionrun", absl::Dec(run, absl::kZeroPad14)),
                 kLogMessageField, EncodeField(kMessageField, json)));
  for (const auto& [device, graph_def] : GraphsByDevice(graph)) {
    TF_ASSIGN_OR_RETURN(const std::string bytes, Serialize(graph_def));
    TF_RETURN_IF_ERROR(
        WriteEvent(absl::StrCat(FolderOfDevice(device), "_tfdbg_graph_hash", io::Crc(bytes)),
                   kGraphDefField, bytes));
  }
  return absl::OkStatus();
}

absl::Status DumpFolder::WriteTensor(const NodeInfo& watcher, const Tensor& value) const {
  const auto& device = watcher.attr<std::string>("device_name");
  const auto& tensor = watcher.attr<std::string>("tensor_name");
  const size_t colon = tensor.rfind(':');
  const std::string node = tensor.substr(0, colon);
  int slot = 0;
  if (colon != std::string::npos && !absl::SimpleAtoi(tensor.substr(colon + 1), &slot)) {
    return errors::InvalidArgument("'", tensor, "' is not a tensor's name");
  }
  if (absl::StrContains("/" + node, "/../")) {
    return errors::InvalidArgument("A dump of '", node, "' would be outside ", root_);
  }

  tensorflow::Summary summary;
  tensorflow::Summary::Value& entry = *summary.add_value();
  entry.set_tag(node);
  entry.set_node_name(absl::StrCat(node, ":", slot, ":", watcher.op().name));
  auto& plugin = *entry.mutable_metadata()->mutable_plugin_data();
  plugin.set_plugin_name("debugger");
  plugin.set_content(absl::StrCat("{\"device\":\"", device, "\",\"outputSlot\":", slot,
                                  ",\"numChunks\":1,\"chunkIndex\":0}"));
  if (value.has_value() && value.dtype() != DataType::kVariant) {
    TF_RETURN_IF_ERROR(ToProto(value, *entry.mutable_tensor()));
  } else {
    entry.mutable_tensor()->set_dtype(static_cast<tensorflow::DataType>(watcher.output_types()[0]));
  }
  if (summary.ByteSizeLong() >= INT32_MAX) {
    return errors::InvalidArgument(tensor, " has ", value.num_bytes(),
                                   " bytes; the limit for a dump is 2 GB");
  }
  return WriteEvent(absl::StrCat(FolderOfDevice(device), node, "_", slot, "_", watcher.op().name),
                    kSummaryField, summary.SerializeAsString());
}

absl::Status DumpFolder::WriteEvent(std::string_view stem, int field,
                                    std::string_view message) const {
  const int64_t micros = NextMicrosecond();
  const double seconds = static_cast<double>(micros) / 1e6;
  const std::string path = absl::StrCat(root_, "/", stem, "_", micros);
  TF_RETURN_IF_ERROR(files::MakeDirectories(files::Dirname(path)));
  return files::WriteFile(
      path, absl::StrCat(kWallTimeTag, io::BytesOf(seconds), EncodeField(field, message)));
}

}  // namespace headrace
