#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "tensorflow/core/framework/op_def.h"

namespace headrace {

// The positions [begin, end) that a named argument takes among a node's inputs or outputs.
struct ArgRange {
  int begin;
  int end;
  int size() const { return end - begin; }
};

// A use of an op: its name and attributes, checked and with defaults filled in. Immutable, so
// graphs and plans share it.
class NodeInfo {
 public:
  // Attributes whose names start with '_' are kept unchecked. `op` must outlive the result.
  static absl::StatusOr<std::shared_ptr<const NodeInfo>> Make(std::string name, const OpDef& op,
                                                              AttrMap attrs);

  const std::string& name() const { return name_; }
  const OpDef& op() const { return *op_; }
  const AttrMap& attrs() const { return attrs_; }
  const DataTypes& input_types() const { return input_types_; }
  const DataTypes& output_types() const { return output_types_; }
  int num_inputs() const { return static_cast<int>(input_types_.size()); }
  int num_outputs() const { return static_cast<int>(output_types_.size()); }

  // Null if there is no such attribute of that type.
  template <typename T>
  const T* FindAttr(std::string_view attr_name) const {
    const auto found = attrs_.find(attr_name);
    return found == attrs_.end() ? nullptr : found->second.get_if<T>();
  }

  // These three are for names that the op declares. Any other is a bug in the caller: it throws,
  // and reaches the user as an Internal error.
  template <typename T>
  const T& attr(std::string_view attr_name) const {
    const T* value = FindAttr<T>(attr_name);
    if (value == nullptr) ThrowUndeclared(attr_name);
    return *value;
  }
  ArgRange InputRange(std::string_view arg_name) const { return RangeIn(op_->inputs, arg_name); }
  ArgRange OutputRange(std::string_view arg_name) const { return RangeIn(op_->outputs, arg_name); }

  // "indices", or "values[2]".
  std::string InputName(int index) const;

  // The failure with " [[node NAME (OpType)]]" at its end, which front ends look for.
  absl::Status Blame(const absl::Status& status) const;

 private:
  NodeInfo() = default;

  [[noreturn]] void ThrowUndeclared(std::string_view what) const;
  int64_t LengthOf(const ArgDef& arg) const;
  ArgRange RangeIn(const std::vector<ArgDef>& args, std::string_view arg_name) const;
  absl::StatusOr<DataTypes> TypesOf(const std::vector<ArgDef>& args) const;

  std::string name_;
  const OpDef* op_ = nullptr;
  AttrMap attrs_;
  DataTypes input_types_;
  DataTypes output_types_;
};

}  // namespace headrace
