// Making functions, and a graph's library of them.

#include "tensorflow/c/internal.h"
#include "tensorflow/core/graph/serialization/export_function.h"
#include "tensorflow/core/graph/serialization/names.h"
#include "tensorflow/core/util/wire_format.h"

struct TF_Function {
  headrace::FunctionDef definition;
};

namespace headrace::capi {
namespace {

absl::StatusOr<std::vector<Endpoint>> FunctionEndpoints(const TF_Graph& graph,
                                                        absl::Span<const TF_Output> outputs) {
  std::vector<Endpoint> endpoints;
  for (const TF_Output output : outputs) {
    TF_ASSIGN_OR_RETURN(endpoints.emplace_back(), graph.EndpointOf(output));
  }
  return endpoints;
}

absl::StatusOr<std::vector<NodeId>> FunctionNodes(const TF_Graph& graph,
                                                  absl::Span<const TF_Operation* const> opers) {
  std::vector<NodeId> ids;
  for (const TF_Operation* oper : opers) {
    TF_ASSIGN_OR_RETURN(ids.emplace_back(), graph.IdOf(oper));
  }
  return ids;
}

absl::StatusOr<std::vector<NodeId>> NodesOtherThan(const Graph& graph,
                                                   const std::vector<Endpoint>& inputs) {
  std::vector<bool> is_input(graph.num_nodes());
  for (const Endpoint input : inputs) {
    if (graph.node(input.node).info->num_outputs() != 1) {
      return errors::InvalidArgument("When num_opers is -1, the input ", graph.NameOf(input),
                                     " must be its node's single output");
    }
    is_input[input.node] = true;
  }
  std::vector<NodeId> ids;
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    if (!is_input[id]) ids.push_back(id);
  }
  return ids;
}

std::vector<std::string> NamesIfGiven(const char* const* names, int count) {
  const auto given = Items(names, names == nullptr ? 0 : count);
  return {given.begin(), given.end()};
}

absl::Status AddUnlessHeld(const FunctionDef& function, FunctionLibrary& library) {
  const FunctionDef* held = library.Find(function.signature.name);
  if (held != nullptr && Serialize(*held) == Serialize(function)) return absl::OkStatus();
  return library.Add(function);
}

}  // namespace

