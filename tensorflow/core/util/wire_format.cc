#include "tensorflow/core/util/wire_format.h"

#include <limits>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "tensorflow/core/protobuf/config.pb.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace {
namespace {

constexpr size_t kMaxMessageBytes = std::numeric_limits<int32_t>::max();

absl::Status CheckMessageSize(const google::protobuf::MessageLite& message, size_t size) {
  if (size <= kMaxMessageBytes) return absl::OkStatus();
  return errors::InvalidArgument(message.GetTypeName(), " cannot be larger than 2GB, but has ",
                                 size, " bytes");
}

absl::StatusOr<std::string> SerializeMessage(const google::protobuf::MessageLite& message) {
  const size_t size = message.ByteSizeLong();
  TF_RETURN_IF_ERROR(CheckMessageSize(message, size));
  std::string bytes(size, '\0');
  google::protobuf::io::ArrayOutputStream array(bytes.data(), size);
  google::protobuf::io::CodedOutputStream output(&array);
  output.SetSerializationDeterministic(true);
  message.SerializeWithCachedSizes(&output);
  output.Trim();
  return bytes;
}

template <typename Proto, typename T>
absl::StatusOr<std::string> SerializeAs(const T& value) {
  Proto proto;
  TF_RETURN_IF_ERROR(ToProto(value, proto));
  return SerializeMessage(proto);
}

template <typename Proto>
auto ParseAs(std::string_view bytes) -> decltype(FromProto(Proto())) {
  Proto proto;
  TF_RETURN_IF_ERROR(CheckMessageSize(proto, bytes.size()));
  if (!proto.ParseFromString(bytes)) {
    return errors::InvalidArgument("These ", bytes.size(), " bytes are not a serialized ",
                                   proto.GetTypeName(),
                                   ", or its messages nest more than 100 deep");
  }
  return FromProto(proto);
}

}  // namespace

absl::StatusOr<std::string> Serialize(const PartialShape& shape) {
  return SerializeAs<tensorflow::TensorShapeProto>(shape);
}

absl::StatusOr<std::string> Serialize(const AttrValue& value) {
  return SerializeAs<tensorflow::AttrValue>(value);
}

absl::StatusOr<std::string> Serialize(const NodeDef& node) {
  return SerializeAs<tensorflow::NodeDef>(node);
}

absl::StatusOr<std::string> Serialize(const OpDef& op) {
  return SerializeAs<tensorflow::OpDef>(op);
}

absl::StatusOr<std::string> Serialize(const std::vector<const OpDef*>& ops) {
  tensorflow::OpList list;
  for (const OpDef* op : ops) TF_RETURN_IF_ERROR(ToProto(*op, *list.add_op()));
  return SerializeMessage(list);
}

absl::StatusOr<std::string> Serialize(const FunctionDef& function) {
  return SerializeAs<tensorflow::FunctionDef>(function);
}

absl::StatusOr<std::string> Serialize(const VersionDef& versions) {
  return SerializeAs<tensorflow::VersionDef>(versions);
}

absl::StatusOr<std::string> Serialize(const GraphDef& graph) {
  return SerializeAs<tensorflow::GraphDef>(graph);
}

absl::StatusOr<std::string> Serialize(const RunMetadata& metadata) {
  return SerializeAs<tensorflow::RunMetadata>(metadata);
}

absl::StatusOr<PartialShape> ParseShapeProto(std::string_view bytes) {
  return ParseAs<tensorflow::TensorShapeProto>(bytes);
}

absl::StatusOr<AttrValue> ParseAttrValueProto(std::string_view bytes) {
  return ParseAs<tensorflow::AttrValue>(bytes);
}

absl::StatusOr<FunctionDef> ParseFunctionDefProto(std::string_view bytes) {
  return ParseAs<tensorflow::FunctionDef>(bytes);
}

absl::StatusOr<GraphDef> ParseGraphDefProto(std::string_view bytes) {
  return ParseAs<tensorflow::GraphDef>(bytes);
}

absl::StatusOr<SessionOptions> ParseConfigProto(std::string_view bytes) {
  return ParseAs<tensorflow::ConfigProto>(bytes);
}

absl::StatusOr<RunOptions> ParseRunOptionsProto(std::string_view bytes) {
  return ParseAs<tensorflow::RunOptions>(bytes);
}

}  // namespace headrace
