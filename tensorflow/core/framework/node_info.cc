#include "tensorflow/core/framework/node_info.h"

#include <algorithm>
#include <stdexcept>

#include "absl/strings/match.h"

namespace headrace {
namespace {

constexpr int64_t kMostTensorsInAnArgument = 1 << 24;

// The items of a list of T, or the one T; nothing if the value has another type.
template <typename T>
absl::Span<const T> ItemsOf(const AttrValue& value) {
  if (const T* one = value.get_if<T>()) return absl::MakeConstSpan(one, 1);
  if (const auto* many = value.get_if<std::vector<T>>()) return *many;
  return {};
}

template <typename T>
absl::Status CheckAllowed(const AttrDef& attr, const AttrValue& value) {
  const absl::Span<const T> allowed = ItemsOf<T>(attr.allowed_values);
  for (const T& item : ItemsOf<T>(value)) {
    if (!allowed.empty() && std::find(allowed.begin(), allowed.end(), item) == allowed.end()) {
      return errors::InvalidArgument(
          "Value for attr '", attr.name, "' of ", AttrValue(item).ToString(),
          " is not in the list of allowed values: ", attr.allowed_values.ToString());
    }
  }
  return absl::OkStatus();
}

absl::Status CheckAttr(const AttrDef& attr, const AttrValue& value) {
  if (value.type() != attr.type) {
    return errors::InvalidArgument("Attr '", attr.name, "' has type ", value.type().ToString(),
                                   " when ", attr.type.ToString(), " is expected");
  }
  if (attr.minimum && (attr.type.is_list || attr.type.kind == AttrKind::kInt)) {
    const int64_t amount = attr.type.is_list ? value.list_size() : *value.get_if<int64_t>();
    if (amount < *attr.minimum) {
      return errors::InvalidArgument(attr.type.is_list ? "Length" : "Value", " for attr '",
                                     attr.name, "' of ", amount, " must be at least minimum ",
                                     *attr.minimum);
    }
  }
  for (const DataType type : ItemsOf<DataType>(value)) {
    if (!IsValid(type) || IsRef(type)) {
      return errors::InvalidArgument("Attr '", attr.name, "' cannot be ", type);
    }
  }
  for (const PartialShape& shape : ItemsOf<PartialShape>(value)) {
    if (shape.rank() > kMaxRank) {
      return errors::InvalidArgument("Attr '", attr.name, "' has rank ", shape.rank(),
                                     "; the limit is ", kMaxRank);
    }
    const auto negative = [](int64_t size) { return size < kUnknownDim; };
    if (std::any_of(shape.dims().begin(), shape.dims().end(), negative)) {
      return errors::InvalidArgument("Attr '", attr.name, "' is not a valid shape: ", shape);
    }
  }
  TF_RETURN_IF_ERROR(CheckAllowed<DataType>(attr, value));
  return CheckAllowed<std::string>(attr, value);
}

absl::Status CompleteAttrs(const OpDef& op, AttrMap& attrs) {
  for (const auto& [name, value] : attrs) {
    if (!absl::StartsWith(name, "_") && op.FindAttr(name) == nullptr) {
      return errors::InvalidArgument("NodeDef mentions attr '", name, "' not in op ", op.name);
    }
  }
  for (const AttrDef& attr : op.attrs) {
    AttrValue& value = attrs.try_emplace(attr.name, attr.default_value).first->second;
    if (!value.has_value()) {
      return errors::InvalidArgument("NodeDef missing attr '", attr.name, "'");
    }
    // On the wire an empty list has no element type.
    if (attr.type.is_list && value.type().is_list && value.list_size() == 0) {
      value = AttrValue::EmptyList(attr.type.kind);
    }
    TF_RETURN_IF_ERROR(CheckAttr(attr, value));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const NodeInfo>> NodeInfo::Make(std::string name, const OpDef& op,
                                                               AttrMap attrs) {
  std::shared_ptr<NodeInfo> node(new NodeInfo);
  node->name_ = std::move(name);
  node->op_ = &op;
  node->attrs_ = std::move(attrs);
  const absl::Status status = [&]() -> absl::Status {
    TF_RETURN_IF_ERROR(CompleteAttrs(op, node->attrs_));
    TF_ASSIGN_OR_RETURN(node->input_types_, node->TypesOf(op.inputs));
    TF_ASSIGN_OR_RETURN(node->output_types_, node->TypesOf(op.outputs));
    return absl::OkStatus();
  }();
  if (!status.ok()) return errors::Append(status, " for '", node->name_, "' (op: '", op.name, "')");
  return node;
}

absl::StatusOr<DataTypes> NodeInfo::TypesOf(const std::vector<ArgDef>& args) const {
  DataTypes types;
  for (const ArgDef& arg : args) {
    const int64_t length = LengthOf(arg);
    if (length < 0 || length > kMostTensorsInAnArgument) {
      return errors::InvalidArgument("'", arg.name, "' would hold ", length,
                                     " tensors; the limit is ", kMostTensorsInAnArgument);
    }
    for (int64_t i = 0; i < length; ++i) {
      const DataType type = !arg.type_list_attr.empty() ? attr<DataTypes>(arg.type_list_attr)[i]
                            : !arg.type_attr.empty()    ? attr<DataType>(arg.type_attr)
                                                        : arg.type;
      types.push_back(arg.is_ref ? RefType(type) : type);
    }
  }
  return types;
}

int64_t NodeInfo::LengthOf(const ArgDef& arg) const {
  if (!arg.type_list_attr.empty()) return attr<DataTypes>(arg.type_list_attr).size();
  return arg.number_attr.empty() ? 1 : attr<int64_t>(arg.number_attr);
}

ArgRange NodeInfo::RangeIn(const std::vector<ArgDef>& args, std::string_view arg_name) const {
  int begin = 0;
  for (const ArgDef& arg : args) {
    const int end = begin + static_cast<int>(LengthOf(arg));
    if (arg.name == arg_name) return {begin, end};
    begin = end;
  }
  ThrowUndeclared(arg_name);
}

std::string NodeInfo::InputName(int index) const {
  for (const ArgDef& arg : op_->inputs) {
    const ArgRange range = InputRange(arg.name);
    if (index >= range.end) continue;
    const bool is_list = !arg.number_attr.empty() || !arg.type_list_attr.empty();
    return is_list ? absl::StrCat(arg.name, "[", index - range.begin, "]") : arg.name;
  }
  return absl::StrCat("input ", index);
}

absl::Status NodeInfo::Blame(const absl::Status& status) const {
  return errors::Append(status, " [[node ", name_, " (", op_->name, ")]]");
}

void NodeInfo::ThrowUndeclared(std::string_view what) const {
  throw std::logic_error(absl::StrCat("Op ", op_->name, " declares no such '", what, "'"));
}

}  // namespace headrace
