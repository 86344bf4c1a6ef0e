// Turning one feature of a batch of records into a kernel's outputs.
#pragma once

#include <string_view>

#include "tensorflow/core/framework/kernel_context.h"
#include "tensorflow/core/kernels/parsing/features.h"

namespace headrace {

// A feature that a node asks for.
struct ColumnSpec {
  enum class Form : uint8_t { kSparse, kFixed, kPadded };

  std::string_view key;
  DataType type = DataType::kInvalid;
  Form form = Form::kSparse;
  Shape shape;               // If dense: of the feature, or of a step of a padded one or a list.
  int slot = 0;              // In the FeatureFinder.
  int output = 0;            // If sparse, that of the indices.
  int output_stride = 0;     // If sparse: how much later its values come, and then its shape.
  int default_input = 0;     // For a dense feature.
  int length_output = 0;     // For a dense list in a batch.
  bool is_required = false;  // For a list.
};

// The records of one run of a kernel, and what was found in them.
struct FoundRecords {
  const FeatureFinder::Found& Get(int64_t record, const ColumnSpec& spec) const {
    return found[record * num_slots + spec.slot];
  }

  // "Name: NAME, ", to start a message with.
  std::string Label(int64_t record) const;

  int64_t count = 0;
  bool is_batch = false;
  absl::Span<const std::string> names;
  const FeatureFinder::Found* found = nullptr;
  int64_t num_slots = 0;
};

absl::Status WriteFeature(KernelContext& ctx, const FoundRecords& records, const ColumnSpec& spec);
absl::Status WriteFeatureList(KernelContext& ctx, const FoundRecords& records,
                              const ColumnSpec& spec);

}  // namespace headrace
