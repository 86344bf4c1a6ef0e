// Shape rules. A rule runs on partial shapes while the graph is built, and again on concrete shapes
// before the kernel, so a kernel never repeats a check that its rule makes.
//
// A rule must depend on nothing but its context: the executor skips it while the input shapes, and
// the values that it asked for, stay the same.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "tensorflow/core/framework/node_info.h"

namespace headrace {

// In a list of integers: an element whose value is not known yet.
inline constexpr int64_t kUnknownInt = std::numeric_limits<int64_t>::min();

// Tells a rule what is known of the values of a node's inputs.
class ConstantEvaluator {
 public:
  virtual ~ConstantEvaluator() = default;

  // Null if the value is not known.
  virtual const Tensor* Value(int input) = 0;

  // For an integer input whose Value is not known: its elements, if at least their number is.
  virtual std::optional<Dims> PartialInts(int input) = 0;
};

// What a resource handle or a variant holds, such as a variable's value.
struct ShapeAndType {
  PartialShape shape;
  DataType dtype;
};

// What is known of an edge.
struct EdgeShape {
  PartialShape shape;
  std::vector<ShapeAndType> contents;
};

class ShapeContext {
 public:
  // An input or output, by position or by declared name. A list's name means its first tensor.
  struct Port {
    Port(int position) : index(position) {}         // NOLINT
    Port(const char* arg_name) : name(arg_name) {}  // NOLINT
    int index = 0;
    const char* name = nullptr;
  };

  ShapeContext(const NodeInfo& node, std::vector<EdgeShape> inputs, ConstantEvaluator& values);

  // Applies the node's rule.
  absl::Status Run();
  std::vector<EdgeShape>& outputs() { return outputs_; }

  const NodeInfo& node() const { return node_; }
  int num_inputs() const { return node_.num_inputs(); }
  int num_outputs() const { return node_.num_outputs(); }
  template <typename T>
  const T& attr(std::string_view name) const {
    return node_.attr<T>(name);
  }

  // The shape of a variable that has no value yet is unknown, even at run time.
  const PartialShape& Input(Port input) const { return inputs_[InputIndex(input)].shape; }
  absl::StatusOr<PartialShape> InputWithRank(Port input, int rank) const;
  absl::StatusOr<PartialShape> InputWithRankAtLeast(Port input, int rank) const;
  absl::StatusOr<PartialShape> InputWithRankAtMost(Port input, int rank) const;
  absl::Status CheckRank(Port input, int rank) const { return InputWithRank(input, rank).status(); }

  // Values are always known at run time. Ask only for small ones, such as sizes and axes.
  const Tensor* InputValue(Port input) { return values_.Value(InputIndex(input)); }

  // The elements of an int32 or int64 input, if all are known.
  std::optional<Dims> InputInts(Port input);

  // The same if only their number is known, with kUnknownInt in the gaps.
  std::optional<Dims> InputPartialInts(Port input);

  // The value of an integer input, if known. Fails unless the input is a scalar.
  absl::StatusOr<std::optional<int64_t>> InputInt(Port input);

  // The shape that a vector of sizes (or one scalar size) describes. Fails on a negative size.
  absl::StatusOr<PartialShape> InputAsShape(Port input);

  // An output that is not set is unknown.
  void SetOutput(Port output, PartialShape shape) {
    outputs_[OutputIndex(output)].shape = std::move(shape);
  }

  // For handles. Known only while the graph is built: kernels must check what a handle holds.
  const std::vector<ShapeAndType>& InputContents(Port input) const {
    return inputs_[InputIndex(input)].contents;
  }
  void SetOutputContents(Port output, std::vector<ShapeAndType> contents) {
    outputs_[OutputIndex(output)].contents = std::move(contents);
  }

 private:
  int InputIndex(Port port) const;
  int OutputIndex(Port port) const;
  absl::Status RankError(Port input, std::string_view bound, int rank) const;

  const NodeInfo& node_;
  const std::vector<EdgeShape> inputs_;
  std::vector<EdgeShape> outputs_;
  ConstantEvaluator& values_;
};

// Rules that many ops share.
absl::Status UnchangedShape(ShapeContext& c);  // Output 0 is like input 0.
absl::Status ScalarShape(ShapeContext& c);     // Every output is a scalar.
absl::Status MergedShape(ShapeContext& c);     // Every input, and output 0, has one shape.
absl::Status BroadcastShape(ShapeContext& c);  // Output 0 is all inputs, broadcast together.
absl::Status ShapeFromAttr(ShapeContext& c);   // Output 0 is the attribute "shape".

}  // namespace headrace
