#pragma once

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/framework/tensor.h"

namespace headrace {

// The type and shape of one key, or of one value.
struct ItemType {
  DataType dtype;
  Shape shape;

  // The shape of an array of items.
  Shape Array(const Shape& outer) const { return Concatenate(outer, shape).ToShape(); }

  // Copies an item between two such arrays.
  void Copy(Tensor& to, int64_t to_index, const Tensor& from, int64_t from_index) const {
    const int64_t count = shape.num_elements();
    const int64_t bytes = count * SizeOf(dtype);
    CopyElements(dtype, to.mutable_bytes() + to_index * bytes, from.bytes() + from_index * bytes,
                 count);
  }

  bool operator==(const ItemType& other) const {
    return dtype == other.dtype && shape == other.shape;
  }
};

// A hash map for every type of key and value: both lie in rows, which an index finds by the key's
// bytes. Arguments are arrays of items, whose types the caller has checked. Not thread-safe.
class TableEntries {
 public:
  TableEntries(ItemType key, ItemType value) : key_(std::move(key)), value_(std::move(value)) {}

  int64_t size() const { return static_cast<int64_t>(rows_.size()); }

  // The first `size()` items of these are the entries.
  const Tensor& keys() const { return keys_; }
  const Tensor& values() const { return values_; }

  std::optional<int64_t> RowOf(const Tensor& keys, int64_t i) const;
  absl::Status Set(const Tensor& keys, const Tensor& values, int64_t i);
  void Remove(const Tensor& keys, int64_t i);

 private:
  absl::Status Grow();

  ItemType key_;
  ItemType value_;
  absl::flat_hash_map<std::string, int64_t> rows_;
  Tensor keys_;
  Tensor values_;
};

// Bytes that are equal only for equal items. They may be kept in `scratch`.
std::string_view ItemBytes(const ItemType& type, const Tensor& items, int64_t i,
                           std::string& scratch);

bool SameItem(const ItemType& type, const Tensor& a, int64_t i, const Tensor& b, int64_t j);

}  // namespace headrace
