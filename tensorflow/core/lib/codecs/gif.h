#pragma once

#include <string_view>

#include "tensorflow/core/lib/codecs/image.h"

namespace headrace::codecs {

// Decodes every frame as RGB, as a viewer would show it on black. A transparent pixel of the first
// frame has the colour that the palette gives it.
absl::Status DecodeGif(std::string_view file, AllocateImage allocate);

}  // namespace headrace::codecs
