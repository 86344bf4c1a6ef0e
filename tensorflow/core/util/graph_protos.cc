#include "tensorflow/core/framework/graph.pb.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace {
namespace {

using StoredAttrs = google::protobuf::Map<std::string, tensorflow::AttrValue>;

// ---- Attributes ----

absl::Status WriteAttrs(const AttrMap& attrs, StoredAttrs& stored) {
  for (const auto& [name, value] : attrs) TF_RETURN_IF_ERROR(ToProto(value, stored[name]));
  return absl::OkStatus();
}

absl::StatusOr<AttrMap> ReadAttrs(const StoredAttrs& stored) {
  AttrMap attrs;
  for (const auto& [name, proto] : stored) {
    absl::StatusOr<AttrValue> value = FromProto(proto);
    if (!value.ok()) return errors::Append(value.status(), ", in attr '", name, "'");
    attrs[name] = *std::move(value);
  }
  return attrs;
}

absl::Status ToProto(const FunctionRef& function, tensorflow::NameAttrList& proto) {
  proto.set_name(function.name);
  return WriteAttrs(function.attrs, *proto.mutable_attr());
}

absl::StatusOr<FunctionRef> FromProto(const tensorflow::NameAttrList& proto) {
  TF_ASSIGN_OR_RETURN(AttrMap attrs, ReadAttrs(proto.attr()));
  return FunctionRef{proto.name(), std::move(attrs)};
}

// ---- The parts of an op's signature ----

absl::Status ToProto(const ArgDef& arg, tensorflow::OpDef::ArgDef& proto) {
  proto.set_name(arg.name);
  proto.set_type(static_cast<tensorflow::DataType>(arg.type));
  proto.set_type_attr(arg.type_attr);
  proto.set_type_list_attr(arg.type_list_attr);
  proto.set_number_attr(arg.number_attr);
  proto.set_is_ref(arg.is_ref);
  return absl::OkStatus();
}

absl::StatusOr<ArgDef> FromProto(const tensorflow::OpDef::ArgDef& proto) {
  const auto type = static_cast<DataType>(proto.type());
  if (!IsValid(type) && proto.type_attr().empty() && proto.type_list_attr().empty()) {
    return errors::InvalidArgument("Argument '", proto.name(), "' has no valid type");
  }
  return ArgDef{proto.name(),        type,          proto.type_attr(), proto.type_list_attr(),
                proto.number_attr(), proto.is_ref()};
}

absl::Status ToProto(const AttrDef& attr, tensorflow::OpDef::AttrDef& proto) {
  proto.set_name(attr.name);
  proto.set_type(attr.type.ToString());
  proto.set_has_minimum(attr.minimum.has_value());
  proto.set_minimum(attr.minimum.value_or(0));
  if (attr.default_value.has_value()) {
    TF_RETURN_IF_ERROR(headrace::ToProto(attr.default_value, *proto.mutable_default_value()));
  }
  if (!attr.allowed_values.has_value()) return absl::OkStatus();
  return headrace::ToProto(attr.allowed_values, *proto.mutable_allowed_values());
}

absl::StatusOr<AttrDef> FromProto(const tensorflow::OpDef::AttrDef& proto) {
  AttrDef attr;
  attr.name = proto.name();
  TF_ASSIGN_OR_RETURN(attr.type, ParseAttrType(proto.type()));
  if (proto.has_minimum()) attr.minimum = proto.minimum();
  if (proto.has_default_value()) {
    TF_ASSIGN_OR_RETURN(attr.default_value, headrace::FromProto(proto.default_value()));
  }
  if (proto.has_allowed_values()) {
    TF_ASSIGN_OR_RETURN(attr.allowed_values, headrace::FromProto(proto.allowed_values()));
  }
  return attr;
}

// ---- Lists of messages ----

using headrace::FromProto;
using headrace::ToProto;

template <typename T, typename Proto>
absl::Status WriteAll(const std::vector<T>& items,
                      google::protobuf::RepeatedPtrField<Proto>* list) {
  for (const T& item : items) TF_RETURN_IF_ERROR(ToProto(item, *list->Add()));
  return absl::OkStatus();
}

template <typename T, typename Proto>
absl::StatusOr<std::vector<T>> ReadAll(const google::protobuf::RepeatedPtrField<Proto>& list) {
  std::vector<T> items;
  items.reserve(list.size());
  for (const Proto& proto : list) {
    TF_ASSIGN_OR_RETURN(items.emplace_back(), FromProto(proto));
  }
  return items;
}

template <typename T>
absl::StatusOr<AttrValue> AsAttr(absl::StatusOr<T> value) {
  if (!value.ok()) return value.status();
  return AttrValue(*std::move(value));
}

template <typename T, typename List>
std::vector<T> CastAll(const List& list) {
  std::vector<T> items;
  for (const auto& item : list) items.push_back(static_cast<T>(item));
  return items;
}

absl::Status WriteAttrList(const AttrValue& value, tensorflow::AttrValue::ListValue& list) {
  if (const auto* strings = value.get_if<std::vector<std::string>>()) {
    list.mutable_s()->Add(strings->begin(), strings->end());
  } else if (const auto* ints = value.get_if<std::vector<int64_t>>()) {
    list.mutable_i()->Add(ints->begin(), ints->end());
  } else if (const auto* floats = value.get_if<std::vector<float>>()) {
    list.mutable_f()->Add(floats->begin(), floats->end());
  } else if (const auto* bools = value.get_if<std::vector<bool>>()) {
    for (const bool item : *bools) list.add_b(item);
  } else if (const auto* types = value.get_if<DataTypes>()) {
    for (const DataType type : *types) list.add_type(static_cast<tensorflow::DataType>(type));
  } else if (const auto* shapes = value.get_if<std::vector<PartialShape>>()) {
    return WriteAll(*shapes, list.mutable_shape());
  } else if (const auto* tensors = value.get_if<std::vector<Tensor>>()) {
    return WriteAll(*tensors, list.mutable_tensor());
  } else if (const auto* functions = value.get_if<std::vector<FunctionRef>>()) {
    return WriteAll(*functions, list.mutable_func());
  }
  return absl::OkStatus();
}

absl::StatusOr<AttrValue> ReadAttrList(const tensorflow::AttrValue::ListValue& list) {
  const int kinds = !list.s().empty() + !list.i().empty() + !list.f().empty() + !list.b().empty() +
                    !list.type().empty() + !list.shape().empty() + !list.tensor().empty() +
                    !list.func().empty();
  if (kinds > 1) return errors::InvalidArgument("A list holds values of different types");
  if (!list.s().empty()) return AttrValue(CastAll<std::string>(list.s()));
  if (!list.f().empty()) return AttrValue(CastAll<float>(list.f()));
  if (!list.b().empty()) return AttrValue(CastAll<bool>(list.b()));
  if (!list.type().empty()) return AttrValue(CastAll<DataType>(list.type()));
  if (!list.shape().empty()) return AsAttr(ReadAll<PartialShape>(list.shape()));
  if (!list.tensor().empty()) return AsAttr(ReadAll<Tensor>(list.tensor()));
  if (!list.func().empty()) return AsAttr(ReadAll<FunctionRef>(list.func()));
  return AttrValue(CastAll<int64_t>(list.i()));
}

// An argument's types may only refer to attributes that the op declares.
absl::Status CheckArgAttrs(const OpDef& op, const std::vector<ArgDef>& args) {
  for (const ArgDef& arg : args) {
    for (const auto& [name, type] : {std::pair(arg.type_attr, kAttrTypeOf<DataType>),
                                     std::pair(arg.type_list_attr, kAttrTypeOf<DataTypes>),
                                     std::pair(arg.number_attr, kAttrTypeOf<int64_t>)}) {
      const AttrDef* attr = op.FindAttr(name);
      if (name.empty() || (attr != nullptr && attr->type == type)) continue;
      return errors::InvalidArgument("Argument '", arg.name, "' of '", op.name, "' needs attr '",
                                     name, "' of type ", type.ToString());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ToProto(const AttrValue& value, tensorflow::AttrValue& proto) {
  if (value.type().is_list) return WriteAttrList(value, *proto.mutable_list());
  switch (value.type().kind) {
    case AttrKind::kNone:
      break;
    case AttrKind::kString:
      proto.set_s(*value.get_if<std::string>());
      break;
    case AttrKind::kInt:
      proto.set_i(*value.get_if<int64_t>());
      break;
    case AttrKind::kFloat:
      proto.set_f(*value.get_if<float>());
      break;
    case AttrKind::kBool:
      proto.set_b(*value.get_if<bool>());
      break;
    case AttrKind::kType:
      proto.set_type(static_cast<tensorflow::DataType>(*value.get_if<DataType>()));
      break;
    case AttrKind::kPlaceholder:
      proto.set_placeholder(value.get_if<AttrPlaceholder>()->name);
      break;
    case AttrKind::kShape:
      return ToProto(*value.get_if<PartialShape>(), *proto.mutable_shape());
    case AttrKind::kTensor:
      return ToProto(*value.get_if<Tensor>(), *proto.mutable_tensor());
    case AttrKind::kFunc:
      return ToProto(*value.get_if<FunctionRef>(), *proto.mutable_func());
  }
  return absl::OkStatus();
}

absl::StatusOr<AttrValue> FromProto(const tensorflow::AttrValue& proto) {
  using Proto = tensorflow::AttrValue;
  switch (proto.value_case()) {
    case Proto::kS:
      return AttrValue(proto.s());
    case Proto::kI:
      return AttrValue(proto.i());
    case Proto::kF:
      return AttrValue(proto.f());
    case Proto::kB:
      return AttrValue(proto.b());
    case Proto::kType:
      return AttrValue(static_cast<DataType>(proto.type()));
    case Proto::kPlaceholder:
      return AttrValue(AttrPlaceholder{proto.placeholder()});
    case Proto::kShape:
      return AsAttr(FromProto(proto.shape()));
    case Proto::kTensor:
      return AsAttr(FromProto(proto.tensor()));
    case Proto::kFunc:
      return AsAttr(FromProto(proto.func()));
    default:  // The oldest graphs leave an empty list unset.
      return ReadAttrList(proto.list());
  }
}

absl::Status ToProto(const NodeDef& node, tensorflow::NodeDef& proto) {
  proto.set_name(node.name);
  proto.set_op(node.op);
  proto.mutable_input()->Add(node.inputs.begin(), node.inputs.end());
  proto.set_device(node.device);
  const absl::Status status = WriteAttrs(node.attrs, *proto.mutable_attr());
  return status.ok() ? status : errors::Append(status, ", in node '", node.name, "'");
}

absl::StatusOr<NodeDef> FromProto(const tensorflow::NodeDef& proto) {
  absl::StatusOr<AttrMap> attrs = ReadAttrs(proto.attr());
  if (!attrs.ok()) return errors::Append(attrs.status(), " of node '", proto.name(), "'");
  return NodeDef{proto.name(), proto.op(), CastAll<std::string>(proto.input()), proto.device(),
                 *std::move(attrs)};
}

absl::Status ToProto(const OpDef& op, tensorflow::OpDef& proto) {
  proto.set_name(op.name);
  proto.set_description(op.doc);
  proto.set_is_stateful(op.is_stateful);
  proto.set_is_commutative(op.is_commutative);
  proto.set_is_aggregate(op.is_aggregate);
  proto.set_allows_uninitialized_input(op.allows_uninitialized_input);
  TF_RETURN_IF_ERROR(WriteAll(op.inputs, proto.mutable_input_arg()));
  TF_RETURN_IF_ERROR(WriteAll(op.outputs, proto.mutable_output_arg()));
  return WriteAll(op.attrs, proto.mutable_attr());
}

absl::StatusOr<OpDef> FromProto(const tensorflow::OpDef& proto) {
  OpDef op;
  op.name = proto.name();
  op.doc = proto.description();
  op.is_stateful = proto.is_stateful();
  op.is_commutative = proto.is_commutative();
  op.is_aggregate = proto.is_aggregate();
  op.allows_uninitialized_input = proto.allows_uninitialized_input();
  TF_ASSIGN_OR_RETURN(op.inputs, ReadAll<ArgDef>(proto.input_arg()));
  TF_ASSIGN_OR_RETURN(op.outputs, ReadAll<ArgDef>(proto.output_arg()));
  TF_ASSIGN_OR_RETURN(op.attrs, ReadAll<AttrDef>(proto.attr()));
  TF_RETURN_IF_ERROR(CheckArgAttrs(op, op.inputs));
  TF_RETURN_IF_ERROR(CheckArgAttrs(op, op.outputs));
  return op;
}

absl::Status ToProto(const FunctionDef& function, tensorflow::FunctionDef& proto) {
  TF_RETURN_IF_ERROR(ToProto(function.signature, *proto.mutable_signature()));
  proto.mutable_ret()->insert(function.returns.begin(), function.returns.end());
  for (const auto& [name, node] : function.control_returns) {
    proto.mutable_signature()->add_control_output(name);
    (*proto.mutable_control_ret())[name] = node;
  }
  TF_RETURN_IF_ERROR(WriteAll(function.nodes, proto.mutable_node_def()));
  return WriteAttrs(function.attrs, *proto.mutable_attr());
}

absl::StatusOr<FunctionDef> FromProto(const tensorflow::FunctionDef& proto) {
  FunctionDef function;
  TF_ASSIGN_OR_RETURN(function.signature, FromProto(proto.signature()));
  TF_ASSIGN_OR_RETURN(function.nodes, ReadAll<NodeDef>(proto.node_def()));
  TF_ASSIGN_OR_RETURN(function.attrs, ReadAttrs(proto.attr()));
  function.returns.insert(proto.ret().begin(), proto.ret().end());
  function.control_returns.insert(proto.control_ret().begin(), proto.control_ret().end());
  return function;
}

absl::Status ToProto(const VersionDef& versions, tensorflow::VersionDef& proto) {
  proto.set_producer(versions.producer);
  proto.set_min_consumer(versions.min_consumer);
  proto.mutable_bad_consumers()->Add(versions.bad_consumers.begin(), versions.bad_consumers.end());
  return absl::OkStatus();
}

absl::Status ToProto(const GraphDef& graph, tensorflow::GraphDef& proto) {
  for (const auto& [name, function] : graph.library.functions()) {
    TF_RETURN_IF_ERROR(ToProto(*function, *proto.mutable_library()->add_function()));
  }
  for (const auto& [function, gradient] : graph.library.gradients()) {
    auto& stored = *proto.mutable_library()->add_gradient();
    stored.set_function_name(function);
    stored.set_gradient_func(gradient);
  }
  TF_RETURN_IF_ERROR(ToProto(graph.versions, *proto.mutable_versions()));
  return WriteAll(graph.nodes, proto.mutable_node());
}

absl::StatusOr<GraphDef> FromProto(const tensorflow::GraphDef& proto) {
  GraphDef graph;
  graph.versions = {proto.versions().producer(), proto.versions().min_consumer(),
                    CastAll<int>(proto.versions().bad_consumers())};
  TF_ASSIGN_OR_RETURN(graph.nodes, ReadAll<NodeDef>(proto.node()));
  for (const auto& stored : proto.library().function()) {
    TF_ASSIGN_OR_RETURN(FunctionDef function, FromProto(stored));
    TF_RETURN_IF_ERROR(graph.library.Add(std::move(function)));
  }
  for (const auto& stored : proto.library().gradient()) {
    TF_RETURN_IF_ERROR(graph.library.SetGradient(stored.function_name(), stored.gradient_func()));
  }
  return graph;
}

}  // namespace headrace
