#include "tensorflow/core/kernels/parsing/features.h"

#include <cstring>

#include "tensorflow/core/kernels/parsing/wire.h"

namespace headrace {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Floats are copied from the wire as is");

// The type of list that a field of Feature is; kInvalid for an unknown field.
DataType ListType(const wire::Field& field) {
  if (field.IsMessage(1)) return DataType::kString;
  if (field.IsMessage(2)) return DataType::kFloat;
  return field.IsMessage(3) ? DataType::kInt64 : DataType::kInvalid;
}

// Whether a field of a list holds values. A lone number is encoded like a packed run of one.
bool HoldsValues(const wire::Field& field, DataType type) {
  return field.number == 1 && (field.type == wire::Type::kBytes ||
                               (field.type == wire::Type::kFixed32 && type == DataType::kFloat) ||
                               (field.type == wire::Type::kVarint && type == DataType::kInt64));
}

// Adds the number of values in a run to `count`. False if the last is cut short, or any too long.
bool CountValues(std::string_view run, DataType type, int64_t& count) {
  if (type == DataType::kString) {
    ++count;
    return true;
  }
  if (type == DataType::kFloat) {
    count += static_cast<int64_t>(run.size() / sizeof(float));
    return run.size() % sizeof(float) == 0;
  }
  int unfinished = 0;
  for (const char byte : run) {
    const bool is_last = static_cast<uint8_t>(byte) < 0x80;
    count += is_last;
    unfinished = is_last ? 0 : unfinished + 1;
    if (unfinished == wire::kMaxVarintBytes) return false;
  }
  return unfinished == 0;
}

// Returns the offset after the run's values.
int64_t DecodeValues(std::string_view run, Tensor& tensor, int64_t offset) {
  if (tensor.dtype() == DataType::kString) {
    tensor.mutable_data<std::string>()[offset] = run;
    return offset + 1;
  }
  if (tensor.dtype() == DataType::kFloat) {
    std::memcpy(tensor.mutable_data<float>() + offset, run.data(), run.size());
    return offset + static_cast<int64_t>(run.size() / sizeof(float));
  }
  int64_t* const values = tensor.mutable_data<int64_t>();
  for (uint64_t value = 0; io::ConsumeVarint(run, value);) {
    values[offset++] = static_cast<int64_t>(value);
  }
  return offset;
}

}  // namespace

bool FeatureValues::Read(std::string_view feature) {
  *this = FeatureValues();
  for (wire::Field list; !feature.empty();) {
    const std::string_view from_here = feature;
    if (!wire::TakeField(feature, list)) return false;
    const DataType type = ListType(list);
    if (type == DataType::kInvalid) continue;
    if (type != type_) {  // As in any oneof, a new kind replaces the old, and the same extends it.
      lists_ = from_here;
      type_ = type;
      count_ = 0;
    }
    const bool ok = wire::ForEachField(list.bytes, [&](const wire::Field& run) {
      return !HoldsValues(run, type) || CountValues(run.bytes, type, count_);
    });
    if (!ok) return false;
  }
  return true;
}

void FeatureValues::CopyTo(Tensor& tensor, int64_t offset) const {
  if (count_ == 0) return;
  wire::ForEachField(lists_, [&](const wire::Field& list) {
    return ListType(list) != type_ || wire::ForEachField(list.bytes, [&](const wire::Field& run) {
             if (HoldsValues(run, type_)) offset = DecodeValues(run.bytes, tensor, offset);
             return true;
           });
  });
}

bool ReadFeatureList(std::string_view list, std::vector<FeatureValues>& steps) {
  return wire::ForEachField(list, [&](const wire::Field& step) {
    return !step.IsMessage(1) || steps.emplace_back().Read(step.bytes);
  });
}

bool FeatureFinder::Find(std::string_view record, Map map, Found* slots) const {
  const auto read_entry = [&](const wire::Field& entry) {
    if (!entry.IsMessage(1)) return true;
    std::string_view key;
    std::string_view value;
    const bool ok = wire::ForEachField(entry.bytes, [&](const wire::Field& part) {
      if (part.IsMessage(1)) key = part.bytes;
      if (part.IsMessage(2)) value = part.bytes;
      return true;
    });
    if (const auto slot = slots_.find(key); slot != slots_.end()) slots[slot->second] = value;
    return ok;
  };
  return wire::ForEachField(record, [&](const wire::Field& field) {
    return !field.IsMessage(static_cast<uint64_t>(map)) ||
           wire::ForEachField(field.bytes, read_entry);
  });
}

}  // namespace headrace