extern "C" {

TF_Function* TF_GraphToFunction(const TF_Graph* body, const char* name, unsigned char append_hash,
                                int num_opers, const TF_Operation* const* opers, int num_inputs,
                                const TF_Output* inputs, int num_outputs, const TF_Output* outputs,
                                const char* const* output_names, const TF_FunctionOptions* options,
                                const char* description, TF_Status* status) {
  return TF_GraphToFunctionWithControlOutputs(body, name, append_hash, num_opers, opers, num_inputs,
                                              inputs, num_outputs, outputs, output_names, 0,
                                              nullptr, nullptr, options, description, status);
}

TF_Function* TF_GraphToFunctionWithControlOutputs(
    const TF_Graph* body, const char* name, unsigned char append_hash, int num_opers,
    const TF_Operation* const* opers, int num_inputs, const TF_Output* inputs, int num_outputs,
    const TF_Output* outputs, const char* const* output_names, int num_controls,
    const TF_Operation* const* controls, const char* const* control_names,
    const TF_FunctionOptions*, const char* description, TF_Status* status) {
  return GuardOr<TF_Function*>(nullptr, status, [&]() -> absl::StatusOr<TF_Function*> {
    const Lock lock(body->mutex);
    TF_RETURN_IF_ERROR(CheckNodeName(name));
    FunctionOutline outline;
    outline.name = name;
    outline.output_names = NamesIfGiven(output_names, num_outputs);
    outline.control_names = NamesIfGiven(control_names, num_controls);
    TF_ASSIGN_OR_RETURN(outline.inputs, FunctionEndpoints(*body, Items(inputs, num_inputs)));
    TF_ASSIGN_OR_RETURN(outline.outputs, FunctionEndpoints(*body, Items(outputs, num_outputs)));
    TF_ASSIGN_OR_RETURN(outline.control_outputs,
                        FunctionNodes(*body, Items(controls, num_controls)));
    TF_ASSIGN_OR_RETURN(outline.nodes, num_opers == -1
                                           ? NodesOtherThan(body->graph, outline.inputs)
                                           : FunctionNodes(*body, Items(opers, num_opers)));
    TF_ASSIGN_OR_RETURN(FunctionDef function, ExportFunction(body->graph, outline));
    if (description != nullptr) function.signature.doc = description;
    if (append_hash) {
      TF_ASSIGN_OR_RETURN(const std::string bytes, Serialize(function));
      absl::StrAppend(&function.signature.name, "_", absl::Hex(std::hash<std::string>()(bytes)));
    }
    return new TF_Function{std::move(function)};
  });
}

TF_Function* TF_FunctionImportFunctionDef(const void* proto, size_t length, TF_Status* status) {
  return GuardOr<TF_Function*>(nullptr, status, [&]() -> absl::StatusOr<TF_Function*> {
    TF_ASSIGN_OR_RETURN(FunctionDef function, ParseFunctionDefProto(Bytes(proto, length)));
    return new TF_Function{std::move(function)};
  });
}

void TF_FunctionToFunctionDef(TF_Function* function, TF_Buffer* function_def, TF_Status* status) {
  Guard(status, [&] { return WriteBuffer(Serialize(function->definition), function_def); });
}

void TF_DeleteFunction(TF_Function* function) { delete function; }

const char* TF_FunctionName(TF_Function* function) {
  return function->definition.signature.name.c_str();
}

void TF_FunctionSetAttrValueProto(TF_Function* function, const char* name, const void* proto,
                                  size_t length, TF_Status* status) {
  Guard(status, [&]() -> absl::Status {
    TF_ASSIGN_OR_RETURN(AttrValue value, ParseAttrValueProto(Bytes(proto, length)));
    function->definition.attrs[name] = std::move(value);
    return absl::OkStatus();
  });
}

void TF_FunctionGetAttrValueProto(TF_Function* function, const char* name, TF_Buffer* attr_value,
                                  TF_Status* status) {
  Guard(status, [&]() -> absl::Status {
    const AttrMap& attrs = function->definition.attrs;
    const auto found = attrs.find(name);
    if (found != attrs.end()) return WriteBuffer(Serialize(found->second), attr_value);
    return errors::InvalidArgument("Function '", TF_FunctionName(function), "' has no attr named '",
                                   name, "'.");
  });
}

void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                          TF_Status* status) {
  Guard(status, [&]() -> absl::Status {
    if (function == nullptr) return errors::InvalidArgument("The TF_Function is NULL");
    const Lock lock(graph->mutex);
    FunctionLibrary library = graph->graph.library();  // A copy, so that a failure changes nothing.
    TF_RETURN_IF_ERROR(AddUnlessHeld(function->definition, library));
    if (gradient != nullptr) {
      TF_RETURN_IF_ERROR(AddUnlessHeld(gradient->definition, library));
      TF_RETURN_IF_ERROR(library.SetGradient(function->definition.signature.name,
                                             gradient->definition.signature.name));
    }
    graph->graph.library() = std::move(library);
    return absl::OkStatus();
  });
}

int TF_GraphNumFunctions(TF_Graph* graph) {
  const Lock lock(graph->mutex);
  return graph->graph.library().functions().size();
}

int TF_GraphGetFunctions(TF_Graph* graph, TF_Function** functions, int capacity,
                         TF_Status* status) {
  return GuardOr(0, status, [&]() -> absl::StatusOr<int> {
    const Lock lock(graph->mutex);
    std::vector<std::unique_ptr<TF_Function>> copies;
    for (const auto& [name, function] : graph->graph.library().functions()) {
      if (static_cast<int>(copies.size()) >= capacity) break;
      copies.push_back(std::make_unique<TF_Function>(TF_Function{*function}));
    }
    for (auto& copy : copies) *functions++ = copy.release();
    return static_cast<int>(copies.size());
  });
}

}  // extern "C"
}  // namespace headrace::capi
