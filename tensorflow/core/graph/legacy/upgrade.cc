#include "tensorflow/core/graph/legacy/upgrade.h"

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tensorflow/core/graph/legacy/expansions.h"
#include "tensorflow/core/graph/serialization/names.h"

namespace headrace {
namespace {

constexpr char kStoredShapes[] = "_output_shapes";

// These have their successors' inputs and attributes, except that a handle was a string.
absl::flat_hash_map<std::string, std::string> ListSuccessors() {
  absl::flat_hash_map<std::string, std::string> successors = {
      {"PlaceholderV2", "Placeholder"},
      {"RandomPoisson", "RandomPoissonV2"},
      {"SparseFeatureCrossV2", "SparseCross"}};
  const auto words = [](const char* text) -> std::vector<std::string> {
    return absl::StrSplit(text, ' ');
  };
  for (const std::string& op :
       words("Cholesky FFT FFT2D FFT3D IFFT IFFT2D IFFT3D MatrixBandPart "
             "MatrixDeterminant MatrixDiag MatrixDiagPart MatrixInverse MatrixSetDiag MatrixSolve "
             "MatrixSolveLs MatrixTriangularSolve SelfAdjointEigV2 Svd")) {
    successors["Batch" + op] = op;
  }
  for (const char* verb :
       {"", "Close", "Concat", "Gather", "Grad", "Read", "Scatter", "Size", "Split", "Write"}) {
    const std::string op = absl::StrCat("TensorArray", verb);
    successors[op] = op + "V3";
    successors[op + "V2"] = op + "V3";
  }
  for (const std::string& op : words("StackPush StackPop StackClose")) successors[op] = op + "V2";
  return successors;
}

// Null unless the op is gone and its successor is there.
const OpDef* SuccessorOf(const std::string& op, const FunctionLibrary& library) {
  static const auto& successors = *new auto(ListSuccessors());
  const auto found = successors.find(op);
  if (found == successors.end() || library.LookUpOp(op).ok()) return nullptr;
  return library.LookUpOp(found->second).value_or(nullptr);
}

// Python's importer builds these from its own cells, and a loop, before the graph comes here.
absl::Status RefuseBlockCell(const NodeDef& node, const FunctionLibrary& library) {
  static constexpr std::string_view kCells[] = {"BlockLSTM", "GRUBlockCell", "LSTMBlockCell"};
  if (!absl::c_linear_search(kCells, absl::StripSuffix(node.op, "Grad"))) return absl::OkStatus();
  const absl::Status found = library.LookUpOp(node.op).status();
  if (found.ok()) return found;
  return errors::Append(found, ", for node '", node.name, "'. Only Python's importer replaces ",
                        "this op: load the graph in Python and save it again");
}

bool MakesHandle(const OpDef& op) {
  return absl::c_any_of(op.outputs, [](auto& arg) { return arg.type == DataType::kResource; });
}

void Rename(NodeDef& node, const OpDef& successor) {
  if (node.op == "RandomPoisson") node.attrs["R"] = node.attrs["dtype"];
  node.op = successor.name;
  node.attrs.erase(kStoredShapes);
}

// Changes the type of the nodes that take handles into and out of conds and loops.
void CarryAsResources(std::vector<NodeDef>& nodes, std::vector<std::string> makers) {
  static constexpr std::string_view kCarriers[] = {"Enter", "Exit",          "Identity",
                                                   "Merge", "NextIteration", "Switch"};
  std::map<std::string, std::vector<NodeDef*>> readers;
  for (NodeDef& node : nodes) {
    if (!absl::c_linear_search(kCarriers, absl::StripPrefix(node.op, "Ref"))) continue;
    for (const std::string& input : node.inputs) {
      const OutputName source = OutputName::Parse(input);
      if (source.index != kControlIndex) readers[source.node].push_back(&node);
    }
  }
  for (size_t i = 0; i < makers.size(); ++i) {
    for (NodeDef* node : readers[makers[i]]) {
      const DataType* type = node->attrs["T"].get_if<DataType>();
      if (type == nullptr || *type != DataType::kString) continue;
      if (absl::StartsWith(node->op, "Ref")) node->op.erase(0, 3);
      node->attrs["T"] = DataType::kResource;
      node->attrs.erase(kStoredShapes);
      makers.push_back(node->name);
    }
  }
}

}  // namespace

absl::Status UpgradeLegacyOps(GraphDef& stored) {
  std::vector<NodeDef> nodes;
  nodes.reserve(stored.nodes.size());
  std::vector<std::string> handles;
  for (NodeDef& node : stored.nodes) {
    TF_RETURN_IF_ERROR(RefuseBlockCell(node, stored.library));
    if (HasExpansion(node.op) && !stored.library.LookUpOp(node.op).ok()) {
      const absl::StatusOr<std::vector<NodeDef>> parts = Expand(node, stored.library);
      if (!parts.ok()) return errors::Append(parts.status(), ", upgrading node '", node.name, "'");
      nodes.insert(nodes.end(), parts->begin(), parts->end());
      if (node.op == "Stack") handles.push_back(node.name);
      continue;
    }
    if (const OpDef* successor = SuccessorOf(node.op, stored.library)) {
      Rename(node, *successor);
      if (MakesHandle(*successor)) handles.push_back(node.name);
    }
    nodes.push_back(std::move(node));
  }
  if (!handles.empty()) CarryAsResources(nodes, std::move(handles));
  stored.nodes = std::move(nodes);
  return absl::OkStatus();
}

}  // namespace headrace
