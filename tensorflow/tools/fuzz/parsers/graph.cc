// Importing a GraphDef, which upgrades old ops, applies every shape rule and folds constants; then
// planning a run of its last node. Nothing is run, since a graph may write files.

#include "google/protobuf/text_format.h"
#include "tensorflow/c/internal.h"
#include "tensorflow/core/common_runtime/local_session.h"
#include "tensorflow/core/framework/graph.pb.h"
#include "tensorflow/core/framework/node_info.h"
#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/util/wire_format.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

// A loop, a function, a cond, devices and stored shapes; then old ops, and a size to fold.
constexpr const char* kWrittenGraphs[] = {
    R"pb(
      node {
        name: "x"
        op: "Placeholder"
        device: "/cpu:0"
        attr {
          key: "dtype"
          value { type: DT_BOOL }
        }
        attr {
          key: "_output_shapes"
          value { list { shape {} } }
        }
      }
      node {
        name: "enter"
        op: "Enter"
        input: "x"
        attr {
          key: "T"
          value { type: DT_BOOL }
        }
        attr {
          key: "frame_name"
          value { s: "loop" }
        }
        attr {
          key: "_class"
          value { list { s: "loc:@x" } }
        }
      }
      node {
        name: "merge"
        op: "Merge"
        input: [ "enter", "next" ]
        attr {
          key: "T"
          value { type: DT_BOOL }
        }
        attr {
          key: "N"
          value { i: 2 }
        }
      }
      node { name: "goes_on" op: "LoopCond" input: "merge" }
      node {
        name: "switch"
        op: "Switch"
        input: [ "merge", "goes_on" ]
        attr {
          key: "T"
          value { type: DT_BOOL }
        }
      }
      node { name: "body" op: "LogicalNot" input: "switch:1" device: "/cpu:0" }
      node {
        name: "call"
        op: "Flip"
        input: [ "body", "^merge" ]
      }
      node {
        name: "next"
        op: "NextIteration"
        input: "call"
        attr {
          key: "T"
          value { type: DT_BOOL }
        }
      }
      node {
        name: "exit"
        op: "Exit"
        input: "switch"
        attr {
          key: "T"
          value { type: DT_BOOL }
        }
      }
      node {
        name: "fork"
        op: "Switch"
        input: [ "exit", "x" ]
        attr {
          key: "T"
          value { type: DT_BOOL }
        }
      }
      node { name: "then" op: "LogicalNot" input: "fork:1" device: "/cpu:1" }
      node {
        name: "join"
        op: "Merge"
        input: [ "fork", "then" ]
        attr {
          key: "T"
          value { type: DT_BOOL }
        }
        attr {
          key: "N"
          value { i: 2 }
        }
      }
      library {
        function {
          signature {
            name: "Flip"
            input_arg { name: "a" type: DT_BOOL }
            output_arg { name: "b" type: DT_BOOL }
            attr {
              name: "n"
              type: "int"
              has_minimum: true
              default_value { i: 1 }
            }
          }
          node_def { name: "not" op: "LogicalNot" input: "a" }
          ret { key: "b" value: "not:y:0" }
        }
        gradient { function_name: "Flip" gradient_func: "Flip" }
      }
      versions { producer: 21 bad_consumers: 1 }
    )pb",
    R"pb(
      node {
        name: "stack"
        op: "Stack"
        attr {
          key: "elem_type"
          value { type: DT_FLOAT }
        }
      }
      node {
        name: "enter"
        op: "RefEnter"
        input: "stack"
        attr {
          key: "T"
          value { type: DT_STRING }
        }
        attr {
          key: "frame_name"
          value { s: "loop" }
        }
      }
      node {
        name: "x"
        op: "StackPop"
        input: "enter"
        attr {
          key: "elem_type"
          value { type: DT_FLOAT }
        }
      }
      node {
        name: "one"
        op: "Const"
        attr {
          key: "dtype"
          value { type: DT_INT32 }
        }
        attr {
          key: "value"
          value {
            tensor {
              dtype: DT_INT32
              int_val: 1
              tensor_shape { dim { size: 1 } }
            }
          }
        }
      }
      node {
        name: "sum"
        op: "TileGrad"
        input: [ "x", "one" ]
        attr {
          key: "T"
          value { type: DT_FLOAT }
        }
      }
      node {
        name: "shape"
        op: "Shape"
        input: "one"
        attr {
          key: "T"
          value { type: DT_INT32 }
        }
      }
      node {
        name: "size"
        op: "Add"
        input: [ "shape", "one" ]
        attr {
          key: "T"
          value { type: DT_INT32 }
        }
      }
      node {
        name: "fill"
        op: "Fill"
        input: [ "size", "x" ]
        attr {
          key: "T"
          value { type: DT_FLOAT }
        }
      }
      node {
        name: "norm"
        op: "BatchNormWithGlobalNormalization"
        input: [ "x", "x", "x", "x", "x" ]
        attr {
          key: "T"
          value { type: DT_FLOAT }
        }
        attr {
          key: "variance_epsilon"
          value { f: 1 }
        }
        attr {
          key: "scale_after_normalization"
          value { b: true }
        }
      }
    )pb"};

void PlanLastNode(TF_Graph& imported) {
  const Graph& graph = imported.graph;
  if (graph.num_nodes() == 0) return;
  Signature signature = {{}, {}, {graph.nodes().back().name()}};
  for (const Node& node : graph.nodes()) {
    if (node.op().name == "Placeholder") signature.feeds.push_back(node.name() + ":0");
  }
  const SessionOptions options = {"", {{"CPU", 2}, {"GPU", 0}}, /*threads=*/1};
  NewLocalSession(options, graph, imported.mutex).value()->Prepare(signature).IgnoreError();
}

