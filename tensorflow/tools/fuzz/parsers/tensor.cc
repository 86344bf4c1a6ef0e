// TensorProto messages.

#include "tensorflow/core/framework/tensor.pb.h"
#include "tensorflow/core/util/proto_convert.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

Inputs TensorSeeds() {
  std::vector<Tensor> tensors = SampleTensors();
  tensors.push_back(Tensor::Vector<ResourceHandle>({{"/cpu:0", "container", "name"}}));
  Inputs seeds;
  for (const Tensor& tensor : tensors) {
    // Several elements are packed, and one is listed.
    for (const Tensor& part : {tensor, tensor.Reshaped({tensor.num_elements() > 0})}) {
      tensorflow::TensorProto proto;
      Require(ToProto(part, proto).ok(), "a tensor can be stored");
      seeds.push_back(proto.SerializeAsString());
    }
  }
  return seeds;
}

absl::Status ReadTensorProto(std::string_view input) {
  tensorflow::TensorProto proto;
  if (!proto.ParseFromString(input)) return errors::InvalidArgument("Not a TensorProto");
  TF_ASSIGN_OR_RETURN(const Tensor tensor, FromProto(proto));
  if (tensor.num_elements() > 1 << 15) return absl::OkStatus();  // The rest would be slow.
  proto.Clear();
  Require(ToProto(tensor, proto).ok() && AreEqual(tensor, FromProto(proto).value()),
          "a tensor is read as it is written");
  return absl::OkStatus();
}

const bool kHasTensor = AddTarget("tensor", {TensorSeeds, ReadTensorProto, true});

}  // namespace
}  // namespace headrace::fuzz
