// PNG files. A sample has 8 bits, or 16 in the machine's byte order.
#pragma once

#include <string>
#include <string_view>

#include "tensorflow/core/lib/codecs/image.h"

namespace headrace::codecs {

// `compression` is zlib's level from 0 to 9, or -1 for its default.
absl::StatusOr<std::string> EncodePng(const void* pixels, const ImageSize& size, int bits = 8,
                                      int compression = -1);

// Converts to `channels`, from 1 to 4; or with 0 keeps the file's, a palette counting as RGB(A).
absl::Status DecodePng(std::string_view file, int channels, int bits, AllocateImage allocate);

}  // namespace headrace::codecs
