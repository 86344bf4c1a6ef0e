#pragma once

#include <optional>
#include <string>

#include "tensorflow/compiler/region/listing.h"

namespace headrace {

// Appends to a listing, but nothing that is there already.
//
// Loops need known shapes that are not empty. A request that no loop can meet yields a meaningless
// result and sets `has_failed`, so a caller can build a whole formula and check once.
class ListingBuilder {
 public:
  explicit ListingBuilder(Listing& listing) : listing_(listing) {}

  // Instructions are put down to this node until the next.
  void Begin(std::shared_ptr<const NodeInfo> node) {
    node_ = std::move(node);
    has_failed_ = false;
  }
  bool has_failed() const { return has_failed_; }
  Use Fail();

  Definition& operator[](const Use& use) { return listing_.values[use.value]; }
  const Instruction* ProducerOf(const Use& use) const;

  Use Constant(const Tensor& tensor);
  Use Scalar(double value) { return Constant(Tensor::Scalar(static_cast<float>(value))); }

  // The value of all of its elements, if that is a known float.
  std::optional<float> UniformValue(const Use& use) const;

  // A LaneFunction of operands that are broadcast together.
  Use Map(std::string_view function, const std::vector<Use>& operands,
          std::optional<DataType> result = std::nullopt);

  // The elements of `source` that `access` picks.
  Use View(const Use& source, const Dims& shape, const Access& access);
  Use BroadcastTo(const Use& source, const Dims& shape);

  // Sums over the axes on which `kept`, a shape of the same rank, has size 1.
  Use Sum(const Use& x, const Dims& kept);

  // `source` itself if it is only a copy, for readers that yield nothing that aliases it.
  Use Original(const Use& source) const;

  // `key` tells the instruction from others with the same operands. With none, it is always added.
  std::vector<Use> Add(Instruction instruction, const std::vector<Definition>& results,
                       std::optional<std::string> key);

 private:
  Use AddLoop(Elementwise loop, std::vector<Use> operands, DataType dtype, const Dims& shape);

  Listing& listing_;
  std::shared_ptr<const NodeInfo> node_;
  bool has_failed_ = false;
  absl::flat_hash_map<std::string, ValueId> constants_;
  absl::flat_hash_map<std::string, int> instructions_;
};

// Appends the bytes of plain values to a key.
template <typename... T>
void AppendToKey(std::string& key, const T&... values) {
  (key.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);  // NOLINT
}

}  // namespace headrace
