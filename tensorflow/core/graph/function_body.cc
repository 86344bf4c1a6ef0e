#include "tensorflow/core/graph/function_body.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "tensorflow/core/graph/prune.h"

namespace headrace {
namespace {

absl::Status BindAttrs(const AttrMap& bindings, AttrMap& attrs) {
  for (auto& [name, value] : attrs) {
    if (const auto* placeholder = value.get_if<AttrPlaceholder>()) {
      const auto bound = bindings.find(placeholder->name);
      if (bound == bindings.end()) {
        return errors::InvalidArgument("The attr $", placeholder->name, " has no value");
      }
      value = bound->second;
    } else if (const auto* function = value.get_if<FunctionRef>()) {
      FunctionRef inner = *function;
      TF_RETURN_IF_ERROR(BindAttrs(bindings, inner.attrs));
      value = std::move(inner);
    }
  }
  return absl::OkStatus();
}

class BodyBuilder {
 public:
  BodyBuilder(const FunctionLibrary& library, const FunctionDef& function, const NodeInfo& call)
      : graph_(library), function_(function), call_(call) {}

  absl::StatusOr<Graph> Build() && {
    TF_RETURN_IF_ERROR(AddArguments());
    for (const NodeDef& node : function_.nodes) TF_RETURN_IF_ERROR(AddUnjoined(node));
    for (const NodeDef& node : function_.nodes) TF_RETURN_IF_ERROR(Join(node));
    TF_RETURN_IF_ERROR(AddResults());
    return std::move(graph_);
  }

 private:
  // Makes `name` mean the whole list, and "name:i" each of its tensors.
  void Append(const std::string& name, Endpoint endpoint) {
    const size_t position = tensors_[name].size();
    tensors_[name].push_back(endpoint);
    tensors_[absl::StrCat(name, ":", position)] = {endpoint};
  }

  absl::StatusOr<std::vector<Endpoint>> Resolve(const std::string& name) const {
    const auto found = tensors_.find(name);
    if (found == tensors_.end()) return errors::InvalidArgument("There is no tensor '", name, "'");
    return found->second;
  }

  absl::Status AddArguments() {
    for (const ArgDef& arg : function_.signature.inputs) {
      tensors_[arg.name];
      const ArgRange range = call_.InputRange(arg.name);
      for (int64_t i = range.begin; i < range.end; ++i) {
        const std::string name = i == range.begin ? arg.name : absl::StrCat("_Arg", i);
        const AttrMap attrs = {{"T", call_.input_types()[i]}, {"index", i}};
        TF_ASSIGN_OR_RETURN(const NodeId id, graph_.AddNode(name, "_Arg", attrs, {}));
        Append(arg.name, {id, 0});
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddUnjoined(const NodeDef& node) {
    AttrMap attrs = node.attrs;
    TF_RETURN_IF_ERROR(BindAttrs(call_.attrs(), attrs));
    TF_ASSIGN_OR_RETURN(const OpDef* op, graph_.library().LookUpOp(node.op));
    TF_ASSIGN_OR_RETURN(const auto info, NodeInfo::Make(node.name, *op, std::move(attrs)));
    TF_ASSIGN_OR_RETURN(const NodeId id,
                        graph_.AddNode(info, std::vector<Endpoint>(info->num_inputs())));
    TF_RETURN_IF_ERROR(RefuseBoundary(graph_.node(id)));
    for (const ArgDef& arg : op->outputs) {
      const std::string name = absl::StrCat(node.name, ":", arg.name);
      tensors_[name];
      const ArgRange range = info->OutputRange(arg.name);
      for (int i = range.begin; i < range.end; ++i) Append(name, {id, i});
    }
    return absl::OkStatus();
  }

  absl::Status Join(const NodeDef& node) {
    const NodeId id = graph_.FindNode(node.name);
    int index = 0;
    for (const std::string& input : node.inputs) {
      if (std::string_view name = input; absl::ConsumePrefix(&name, "^")) {
        const NodeId source = graph_.FindNode(name);
        if (source == kNoNode) return errors::InvalidArgument("There is no node '", name, "'");
        graph_.AddControlInput(id, source);
        continue;
      }
      TF_ASSIGN_OR_RETURN(const std::vector<Endpoint> sources, Resolve(input));
      for (const Endpoint source : sources) {
        TF_RETURN_IF_ERROR(graph_.SetInput(id, index++, source));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddResults() {
    for (const ArgDef& arg : function_.signature.outputs) {
      const auto returned = function_.returns.find(arg.name);
      if (returned == function_.returns.end()) {
        return errors::InvalidArgument("Nothing is returned for '", arg.name, "'");
      }
      TF_ASSIGN_OR_RETURN(const std::vector<Endpoint> sources, Resolve(returned->second));
      const ArgRange range = call_.OutputRange(arg.name);
      if (sources.size() != range.size()) {
        return errors::InvalidArgument("'", arg.name, "' is ", range.size(), " tensors, but ",
                                       sources.size(), " are returned");
      }
      for (int64_t i = range.begin; i < range.end; ++i) {
        const AttrMap attrs = {{"T", call_.output_types()[i]}, {"index", i}};
        const Endpoint source = sources[i - range.begin];
        TF_RETURN_IF_ERROR(
            graph_.AddNode(absl::StrCat("_Retval", i), "_Retval", attrs, {source}).status());
      }
    }
    return absl::OkStatus();
  }

  Graph graph_;
  const FunctionDef& function_;
  const NodeInfo& call_;
  absl::flat_hash_map<std::string, std::vector<Endpoint>> tensors_;
};

}  // namespace

absl::StatusOr<Graph> InstantiateFunction(const FunctionLibrary& library, const FunctionRef& call) {
  const FunctionDef* function = library.Find(call.name);
  if (function == nullptr) return errors::NotFound("Function ", call.name, " is not defined");
  TF_ASSIGN_OR_RETURN(const auto info, NodeInfo::Make(call.name, function->signature, call.attrs));
  absl::StatusOr<Graph> graph = BodyBuilder(library, *function, *info).Build();
  if (!graph.ok()) return errors::Append(graph.status(), " in function ", call.name);
  return graph;
}

}  // namespace headrace
