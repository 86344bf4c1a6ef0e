#include <algorithm>
#include <cstring>

#include "google/protobuf/io/coded_stream.h"
#include "tensorflow/core/framework/tensor.pb.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace {
namespace {

using tensorflow::TensorProto;

// A tensor this large is stored as one value if all its elements are the same. Smaller ones are
// written out, since tools often read `tensor_content` directly.
constexpr int64_t kMinBytesToCompress = 1 << 16;

// The typed list that holds a plain type: as one Number for each element, or two if it is complex.
template <typename Number, typename Stored>
struct TypedList {
  const google::protobuf::RepeatedField<Stored>& (TensorProto::*get)() const;
  google::protobuf::RepeatedField<Stored>* (TensorProto::*mutate)();

  void Write(const Tensor& tensor, int64_t count, TensorProto& proto) const {
    const Number* numbers = tensor.data<Number>();
    (proto.*mutate)()->Add(numbers, numbers + count * (tensor.element_size() / sizeof(Number)));
  }

  // Returns how many elements the list has, and copies as many as fit.
  int64_t Read(const TensorProto& proto, Tensor& tensor) const {
    const auto& list = (proto.*get)();
    const int64_t room = tensor.num_bytes() / sizeof(Number);
    std::copy_n(list.begin(), std::min<int64_t>(list.size(), room), tensor.mutable_data<Number>());
    return list.size() * sizeof(Number) / tensor.element_size();
  }
};

template <typename Visit>
auto WithTypedList(DataType type, Visit visit) {
#define TF_LIST(Number, Stored, field) \
  visit(TypedList<Number, Stored>{&TensorProto::field, &TensorProto::mutable_##field})
  switch (type) {
    case DataType::kFloat:
      return TF_LIST(float, float, float_val);
    case DataType::kDouble:
      return TF_LIST(double, double, double_val);
    case DataType::kHalf:
    case DataType::kBFloat16:
      return TF_LIST(uint16_t, int32_t, half_val);
    case DataType::kComplex64:
      return TF_LIST(float, float, scomplex_val);
    case DataType::kComplex128:
      return TF_LIST(double, double, dcomplex_val);
    case DataType::kInt8:
    case DataType::kQint8:
      return TF_LIST(int8_t, int32_t, int_val);
    case DataType::kUint8:
    case DataType::kQuint8:
      return TF_LIST(uint8_t, int32_t, int_val);
    case DataType::kInt16:
    case DataType::kQint16:
      return TF_LIST(int16_t, int32_t, int_val);
    case DataType::kUint16:
    case DataType::kQuint16:
      return TF_LIST(uint16_t, int32_t, int_val);
    case DataType::kUint32:
      return TF_LIST(uint32_t, uint32_t, uint32_val);
    case DataType::kInt64:
      return TF_LIST(int64_t, int64_t, int64_val);
    case DataType::kUint64:
      return TF_LIST(uint64_t, uint64_t, uint64_val);
    case DataType::kBool:
      return TF_LIST(bool, bool, bool_val);
    default:
      return TF_LIST(int32_t, int32_t, int_val);
  }
#undef TF_LIST
}

// TensorFlow always lists the elements of these types, and its readers expect that.
bool IsAlwaysListed(DataType type) {
  return type == DataType::kBool || type == DataType::kHalf || type == DataType::kBFloat16 ||
         type == DataType::kUint16 || type == DataType::kComplex64 || type == DataType::kComplex128;
}

void WriteNumbers(const Tensor& tensor, TensorProto& proto) {
  const int64_t width = tensor.element_size();
  const bool repeats =
      tensor.num_bytes() >= kMinBytesToCompress &&
      std::memcmp(tensor.bytes(), tensor.bytes() + width, tensor.num_bytes() - width) == 0;
  const int64_t count = repeats ? 1 : tensor.num_elements();
  if (count <= 1 || IsAlwaysListed(tensor.dtype())) {
    WithTypedList(tensor.dtype(), [&](auto list) { list.Write(tensor, count, proto); });
  } else {
    proto.set_tensor_content(std::string_view(tensor.data<char>(), tensor.num_bytes()));
  }
}

// Fills the elements from `count` on with the one before them, or with zero if there is none.
void RepeatLast(int64_t count, Tensor& tensor) {
  if (count == 0) {
    if (IsPlain(tensor.dtype())) {
      std::fill_n(tensor.mutable_bytes(), tensor.num_bytes(), std::byte{});
    }
    return;
  }
  const int64_t width = tensor.element_size();
  std::byte* const run = tensor.mutable_bytes() + (count - 1) * width;
  const int64_t length = tensor.num_elements() - (count - 1);
  for (int64_t done = 1; done < length; done *= 2) {
    CopyElements(tensor.dtype(), run + done * width, run, std::min(done, length - done));
  }
}

// Returns how many elements the message lists, and copies as many as fit.
int64_t ReadList(const TensorProto& proto, Tensor& tensor) {
  if (tensor.dtype() == DataType::kString) {
    const int64_t count = proto.string_val_size();
    std::copy_n(proto.string_val().begin(), std::min(count, tensor.num_elements()),
                tensor.mutable_data<std::string>());
    return count;
  }
  if (tensor.dtype() == DataType::kResource) {
    const int64_t count = proto.resource_handle_val_size();
    for (int64_t i = 0; i < std::min(count, tensor.num_elements()); ++i) {
      const auto& handle = proto.resource_handle_val(i);
      tensor.mutable_data<ResourceHandle>()[i] = {handle.device(), handle.container(),
                                                  handle.name()};
    }
    return count;
  }
  return WithTypedList(tensor.dtype(), [&](auto list) { return list.Read(proto, tensor); });
}

// Packed strings are all their lengths, as varints, and then all their bytes.
bool ReadPackedStrings(const std::string& content, Tensor& tensor) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(content.data()),
                                               content.size());
  std::vector<int> lengths(tensor.num_elements());
  for (int& length : lengths) {
    if (!input.ReadVarintSizeAsInt(&length)) return false;
  }
  for (size_t i = 0; i < lengths.size(); ++i) {
    if (!input.ReadString(tensor.mutable_data<std::string>() + i, lengths[i])) return false;
  }
  return input.CurrentPosition() == content.size();
}

bool ReadContent(const std::string& content, Tensor& tensor) {
  if (tensor.dtype() == DataType::kString) return ReadPackedStrings(content, tensor);
  if (!IsPlain(tensor.dtype()) || content.size() != tensor.num_bytes()) return false;
  if (tensor.dtype() == DataType::kBool) {
    std::copy(content.begin(), content.end(), tensor.mutable_data<bool>());  // Makes each 0 or 1.
  } else {
    std::memcpy(tensor.mutable_bytes(), content.data(), content.size());
  }
  return true;
}

}  // namespace

