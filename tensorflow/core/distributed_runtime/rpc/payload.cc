#include "tensorflow/core/distributed_runtime/rpc/payload.h"

#include <climits>
#include <cstring>

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/wire_format_lite.h"
#include "grpc/byte_buffer.h"
#include "tensorflow/core/framework/tensor.pb.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace::rpc {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;
using tensorflow::TensorProto;

// The fields of a NamedTensorProto.
constexpr int kNameField = 1;
constexpr int kTensorField = 2;

// A smaller tensor is cheaper to copy than to keep alive.
constexpr int64_t kMinBytesToShare = 4096;

uint32_t TagOf(int field) {
  return WireFormatLite::MakeTag(field, WireFormatLite::WIRETYPE_LENGTH_DELIMITED);
}

// What comes before the `length` bytes of a field.
std::string FieldStart(int field, uint64_t length) {
  uint8_t bytes[16];
  uint8_t* end = CodedOutputStream::WriteVarint32ToArray(TagOf(field), bytes);
  return std::string(bytes, CodedOutputStream::WriteVarint64ToArray(length, end));
}

grpc_slice SliceOf(const Tensor& tensor, int64_t offset, int64_t length) {
  return grpc_slice_new_with_user_data(
      const_cast<std::byte*>(tensor.bytes()) + offset, length,
      [](void* kept) { delete static_cast<Tensor*>(kept); }, new Tensor(tensor));
}

// Returns all of one field but the elements, if those are to follow as they lie.
absl::StatusOr<std::string> TensorStart(const NamedTensor& named, TensorField field, bool is_raw) {
  TensorProto proto;
  const Tensor& tensor = named.tensor;
  const int64_t raw_bytes = is_raw ? tensor.num_bytes() : 0;
  if (is_raw) {
    proto.set_dtype(static_cast<tensorflow::DataType>(tensor.dtype()));
    TF_RETURN_IF_ERROR(ToProto(tensor.shape(), *proto.mutable_tensor_shape()));
  } else {
    TF_RETURN_IF_ERROR(ToProto(tensor, proto));
    if (proto.ByteSizeLong() > INT_MAX) {
      return errors::InvalidArgument("A ", tensor.dtype(), " tensor of shape ", tensor.shape(),
                                     " cannot be sent: it is larger than 2GB");
    }
  }
  std::string text = proto.SerializeAsString();
  if (is_raw) text += FieldStart(TensorProto::kTensorContentFieldNumber, raw_bytes);
  if (field.is_named) {
    text.insert(0, FieldStart(kNameField, named.name.size()) + named.name +
                       FieldStart(kTensorField, text.size() + raw_bytes));
  }
  return text.insert(0, FieldStart(field.number, text.size() + raw_bytes));
}

class SliceStream final : public google::protobuf::io::ZeroCopyInputStream {
 public:
  explicit SliceStream(const grpc_slice_buffer& slices) : slices_(slices) {}

  bool Next(const void** data, int* size) override {
    for (; index_ < slices_.count; ++index_, offset_ = 0) {
      const grpc_slice& slice = slices_.slices[index_];
      if (offset_ == GRPC_SLICE_LENGTH(slice)) continue;
      *data = GRPC_SLICE_START_PTR(slice) + offset_;
      *size = static_cast<int>(GRPC_SLICE_LENGTH(slice) - offset_);
      BackUp(-*size);
      return true;
    }
    return false;
  }
  void BackUp(int count) override {
    offset_ -= count;
    position_ -= count;
  }
  bool Skip(int count) override {
    const void* data = nullptr;
    for (int size = 0; count > 0; count -= size) {
      if (!Next(&data, &size)) return false;
    }
    BackUp(-count);
    return true;
  }
  int64_t ByteCount() const override { return position_; }

 private:
  const grpc_slice_buffer& slices_;
  size_t index_ = 0;
  size_t offset_ = 0;
  int64_t position_ = 0;
};

absl::Status Malformed() { return errors::InvalidArgument("The message is malformed"); }

// Reads a message of `length` bytes. Each occurrence of `field` is left to `read`, which is told
// its length; the other fields are appended to `rest`.
absl::Status Sift(CodedInputStream& input, int length, int field, std::string& rest,
                  absl::FunctionRef<absl::Status(int)> read) {
  const CodedInputStream::Limit outer = input.PushLimit(length);
  while (input.BytesUntilLimit() > 0) {
    const uint32_t tag = input.ReadTag();
    if (tag == TagOf(field)) {
      int size = 0;
      if (!input.ReadVarintSizeAsInt(&size) || size > input.BytesUntilLimit()) return Malformed();
      TF_RETURN_IF_ERROR(read(size));
      continue;
    }
    google::protobuf::io::StringOutputStream stream(&rest);
    CodedOutputStream output(&stream);
    if (!WireFormatLite::SkipField(&input, tag, &output)) return Malformed();
  }
  input.PopLimit(outer);
  return absl::OkStatus();
}

// Makes room for the elements that `form` describes, if they are `size` bytes that need no
// checking.
absl::Status MakeRoom(const TensorProto& form, int size, Allocator& allocator, Tensor& room) {
  room.Clear();
  const auto type = static_cast<DataType>(form.dtype());
  TF_ASSIGN_OR_RETURN(const PartialShape shape, FromProto(form.tensor_shape()));
  if (!IsValid(type) || IsRef(type) || !IsPlain(type) || type == DataType::kBool ||
      !form.has_tensor_shape() || !shape.IsFullyDefined() || size % SizeOf(type) != 0) {
    return absl::OkStatus();
  }
  TF_ASSIGN_OR_RETURN(const int64_t count, shape.ToShape().CheckedNumElements());
  if (count != size / SizeOf(type)) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(room, Tensor::Allocate(type, shape.ToShape(), allocator));
  return absl::OkStatus();
}

