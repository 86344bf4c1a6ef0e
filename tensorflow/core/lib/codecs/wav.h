// WAV files of 16-bit samples. In memory these are floats in [-1, 1], with their channels last.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tensorflow/core/lib/errors.h"

namespace headrace::codecs {

// `samples` has frames * channels elements. Those outside [-1, 1] are clipped.
absl::StatusOr<std::string> EncodeWav(const float* samples, int64_t frames, int64_t channels,
                                      int64_t sample_rate);

// A view of a file's sound.
struct Wav {
  float Sample(int64_t frame, int64_t channel) const;

  int64_t frames = 0;
  int64_t channels = 0;
  int32_t sample_rate = 0;
  std::string_view data;
};

absl::StatusOr<Wav> ParseWav(std::string_view file);

}  // namespace headrace::codecs
