// Finding and reading the messages of feature.proto within a record, without copying it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/framework/tensor.h"

namespace headrace {

// The values of a Feature message: checked and counted, but not yet decoded.
class FeatureValues {
 public:
  // False if the message is malformed.
  [[nodiscard]] bool Read(std::string_view feature);

  DataType type() const { return type_; }  // kInvalid if the feature holds no list.
  int64_t count() const { return count_; }

  // Decodes into a tensor of `type()`, from element `offset` on.
  void CopyTo(Tensor& tensor, int64_t offset) const;

 private:
  std::string_view lists_;  // Fields that are lists of `type_`, or unknown.
  DataType type_ = DataType::kInvalid;
  int64_t count_ = 0;
};

// Appends the steps of a FeatureList message. False if it is malformed.
[[nodiscard]] bool ReadFeatureList(std::string_view list, std::vector<FeatureValues>& steps);

// Looks up a set of keys in one of a record's maps.
class FeatureFinder {
 public:
  using Found = std::optional<std::string_view>;

  // The fields of Example and SequenceExample.
  enum class Map : uint8_t { kFeatures = 1, kFeatureLists = 2 };

  // Returns the key's slot, which equal keys share. The key must outlive the finder.
  int Add(std::string_view key) { return slots_.try_emplace(key, num_slots()).first->second; }
  int num_slots() const { return static_cast<int>(slots_.size()); }

  // Sets the slot of each key that is present to its last value, as concatenating records
  // requires. False if the record is malformed.
  [[nodiscard]] bool Find(std::string_view record, Map map, Found* slots) const;

 private:
  absl::flat_hash_map<std::string_view, int> slots_;
};

}  // namespace headrace
