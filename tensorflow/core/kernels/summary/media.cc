// Summaries of images and of sound.

#include <algorithm>
#include <cmath>
#include <vector>

#include "tensorflow/core/kernels/summary/output.h"
#include "tensorflow/core/lib/codecs/png.h"
#include "tensorflow/core/lib/codecs/wav.h"

namespace headrace {
namespace {

// The tag of one item of a batch.
std::string ItemTag(std::string_view tag, std::string_view kind, int64_t item, int64_t max_items) {
  return max_items == 1 ? absl::StrCat(tag, "/", kind) : absl::StrCat(tag, "/", kind, "/", item);
}

// Maps zero to 0, or to 128 if some value is negative, and the largest magnitude as far as fits.
template <typename T>
void ScaleToBytes(absl::Span<const T> image, absl::Span<const uint8_t> bad_color, uint8_t* bytes) {
  const size_t channels = bad_color.size();
  const auto is_finite = [&](size_t pixel) {
    return std::all_of(&image[pixel], &image[pixel] + channels,
                       [](T value) { return std::isfinite(static_cast<float>(value)); });
  };
  float min = 0;
  float max = 0;
  for (size_t pixel = 0; pixel < image.size(); pixel += channels) {
    if (!is_finite(pixel)) continue;
    for (const T value : image.subspan(pixel, channels)) {
      min = std::min(min, static_cast<float>(value));
      max = std::max(max, static_cast<float>(value));
    }
  }
  constexpr float kBlank = 1e-6;  // Anything fainter is rounding noise.
  const float magnitude = std::max(-min, max);
  const float scale = magnitude < kBlank ? 0 : (min < 0 ? 127.0F : 255.0F) / magnitude;
  const float offset = min < 0 ? 128 : 0;
  for (size_t pixel = 0; pixel < image.size(); pixel += channels) {
    const bool finite = is_finite(pixel);
    for (size_t c = 0; c < channels; ++c) {
      const float level = static_cast<float>(image[pixel + c]) * scale + offset;
      bytes[pixel + c] = finite ? static_cast<uint8_t>(level) : bad_color[c];
    }
  }
}

absl::StatusOr<Tensor> ImageAsBytes(const KernelContext& ctx, const Tensor& image) {
  if (image.dtype() == DataType::kUint8) return image;
  const auto& bad_color = ctx.attr<Tensor>("bad_color");
  const int64_t channels = image.dim(2);
  if (bad_color.dtype() != DataType::kUint8 || bad_color.num_elements() < channels) {
    return errors::InvalidArgument("bad_color must have at least ", channels,
                                   " uint8 values, but is ", bad_color.dtype(), bad_color.shape());
  }
  TF_ASSIGN_OR_RETURN(Tensor bytes, ctx.AllocateTemp(DataType::kUint8, image.shape()));
  TF_RETURN_IF_ERROR(Dispatch(kFloatTypes, image.dtype(), [&](auto zero) {
    ScaleToBytes(image.flat<decltype(zero)>(), bad_color.flat<uint8_t>().first(channels),
                 bytes.mutable_data<uint8_t>());
    return absl::OkStatus();
  }));
  return bytes;
}

absl::Status ImageSummary(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const std::string tag, SummaryTag(ctx));
  const Tensor& images = ctx.input(1);
  if (images.rank() != 4 || (images.dim(3) != 1 && images.dim(3) != 3 && images.dim(3) != 4)) {
    return errors::InvalidArgument("Tensor must be 4-D with last dim 1, 3, or 4, not ",
                                   images.shape());
  }
  if (images.dim(1) == 0 || images.dim(2) == 0) {
    return errors::InvalidArgument("input tensor must have non-zero dims. Found: ", images.shape());
  }
  const codecs::ImageSize size = {images.dim(1), images.dim(2), images.dim(3)};
  const int64_t max_images = ctx.attr<int64_t>("max_images");
  tensorflow::Summary summary;
  for (int64_t i = 0; i < std::min(max_images, images.dim(0)); ++i) {
    const Shape shape = images.shape().DropFront(1);
    TF_ASSIGN_OR_RETURN(const Tensor bytes,
                        ImageAsBytes(ctx, images.View(i * shape.num_elements(), shape)));
    tensorflow::Summary::Value& value = *summary.add_value();
    value.set_tag(ItemTag(tag, "image", i, max_images));
    tensorflow::Summary::Image& image = *value.mutable_image();
    TF_ASSIGN_OR_RETURN(*image.mutable_encoded_image_string(),
                        codecs::EncodePng(bytes.bytes(), size));
    image.set_height(static_cast<int32_t>(size.height));
    image.set_width(static_cast<int32_t>(size.width));
    image.set_colorspace(static_cast<int32_t>(size.channels));
  }
  return SetSummaryOutput(ctx, summary);
}
REGISTER_KERNEL("ImageSummary", kCpu, ImageSummary);

absl::Status SummarizeClips(KernelContext& ctx, float sample_rate) {
  TF_ASSIGN_OR_RETURN(const std::string tag, SummaryTag(ctx));
  const Tensor& clips = ctx.input(1);
  if (clips.rank() != 2 && clips.rank() != 3) {
    return errors::InvalidArgument("Tensor must be 3-D or 2-D, got: ", clips.shape());
  }
  if (std::isnan(sample_rate) || sample_rate <= 0 || sample_rate >= 0x1p31F) {
    return errors::InvalidArgument("sample_rate must be > 0 and below 2^31, not ", sample_rate);
  }
  const int64_t whole_rate = std::max<int64_t>(1, std::lrint(sample_rate));
  const int64_t frames = clips.dim(1);
  const int64_t channels = clips.rank() == 3 ? clips.dim(2) : 1;
  const int64_t max_outputs = ctx.attr<int64_t>("max_outputs");
  tensorflow::Summary summary;
  for (int64_t i = 0; i < std::min(max_outputs, clips.dim(0)); ++i) {
    tensorflow::Summary::Value& value = *summary.add_value();
    value.set_tag(ItemTag(tag, "audio", i, max_outputs));
    tensorflow::Summary::Audio& audio = *value.mutable_audio();
    const float* samples = clips.data<float>() + i * frames * channels;
    TF_ASSIGN_OR_RETURN(*audio.mutable_encoded_audio_string(),
                        codecs::EncodeWav(samples, frames, channels, whole_rate));
    audio.set_sample_rate(sample_rate);
    audio.set_num_channels(channels);
    audio.set_length_frames(frames);
    audio.set_content_type("audio/wav");
  }
  return SetSummaryOutput(ctx, summary);
}

absl::Status AudioSummary(KernelContext& ctx) {
  return SummarizeClips(ctx, ctx.attr<float>("sample_rate"));
}
REGISTER_KERNEL("AudioSummary", kCpu, AudioSummary);

absl::Status AudioSummaryV2(KernelContext& ctx) {
  const Tensor& sample_rate = ctx.input(2);
  if (sample_rate.num_elements() != 1) {
    return errors::InvalidArgument("sample_rate must be scalar, but has shape ",
                                   sample_rate.shape());
  }
  return SummarizeClips(ctx, sample_rate.scalar<float>());
}
REGISTER_KERNEL("AudioSummaryV2", kCpu, AudioSummaryV2);

}  // namespace
}  // namespace headrace
