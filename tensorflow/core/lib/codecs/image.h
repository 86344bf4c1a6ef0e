// What the image codecs share. Pixels are dense and row-major, with their channels last.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "tensorflow/core/lib/errors.h"

namespace headrace::codecs {

struct ImageSize {
  int64_t height = 0;
  int64_t width = 0;
  int64_t channels = 0;  // Grey, grey and alpha, RGB, or RGBA.
  int64_t frames = 1;
};

// Gives a decoder the memory for its result. It is called once, with a size that was checked.
using AllocateImage = absl::FunctionRef<absl::StatusOr<uint8_t*>(const ImageSize&)>;

enum class ImageFormat { kUnknown, kJpeg, kPng, kGif, kBmp };

// Judges by a file's first bytes.
ImageFormat DetectImageFormat(std::string_view file);

// Refuses an image that is empty, or has 2^31 or more samples. `format` is for the message.
absl::Status CheckImageSize(std::string_view format, const ImageSize& size);

// Writes one pixel with `channels` samples, and returns the place of the next.
inline uint8_t* StorePixel(int red, int green, int blue, int alpha, int64_t channels, uint8_t* to) {
  if (channels < 3) {
    *to++ = (299 * red + 587 * green + 114 * blue + 500) / 1000;
  } else {
    for (const int sample : {red, green, blue}) *to++ = sample;
  }
  if (channels % 2 == 0) *to++ = alpha;
  return to;
}

}  // namespace headrace::codecs
