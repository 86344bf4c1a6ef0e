#include "tensorflow/core/lib/codecs/image.h"

#include "absl/strings/match.h"

namespace headrace::codecs {

ImageFormat DetectImageFormat(std::string_view file) {
  if (absl::StartsWith(file, "\xFF\xD8\xFF")) return ImageFormat::kJpeg;
  if (absl::StartsWith(file, "\x89PNG\r\n\x1A\n")) return ImageFormat::kPng;
  if (absl::StartsWith(file, "GIF8")) return ImageFormat::kGif;
  if (absl::StartsWith(file, "BM")) return ImageFormat::kBmp;
  return ImageFormat::kUnknown;
}

absl::Status CheckImageSize(std::string_view format, const ImageSize& size) {
  constexpr double kMaxSamples = 0x1p31;
  double samples = 1;
  for (const int64_t factor : {size.frames, size.height, size.width, size.channels}) {
    samples *= factor > 0 ? static_cast<double>(factor) : 0;
  }
  if (samples > 0 && samples < kMaxSamples) return absl::OkStatus();
  return errors::InvalidArgument(format, " image is ", samples > 0 ? "too large" : "empty", ": ",
                                 size.frames, " frame(s) of height ", size.height, ", width ",
                                 size.width, " and ", size.channels,
                                 " channel(s). It must have at least 1 and under 2^31 samples");
}

}  // namespace headrace::codecs
