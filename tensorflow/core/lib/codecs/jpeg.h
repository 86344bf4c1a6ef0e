// JPEG files with 8 bits a sample.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tensorflow/core/lib/codecs/image.h"

namespace headrace::codecs {

struct JpegEncoding {
  int quality = 95;  // From 0 to 100.
  bool progressive = false;
  bool optimize_size = false;
  bool chroma_downsampling = true;
  bool density_per_cm = false;  // Or else per inch.
  int x_density = 300;
  int y_density = 300;
  std::string xmp_metadata;
};

// The image is grey or RGB.
absl::StatusOr<std::string> EncodeJpeg(const uint8_t* pixels, const ImageSize& size,
                                       const JpegEncoding& options);

struct JpegDecoding {
  struct Window {
    int64_t top;
    int64_t left;
    int64_t height;
    int64_t width;
  };

  int channels = 0;  // 1, 3, or 0 for grey if the file is and RGB if not.
  int ratio = 1;     // Shrinks by 1, 2, 4 or 8.
  bool fancy_upscaling = true;
  bool accurate_dct = false;
  bool recover_truncated = false;  // The missing part is then grey.
  float acceptable_fraction = 1;   // Below 1, the share of rows that recovery needs.
  std::optional<Window> crop;      // Of the shrunken image.
};

absl::Status DecodeJpeg(std::string_view file, const JpegDecoding& options, AllocateImage allocate);

// Reads only the header. The channels are the file's own: four for CMYK.
absl::StatusOr<ImageSize> ReadJpegSize(std::string_view file);

}  // namespace headrace::codecs
