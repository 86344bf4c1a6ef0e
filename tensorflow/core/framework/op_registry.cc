#include "tensorflow/core/framework/op_registry.h"

#include <map>

#include "absl/strings/strip.h"

namespace headrace {
namespace {

// Keeps every declaration of a name, so that a clash can be reported when the op is used.
struct OpTable {
  std::mutex mutex;
  std::multimap<std::string, OpBuilder, std::less<>> builders;
};

OpTable& GlobalOps() {
  static auto& table = *new OpTable;
  return table;
}

// ".../ops/array/gather.cc" and ".../ops/array_ops.cc" are both in the family "array".
std::string_view FamilyOf(std::string_view file) {
  const size_t slash = file.rfind('/');
  const std::string_view folder = file.substr(0, slash);
  const std::string_view parent = folder.substr(folder.rfind('/') + 1);
  return parent == "ops" ? absl::StripSuffix(file.substr(slash + 1), "_ops.cc") : parent;
}

}  // namespace

OpBuilder::OpBuilder(std::string_view name, std::string_view file) {
  op_.name = name;
  op_.family = FamilyOf(file);
}

OpBuilder& OpBuilder::Input(std::string_view declaration) {
  inputs_.emplace_back(declaration);
  return *this;
}

OpBuilder& OpBuilder::Output(std::string_view declaration) {
  outputs_.emplace_back(declaration);
  return *this;
}

OpBuilder& OpBuilder::Attr(std::string_view declaration) {
  attrs_.emplace_back(declaration);
  return *this;
}

OpBuilder& OpBuilder::Doc(std::string_view text) {
  op_.doc = text;
  return *this;
}

OpBuilder& OpBuilder::SetShapeFn(ShapeFn shape_fn) {
  op_.shape_fn = shape_fn;
  return *this;
}

OpBuilder& OpBuilder::SetIsStateful() {
  op_.is_stateful = true;
  return *this;
}

OpBuilder& OpBuilder::SetIsCommutative() {
  op_.is_commutative = true;
  return *this;
}

OpBuilder& OpBuilder::SetIsAggregate() {
  op_.is_aggregate = true;
  return *this;
}

OpBuilder& OpBuilder::SetAllowsUninitializedInput() {
  op_.allows_uninitialized_input = true;
  return *this;
}

OpBuilder& OpBuilder::SetAliasesInput() {
  op_.aliases_input = true;
  return *this;
}

OpBuilder& OpBuilder::With(void (*part)(OpBuilder&)) {
  part(*this);
  return *this;
}

absl::Status OpBuilder::Parse() {
  for (const std::string& text : attrs_) {
    TF_ASSIGN_OR_RETURN(op_.attrs.emplace_back(), ParseAttrDef(text));
  }
  for (const auto& [texts, args] : {std::pair{&inputs_, &op_.inputs}, {&outputs_, &op_.outputs}}) {
    for (const std::string& text : *texts) {
      TF_ASSIGN_OR_RETURN(const ArgDef arg, ParseArgDef(text, op_));
      args->push_back(arg);
      op_.is_stateful |= arg.type == DataType::kResource;
      // A list has at least one tensor unless its attribute says otherwise.
      for (AttrDef& attr : op_.attrs) {
        const bool is_length = attr.name == arg.number_attr || attr.name == arg.type_list_attr;
        if (is_length && !attr.minimum) attr.minimum = 1;
      }
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<const OpDef*> OpBuilder::Build() {
  std::call_once(parsed_, [&] { status_ = Parse(); });
  if (!status_.ok()) return errors::Append(status_, " in the declaration of op ", op_.name);
  return &op_;
}

OpBuilder& RegisterOp(std::string_view name, std::string_view file) {
  OpTable& table = GlobalOps();
  const std::lock_guard lock(table.mutex);
  return table.builders.emplace(std::piecewise_construct, std::tuple(name), std::tuple(name, file))
      ->second;
}

absl::StatusOr<const OpDef*> LookUpOp(std::string_view name) {
  OpTable& table = GlobalOps();
  const std::lock_guard lock(table.mutex);
  const auto [first, last] = table.builders.equal_range(name);
  if (first == last) return errors::NotFound("Op type not registered '", name, "'");
  if (std::next(first) != last) return errors::AlreadyExists("Op ", name, " is registered twice");
  return first->second.Build();
}

absl::StatusOr<std::vector<const OpDef*>> AllOps() {
  std::vector<std::string_view> names;
  {
    const std::lock_guard lock(GlobalOps().mutex);
    for (const auto& entry : GlobalOps().builders) names.push_back(entry.first);
  }
  std::vector<const OpDef*> ops;
  for (const std::string_view name : names) {
    TF_ASSIGN_OR_RETURN(ops.emplace_back(), LookUpOp(name));
  }
  return ops;
}

}  // namespace headrace