absl::Status ToProto(const PartialShape& shape, tensorflow::TensorShapeProto& proto) {
  proto.set_unknown_rank(!shape.has_rank());
  for (const int64_t size : shape.dims()) proto.add_dim()->set_size(size);
  return absl::OkStatus();
}

absl::StatusOr<PartialShape> FromProto(const tensorflow::TensorShapeProto& proto) {
  if (proto.unknown_rank()) return PartialShape::Unknown();
  if (proto.dim_size() > kMaxRank) {
    return errors::InvalidArgument("A shape has ", proto.dim_size(), " dimensions; the limit is ",
                                   kMaxRank);
  }
  Dims dims;
  for (const auto& dim : proto.dim()) {
    if (dim.size() < kUnknownDim) return errors::InvalidArgument("A shape has size ", dim.size());
    dims.push_back(dim.size());
  }
  return PartialShape(dims);
}

absl::Status ToProto(const Tensor& tensor, TensorProto& proto) {
  proto.set_dtype(static_cast<tensorflow::DataType>(tensor.dtype()));
  TF_RETURN_IF_ERROR(ToProto(tensor.shape(), *proto.mutable_tensor_shape()));
  if (tensor.num_bytes() > std::numeric_limits<int32_t>::max()) {
    return errors::InvalidArgument("A tensor of ", tensor.num_bytes(),
                                   " bytes cannot be stored: a message cannot be larger than 2GB");
  }
  if (IsPlain(tensor.dtype())) {
    WriteNumbers(tensor, proto);
  } else if (tensor.dtype() == DataType::kString) {
    for (const std::string& text : tensor.flat<std::string>()) proto.add_string_val(text);
  } else if (tensor.dtype() == DataType::kResource) {
    for (const ResourceHandle& handle : tensor.flat<ResourceHandle>()) {
      auto& stored = *proto.add_resource_handle_val();
      stored.set_device(handle.device);
      stored.set_container(handle.container);
      stored.set_name(handle.name);
    }
  } else {
    return errors::Unimplemented("A tensor of type ", tensor.dtype(), " cannot be stored");
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> FromProto(const TensorProto& proto) {
  const auto type = static_cast<DataType>(proto.dtype());
  if (!IsValid(type) || IsRef(type) || type == DataType::kVariant) {
    return errors::InvalidArgument("A stored tensor cannot have type ", type);
  }
  TF_ASSIGN_OR_RETURN(const PartialShape shape, FromProto(proto.tensor_shape()));
  if (!shape.IsFullyDefined()) {
    return errors::InvalidArgument("A stored tensor cannot have shape ", shape);
  }
  TF_ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(type, shape.ToShape()));
  if (!proto.tensor_content().empty()) {
    if (ReadContent(proto.tensor_content(), tensor)) return tensor;
    return errors::InvalidArgument("A tensor_content of ", proto.tensor_content().size(),
                                   " bytes is not a tensor of type ", type, " and shape ", shape);
  }
  // TensorFlow writes `constant(0, shape=[0])` with one value.
  const int64_t count = ReadList(proto, tensor);
  if (count > std::max<int64_t>(tensor.num_elements(), 1)) {
    return errors::InvalidArgument("A stored tensor of shape ", shape, " has ", count, " values");
  }
  if (count < tensor.num_elements()) RepeatLast(count, tensor);
  return tensor;
}

}  // namespace headrace
