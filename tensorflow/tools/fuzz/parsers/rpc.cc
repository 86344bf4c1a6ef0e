// The decoding of requests and replies that hold tensors. There is no network here, only bytes.

#include "grpc/byte_buffer.h"
#include "tensorflow/core/distributed_runtime/rpc/payload.h"
#include "tensorflow/core/protobuf/master.pb.h"
#include "tensorflow/core/protobuf/worker.pb.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

using NamedTensors = std::vector<rpc::NamedTensor>;

constexpr rpc::TensorField kFeeds = {tensorflow::RunStepRequest::kFeedFieldNumber, true};
constexpr rpc::TensorField kSent = {tensorflow::RecvTensorResponse::kTensorFieldNumber, false};

std::string BytesOf(const rpc::Payload& payload) {
  std::string bytes(payload.size(), '\0');
  payload.CopyTo(reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

rpc::Payload InSlices(std::string_view bytes, size_t size) {
  grpc_byte_buffer* buffer = grpc_raw_byte_buffer_create(nullptr, 0);
  for (size_t offset = 0; offset < bytes.size(); offset += size) {
    const std::string_view piece = bytes.substr(offset, size);
    grpc_slice_buffer_add_indexed(&buffer->data.raw.slice_buffer,
                                  grpc_slice_from_copied_buffer(piece.data(), piece.size()));
  }
  return rpc::Payload(buffer);
}

Inputs RpcSeeds() {
  tensorflow::RunStepRequest request;
  request.set_session_handle("handle");
  request.add_fetch("y:0");
  Inputs seeds;
  for (const Tensor& tensor : SampleTensors()) {
    const NamedTensors tensors = {{"x:0", tensor}};
    seeds.push_back(BytesOf(*rpc::Payload::Encode(request, kFeeds, tensors)));
    seeds.push_back(
        BytesOf(*rpc::Payload::Encode(tensorflow::RecvTensorResponse(), kSent, tensors)));
  }
  return seeds;
}

absl::Status Decode(std::string_view input, rpc::Message&& message, rpc::TensorField field) {
  TF_ASSIGN_OR_RETURN(const NamedTensors tensors,
                      InSlices(input, input.size()).Decode(message, field));
  for (const rpc::NamedTensor& named : tensors) {
    if (named.tensor.num_elements() > 1 << 12) return absl::OkStatus();  // The rest would be slow.
  }
  const auto has_the_same = [&](const rpc::Payload& payload) {
    const absl::StatusOr<NamedTensors> others = payload.Decode(message, field);
    return others.ok() && std::equal(tensors.begin(), tensors.end(), others->begin(), others->end(),
                                     [](auto& a, auto& b) {
                                       return a.name == b.name && AreEqual(a.tensor, b.tensor);
                                     });
  };
  Require(has_the_same(InSlices(input, 1 + input.size() % 13)), "where it is cut does not matter");
  message.Clear();
  Require(has_the_same(*rpc::Payload::Encode(message, field, tensors)), "it can be sent on");
  return absl::OkStatus();
}

absl::Status ReadRpc(std::string_view input) {
  const absl::Status as_request = Decode(input, tensorflow::RunStepRequest(), kFeeds);
  const absl::Status as_reply = Decode(input, tensorflow::RecvTensorResponse(), kSent);
  return as_request.ok() ? as_request : as_reply;
}

const bool kHasRpc = AddTarget("rpc", {RpcSeeds, ReadRpc, true});

}  // namespace
}  // namespace headrace::fuzz