absl::Status ReadGraph(std::string_view input) {
  const auto own = [](auto* object, auto free) {
    return std::unique_ptr<std::remove_pointer_t<decltype(object)>, decltype(free)>(object, free);
  };
  const auto status = own(TF_NewStatus(), TF_DeleteStatus);
  const auto graph = own(TF_NewGraph(), TF_DeleteGraph);
  const auto options = own(TF_NewImportGraphDefOptions(), TF_DeleteImportGraphDefOptions);
  const TF_Buffer stored = {input.data(), input.size(), nullptr};
  TF_GraphImportGraphDef(graph.get(), &stored, options.get(), status.get());
  if (TF_GetCode(status.get()) != TF_OK) return errors::InvalidArgument(TF_Message(status.get()));
  PlanLastNode(*graph);

  // Once more from what it exports, so that every name is taken.
  const auto exported = own(TF_NewBuffer(), TF_DeleteBuffer);
  TF_GraphToGraphDef(graph.get(), exported.get(), status.get());
  TF_ImportGraphDefOptionsSetUniquifyNames(options.get(), 1);
  TF_GraphImportGraphDef(graph.get(), exported.get(), options.get(), status.get());
  return absl::OkStatus();
}

template <typename T>
AttrValue PlainValue(const AttrDef& attr, T value, int count = 1) {
  if (const auto* allowed = attr.allowed_values.get_if<std::vector<T>>()) value = allowed->front();
  return attr.type.is_list ? AttrValue(std::vector<T>(count, value)) : AttrValue(value);
}

AttrValue PlainValue(const AttrDef& attr) {
  switch (attr.type.kind) {
    case AttrKind::kString:
      return PlainValue(attr, std::string("a"));
    case AttrKind::kInt:
      return PlainValue(attr, std::max<int64_t>(attr.minimum.value_or(1), 1), 4);
    case AttrKind::kFloat:
      return PlainValue(attr, 1.f, 4);
    case AttrKind::kBool:
      return PlainValue(attr, true);
    case AttrKind::kType:
      return PlainValue(attr, DataType::kFloat);
    case AttrKind::kShape:
      return PlainValue(attr, PartialShape{2});
    case AttrKind::kTensor:
      return PlainValue(attr, Tensor::Scalar(1.f));
    default:
      return PlainValue(attr, FunctionRef{"f", {}});
  }
}

// Replacements for a placeholder of unknown shape, the best first.
std::vector<NodeDef> KnownSources(const NodeDef& unknown) {
  const DataType type = *unknown.attrs.at("dtype").get_if<DataType>();
  std::vector<NodeDef> sources;
  for (const Shape& shape : {Shape{2}, Shape{}, Shape{4}, Shape{2, 2}}) {
    if (type != DataType::kInt32 && type != DataType::kInt64) break;
    const Tensor ones = type == DataType::kInt32 ? Tensor::Vector<int32_t>({1, 1, 1, 1})
                                                 : Tensor::Vector<int64_t>({1, 1, 1, 1});
    sources.push_back(
        {unknown.name, "Const", {}, "", {{"dtype", type}, {"value", ones.Reshaped(shape)}}});
  }
  for (const int rank : {2, 1, 0, 4, 3, 5}) {
    sources.emplace_back(unknown).attrs["shape"] = PartialShape(Dims(rank, 2));
  }
  return sources;
}

// A graph of one such op, whose inputs are as well known as its shape rule allows.
absl::StatusOr<std::string> GraphOf(const OpDef& op) {
  NodeDef node = {"node", op.name, {}, "", {}};
  for (const AttrDef& attr : op.attrs) {
    node.attrs[attr.name] = attr.default_value.has_value() ? attr.default_value : PlainValue(attr);
  }
  TF_ASSIGN_OR_RETURN(const auto info, NodeInfo::Make(node.name, op, node.attrs));
  GraphDef graph;
  for (const DataType type : info->input_types()) {
    graph.nodes.push_back({node.inputs.emplace_back(absl::StrCat("x", node.inputs.size())),
                           IsRef(type) ? "VariableV2" : "Placeholder",
                           {},
                           "",
                           {{"dtype", BaseType(type)}, {"shape", PartialShape::Unknown()}}});
  }
  graph.nodes.push_back(node);
  TF_RETURN_IF_ERROR(ReadGraph(*Serialize(graph)));
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    for (NodeDef& source : KnownSources(graph.nodes[i])) {
      std::swap(graph.nodes[i], source);
      if (ReadGraph(*Serialize(graph)).ok()) break;
      std::swap(graph.nodes[i], source);
    }
  }
  return Serialize(graph);
}

Inputs GraphSeeds() {
  Inputs seeds;
  for (const char* text : kWrittenGraphs) {
    tensorflow::GraphDef graph;
    Require(google::protobuf::TextFormat::ParseFromString(text, &graph), "a seed is a GraphDef");
    seeds.push_back(graph.SerializeAsString());
  }
  const std::vector<const OpDef*> ops = AllOps().value();
  for (const OpDef* op : ops) {
    if (const absl::StatusOr<std::string> graph = GraphOf(*op); graph.ok()) seeds.push_back(*graph);
  }
  return seeds;
}

const bool kHasGraph = AddTarget("graph", {GraphSeeds, ReadGraph, true});

}  // namespace
}  // namespace headrace::fuzz
