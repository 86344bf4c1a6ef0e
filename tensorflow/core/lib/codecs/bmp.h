#pragma once

#include <string_view>

#include "tensorflow/core/lib/codecs/image.h"

namespace headrace::codecs {

// Decodes an uncompressed file with 1, 4, 8, 24 or 32 bits a pixel. Converts to `channels`, from 1
// to 4; or with 0 keeps the file's, a palette counting as grey if it has no other colour.
absl::Status DecodeBmp(std::string_view file, int channels, AllocateImage allocate);

}  // namespace headrace::codecs
