// Reading and writing V1 checkpoints: tables whose values are TensorProtos.

#include <map>
#include <utility>

#include "tensorflow/core/util/checkpoint/formats.h"
#include "tensorflow/core/util/checkpoint/table.h"
#include "tensorflow/core/util/proto_convert.h"
#include "tensorflow/core/util/saved_tensor_slice.pb.h"

namespace headrace::checkpoint {
namespace {

using tensorflow::SavedTensorSlices;

class Version1Reader final : public Reader {
 public:
  explicit Version1Reader(const std::string& pattern) : Reader(pattern) {}

  absl::Status AddShard(const std::string& name) {
    TF_ASSIGN_OR_RETURN(auto file, files::OpenForReading(name));
    TF_ASSIGN_OR_RETURN(Table table, Table::Open(std::move(file)));
    SavedTensorSlices header;
    TF_RETURN_IF_ERROR(table.Find("", [&](std::string_view, std::string_view value) {
      return header.ParseFromString(value) ? absl::OkStatus() : table.Damaged("bad header");
    }));
    TF_RETURN_IF_ERROR(CheckRevision(header.meta().versions(), name));
    for (const auto& stored : header.meta().tensor()) {
      const absl::Status status = AddParts(stored);
      if (!status.ok()) return table.Damaged(absl::StrCat(stored.name(), ": ", status.message()));
    }
    shards_.push_back(std::move(table));
    return absl::OkStatus();
  }

 private:
  absl::Status AddParts(const tensorflow::SavedSliceMeta& stored) {
    TF_ASSIGN_OR_RETURN(const Entry described, EntryFromProto(stored.type(), stored.shape()));
    Entry& entry = mutable_entries().emplace(stored.name(), described).first->second;
    if (entry.dtype != described.dtype || entry.shape != described.shape) {
      return errors::DataLoss("another shard gives it a different type or shape");
    }
    for (const auto& proto : stored.slice()) {
      const Slice slice = SliceFromProto(proto);
      TF_ASSIGN_OR_RETURN(Box box, BoxOf(slice, entry.shape));
      entry.parts.push_back(
          {std::move(box), SliceKey(stored.name(), slice), static_cast<int>(shards_.size())});
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Tensor> ReadPart(DataType dtype, const Part& part) const override {
    const Table& table = shards_[part.shard];
    SavedTensorSlices stored;
    TF_RETURN_IF_ERROR(table.Find(part.key, [&](std::string_view, std::string_view value) {
      // Each element takes a byte at least.
      const bool whole =
          value.size() >= part.box.shape.num_elements() && stored.ParseFromString(value);
      return whole ? absl::OkStatus() : table.Damaged("a tensor cannot be parsed");
    }));
    tensorflow::TensorProto& proto = *stored.mutable_data()->mutable_data();
    proto.set_dtype(static_cast<tensorflow::DataType>(dtype));
    proto.clear_tensor_shape();
    TF_RETURN_IF_ERROR(ToProto(part.box.shape, *proto.mutable_tensor_shape()));
    return FromProto(proto);
  }

  std::vector<Table> shards_;
};

// This format has no `tensor_content`: every element is in the list for its type.
absl::Status ListElements(const Tensor& tensor, tensorflow::TensorProto& proto) {
  const auto list = [&](auto zero, auto* field) {
    const auto* numbers = tensor.data<decltype(zero)>();
    field->Add(numbers, numbers + tensor.num_bytes() / sizeof(zero));
    return absl::OkStatus();
  };
  switch (tensor.dtype()) {
    case DataType::kFloat:
      return list(float{}, proto.mutable_float_val());
    case DataType::kDouble:
      return list(double{}, proto.mutable_double_val());
    case DataType::kComplex64:
      return list(float{}, proto.mutable_scomplex_val());
    case DataType::kComplex128:
      return list(double{}, proto.mutable_dcomplex_val());
    case DataType::kHalf:
      return list(uint16_t{}, proto.mutable_half_val());
    case DataType::kBool:
      return list(bool{}, proto.mutable_bool_val());
    case DataType::kInt8:
    case DataType::kQint8:
      return list(int8_t{}, proto.mutable_int_val());
    case DataType::kUint8:
    case DataType::kQuint8:
      return list(uint8_t{}, proto.mutable_int_val());
    case DataType::kInt16:
      return list(int16_t{}, proto.mutable_int_val());
    case DataType::kUint16:
      return list(uint16_t{}, proto.mutable_int_val());
    case DataType::kInt32:
    case DataType::kQint32:
      return list(int32_t{}, proto.mutable_int_val());
    case DataType::kInt64:
      return list(int64_t{}, proto.mutable_int64_val());
    case DataType::kString:
      for (const std::string& element : tensor.flat<std::string>()) proto.add_string_val(element);
      return absl::OkStatus();
    default:
      return errors::Unimplemented("A V1 checkpoint cannot hold the type ", tensor.dtype());
  }
}

Slice SliceOf(const Item& item) { return item.spec ? item.spec->slice : Slice(item.value.rank()); }

}  // namespace

absl::StatusOr<std::unique_ptr<Reader>> OpenV1(const std::string& pattern,
                                               const std::vector<std::string>& shards) {
  auto reader = std::make_unique<Version1Reader>(pattern);
  for (const std::string& shard : shards) TF_RETURN_IF_ERROR(reader->AddShard(shard));
  return reader;
}

absl::Status WriteV1(const std::string& path, const std::vector<Item>& items) {
  TF_RETURN_IF_ERROR(CheckItems(items));
  SavedTensorSlices header;
  header.mutable_meta()->mutable_versions()->set_producer(kFormatRevision);
  std::map<std::string_view, tensorflow::SavedSliceMeta*> by_name;
  std::map<std::string, const Item*> by_key;
  for (const Item& item : items) {
    tensorflow::SavedSliceMeta*& meta = by_name[item.name];
    if (meta == nullptr) {
      meta = header.mutable_meta()->add_tensor();
      meta->set_name(item.name);
      meta->set_type(static_cast<tensorflow::DataType>(item.value.dtype()));
      const Shape& whole = item.spec ? item.spec->whole : item.value.shape();
      TF_RETURN_IF_ERROR(ToProto(whole, *meta->mutable_shape()));
    }
    SliceToProto(SliceOf(item), *meta->add_slice());
    by_key[SliceKey(item.name, SliceOf(item))] = &item;
  }
  TF_ASSIGN_OR_RETURN(const auto file, files::OpenForAtomicWriting(path));
  TableWriter table(*file);
  TF_RETURN_IF_ERROR(table.Add("", header.SerializeAsString()));
  for (const auto& [key, item] : by_key) {
    constexpr int64_t kMaxMessageSize = std::numeric_limits<int32_t>::max();
    const auto too_large = errors::InvalidArgument(item->name, " is too large for a V1 checkpoint");
    if (item->value.num_elements() > kMaxMessageSize / 2) return too_large;
    SavedTensorSlices stored;
    stored.mutable_data()->set_name(item->name);
    SliceToProto(SliceOf(*item), *stored.mutable_data()->mutable_slice());
    TF_RETURN_IF_ERROR(ListElements(item->value, *stored.mutable_data()->mutable_data()));
    if (stored.ByteSizeLong() > kMaxMessageSize) return too_large;
    TF_RETURN_IF_ERROR(table.Add(key, stored.SerializeAsString()));
  }
  TF_RETURN_IF_ERROR(table.Finish());
  return file->Close();
}

}  // namespace headrace::checkpoint
