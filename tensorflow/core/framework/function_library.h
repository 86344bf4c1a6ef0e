// The functions that a graph owns. A node calls one by using its name as the op.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tensorflow/core/framework/op_def.h"

namespace headrace {

// A node as it is stored: unchecked, and with its inputs by name.
struct NodeDef {
  std::string name;
  std::string op;
  std::vector<std::string> inputs;
  std::string device;
  AttrMap attrs;
};

// In a body, an input is an argument ("x", "xs:1"), a node's output ("add:z:0", or "split:output"
// for a whole list), or a control edge ("^add").
struct FunctionDef {
  OpDef signature;
  std::vector<NodeDef> nodes;
  std::map<std::string, std::string> returns;          // Output name to body tensor.
  std::map<std::string, std::string> control_returns;  // A name to a node that must run.
  AttrMap attrs;
};

// Cheap to copy. Functions are never removed, so their signatures stay valid.
class FunctionLibrary {
 public:
  using Functions = std::map<std::string, std::shared_ptr<const FunctionDef>, std::less<>>;

  // Fails if an op or another function has the name.
  absl::Status Add(FunctionDef function);
  absl::Status SetGradient(const std::string& function, const std::string& gradient);

  // Null if there is none.
  const FunctionDef* Find(std::string_view name) const;

  // The signature of a function, or else of a registered op.
  absl::StatusOr<const OpDef*> LookUpOp(std::string_view name) const;

  const Functions& functions() const { return functions_; }
  const std::map<std::string, std::string>& gradients() const { return gradients_; }

 private:
  Functions functions_;
  std::map<std::string, std::string> gradients_;
};

}  // namespace headrace
