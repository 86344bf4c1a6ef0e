// An op's signature.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tensorflow/core/framework/attr_value.h"

namespace headrace {

class ShapeContext;
using ShapeFn = absl::Status (*)(ShapeContext&);

// A named input or output: one tensor, or a list of them.
struct ArgDef {
  std::string name;
  DataType type = DataType::kInvalid;  // Exactly one of these three gives the types.
  std::string type_attr;
  std::string type_list_attr;
  std::string number_attr;  // If set, the argument is a list of that many tensors.
  bool is_ref = false;
};

struct AttrDef {
  std::string name;
  AttrType type;
  AttrValue default_value;
  AttrValue allowed_values;        // If set, a list of types or of strings.
  std::optional<int64_t> minimum;  // Of an int, or of a list's length.
};

struct OpDef {
  std::string name;
  std::string family;  // Its folder under core/ops: "array" is wrapped in gen_array_ops.py.
  std::string doc;
  std::vector<ArgDef> inputs;
  std::vector<ArgDef> outputs;
  std::vector<AttrDef> attrs;
  ShapeFn shape_fn = nullptr;  // Null leaves every output unknown.
  bool is_stateful = false;
  bool is_commutative = false;
  bool is_aggregate = false;
  bool allows_uninitialized_input = false;
  bool aliases_input = false;  // Outputs are views of input 0, so they too see a variable change.

  const AttrDef* FindAttr(std::string_view attr_name) const;
};

// Parsers for the declarations that REGISTER_OP takes; op_registry.h gives the syntax.
absl::StatusOr<AttrType> ParseAttrType(std::string_view text);
absl::StatusOr<AttrDef> ParseAttrDef(std::string_view text);
absl::StatusOr<ArgDef> ParseArgDef(std::string_view text, const OpDef& op);

}  // namespace headrace
