// Tensors as TensorProto messages, and back.

#include <limits>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/framework/tensor.pb.h"
#include "tensorflow/core/kernels/parsing/wire.h"
#include "tensorflow/core/util/proto_convert.h"
#include "tensorflow/core/util/wire_format.h"

namespace headrace {
namespace {

// A TensorProto with TensorFlow's very bytes, which programs hash and compare. Unlike in a graph,
// numbers are always in `tensor_content`.
absl::StatusOr<std::string> EncodeTensor(const Tensor& tensor) {
  enum : uint8_t { kDtype = 1, kTensorShape = 2, kTensorContent = 4, kStringVal = 8 };
  std::string message;
  wire::AppendInt(message, kDtype, static_cast<uint64_t>(tensor.dtype()));
  TF_ASSIGN_OR_RETURN(const std::string shape, Serialize(PartialShape(tensor.shape())));
  wire::AppendBytes(message, kTensorShape, shape);
  if (tensor.dtype() == DataType::kString) {
    for (const std::string& text : tensor.flat<std::string>()) {
      wire::AppendBytes(message, kStringVal, text);
    }
  } else if (!IsPlain(tensor.dtype())) {
    return errors::Unimplemented("A tensor of type ", tensor.dtype(), " cannot be serialized");
  } else if (tensor.num_elements() > 0) {
    wire::AppendBytes(message, kTensorContent,
                      std::string_view(tensor.data<char>(), tensor.num_bytes()));
  }
  if (message.size() > std::numeric_limits<int32_t>::max()) {
    return errors::InvalidArgument("A tensor of shape ", tensor.shape(),
                                   " cannot be serialized: a message cannot be larger than 2GB");
  }
  return message;
}

absl::Status SerializeTensor(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  TF_ASSIGN_OR_RETURN(*output->mutable_data<std::string>(), EncodeTensor(ctx.input(0)));
  return absl::OkStatus();
}
REGISTER_KERNEL("SerializeTensor", kCpu, SerializeTensor);

absl::Status ParseTensor(KernelContext& ctx) {
  const auto& bytes = ctx.input(0).scalar<std::string>();
  tensorflow::TensorProto proto;
  if (!proto.ParseFromString(bytes)) {
    return errors::InvalidArgument("Could not parse `serialized` as TensorProto: it has ",
                                   bytes.size(), " bytes");
  }
  if (const auto type = static_cast<DataType>(proto.dtype()); type != ctx.output_type(0)) {
    return errors::InvalidArgument("Type mismatch between parsed tensor (", type, ") and dtype (",
                                   ctx.output_type(0), ")");
  }
  TF_ASSIGN_OR_RETURN(Tensor tensor, FromProto(proto));
  ctx.SetOutput(0, std::move(tensor));
  return absl::OkStatus();
}
REGISTER_KERNEL("ParseTensor", kCpu, ParseTensor);

}  // namespace
}  // namespace headrace