absl::StatusOr<Tensor> ReadTensor(CodedInputStream& input, int length, Allocator& allocator) {
  TensorProto proto;
  std::string rest;
  Tensor tensor;
  const auto read_content = [&](int size) -> absl::Status {
    if (!proto.MergeFromString(std::exchange(rest, ""))) return Malformed();
    TF_RETURN_IF_ERROR(MakeRoom(proto, size, allocator, tensor));
    const bool is_read = tensor.has_value()
                             ? input.ReadRaw(tensor.mutable_bytes(), size)
                             : input.ReadString(proto.mutable_tensor_content(), size);
    return is_read ? absl::OkStatus() : Malformed();
  };
  TF_RETURN_IF_ERROR(
      Sift(input, length, TensorProto::kTensorContentFieldNumber, rest, read_content));
  if (!proto.MergeFromString(rest)) return Malformed();
  return tensor.has_value() ? tensor : FromProto(proto);
}

absl::StatusOr<NamedTensor> ReadNamedTensor(CodedInputStream& input, int length,
                                            Allocator& allocator) {
  NamedTensor named;
  std::string rest;
  TF_RETURN_IF_ERROR(Sift(input, length, kTensorField, rest, [&](int size) -> absl::Status {
    TF_ASSIGN_OR_RETURN(named.tensor, ReadTensor(input, size, allocator));
    return absl::OkStatus();
  }));
  CodedInputStream name(reinterpret_cast<const uint8_t*>(rest.data()), rest.size());
  const bool is_whole = named.tensor.has_value() && name.ReadTag() == TagOf(kNameField) &&
                        WireFormatLite::ReadBytes(&name, &named.name);
  if (!is_whole) return errors::InvalidArgument("A named tensor lacks its name or its value");
  return named;
}

}  // namespace

Payload::Payload(grpc_byte_buffer* buffer)
    : buffer_(buffer != nullptr ? buffer : grpc_raw_byte_buffer_create(nullptr, 0),
              grpc_byte_buffer_destroy) {}

absl::StatusOr<Payload> Payload::Encode(const Message& message, TensorField field,
                                        absl::Span<const NamedTensor> tensors) {
  const auto too_large = [&](int64_t size) {
    return errors::InvalidArgument("A ", message.GetTypeName(), " of ", size,
                                   " bytes cannot be sent: a message cannot be larger than 2GB");
  };
  if (const size_t size = message.ByteSizeLong(); size > INT_MAX) return too_large(size);
  Payload payload;
  grpc_slice_buffer* slices = &payload.buffer_->data.raw.slice_buffer;
  std::string text = message.SerializeAsString();
  const auto flush = [&] {
    grpc_slice_buffer_add(slices, grpc_slice_from_copied_buffer(text.data(), text.size()));
    text.clear();
  };
  for (const NamedTensor& named : tensors) {
    const Tensor& tensor = named.tensor;
    const bool is_raw = IsPlain(tensor.dtype()) && tensor.num_bytes() > 0;
    TF_ASSIGN_OR_RETURN(const std::string start, TensorStart(named, field, is_raw));
    text += start;
    if (is_raw && tensor.num_bytes() < kMinBytesToShare) {
      text.append(tensor.data<char>(), tensor.num_bytes());
    } else if (is_raw) {
      flush();
      grpc_slice_buffer_add(slices, SliceOf(tensor, 0, tensor.num_bytes()));
    }
  }
  if (!text.empty()) flush();
  if (payload.size() > INT_MAX) return too_large(payload.size());
  return payload;
}

Payload Payload::OfBytes(const Tensor& tensor, int64_t offset, int64_t length) {
  Payload payload;
  grpc_slice_buffer_add(&payload.buffer_->data.raw.slice_buffer, SliceOf(tensor, offset, length));
  return payload;
}

absl::StatusOr<std::vector<NamedTensor>> Payload::Decode(Message& message, TensorField field,
                                                         Allocator& allocator) const {
  SliceStream stream(buffer_->data.raw.slice_buffer);
  std::vector<NamedTensor> tensors;
  const auto blame = [&](const absl::Status& status) {
    return errors::Append(status, ", in a ", message.GetTypeName());
  };
  if (field.number == 0) {
    if (!message.ParseFromZeroCopyStream(&stream)) return blame(Malformed());
    return tensors;
  }
  CodedInputStream input(&stream);
  std::string rest;
  const auto read = [&](int length) -> absl::Status {
    if (field.is_named) {
      TF_ASSIGN_OR_RETURN(tensors.emplace_back(), ReadNamedTensor(input, length, allocator));
    } else {
      TF_ASSIGN_OR_RETURN(tensors.emplace_back().tensor, ReadTensor(input, length, allocator));
    }
    return absl::OkStatus();
  };
  if (const absl::Status status = Sift(input, size(), field.number, rest, read); !status.ok()) {
    return blame(status);
  }
  if (!message.ParseFromString(rest)) return blame(Malformed());
  return tensors;
}

int64_t Payload::size() const { return grpc_byte_buffer_length(buffer_.get()); }

void Payload::CopyTo(std::byte* to) const {
  const grpc_slice_buffer& slices = buffer_->data.raw.slice_buffer;
  for (const grpc_slice& slice : absl::MakeSpan(slices.slices, slices.count)) {
    std::memcpy(to, GRPC_SLICE_START_PTR(slice), GRPC_SLICE_LENGTH(slice));
    to += GRPC_SLICE_LENGTH(slice);
  }
}

grpc_byte_buffer* Payload::NewBuffer() const { return grpc_byte_buffer_copy(buffer_.get()); }

}  // namespace headrace::rpc
