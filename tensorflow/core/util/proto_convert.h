// Between the runtime's plain types and protocol buffers.
//
// ToProto fills an empty message. FromProto trusts nothing in the message that it is given.
#pragma once

#include "tensorflow/core/public/session.h"
#include "tensorflow/core/util/graph_def.h"

namespace tensorflow {
class AttrValue;
class ConfigProto;
class FunctionDef;
class GraphDef;
class NodeDef;
class OpDef;
class RunMetadata;
class RunOptions;
class TensorProto;
class TensorShapeProto;
class VersionDef;
}  // namespace tensorflow

namespace headrace {

absl::Status ToProto(const PartialShape& shape, tensorflow::TensorShapeProto& proto);
absl::StatusOr<PartialShape> FromProto(const tensorflow::TensorShapeProto& proto);

// Variants have no stored form.
absl::Status ToProto(const Tensor& tensor, tensorflow::TensorProto& proto);
absl::StatusOr<Tensor> FromProto(const tensorflow::TensorProto& proto);

// A stored list that is empty has no type, and is read as a list of ints.
absl::Status ToProto(const AttrValue& value, tensorflow::AttrValue& proto);
absl::StatusOr<AttrValue> FromProto(const tensorflow::AttrValue& proto);

absl::Status ToProto(const NodeDef& node, tensorflow::NodeDef& proto);
absl::StatusOr<NodeDef> FromProto(const tensorflow::NodeDef& proto);

absl::Status ToProto(const OpDef& op, tensorflow::OpDef& proto);
absl::StatusOr<OpDef> FromProto(const tensorflow::OpDef& proto);

absl::Status ToProto(const FunctionDef& function, tensorflow::FunctionDef& proto);
absl::StatusOr<FunctionDef> FromProto(const tensorflow::FunctionDef& proto);

absl::Status ToProto(const VersionDef& versions, tensorflow::VersionDef& proto);

absl::Status ToProto(const GraphDef& graph, tensorflow::GraphDef& proto);
absl::StatusOr<GraphDef> FromProto(const tensorflow::GraphDef& proto);

// These refuse, by name, a setting that could change a result and is not implemented.
absl::StatusOr<SessionOptions> FromProto(const tensorflow::ConfigProto& proto);
absl::StatusOr<RunOptions> FromProto(const tensorflow::RunOptions& proto);

absl::Status ToProto(const RunMetadata& metadata, tensorflow::RunMetadata& proto);

}  // namespace headrace
