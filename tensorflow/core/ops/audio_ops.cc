// Ops on sound: WAV files, spectrograms and cepstra.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status DecodeWavShape(ShapeContext& c) {
  Dims audio;
  for (const char* name : {"desired_samples", "desired_channels"}) {
    audio.push_back(c.attr<int64_t>(name));
    if (audio.back() < kUnknownDim) {
      return errors::InvalidArgument(name, " must be non-negative or -1, got ", audio.back());
    }
  }
  c.SetOutput("audio", PartialShape(audio));
  c.SetOutput("sample_rate", PartialShape::Scalar());
  return c.CheckRank("contents", 0);
}
REGISTER_OP("DecodeWav")
    .Input("contents: string")
    .Output("audio: float")
    .Output("sample_rate: int32")
    .Attr("desired_channels: int = -1")
    .Attr("desired_samples: int = -1")
    .SetShapeFn(DecodeWavShape)
    .Doc(R"(Decodes a 16-bit WAV file as [samples, channels], from -1 to 1.
desired_channels: Drops channels, or repeats the last, to have this many.
desired_samples: Cuts the sound, or pads it with silence, to this length.)");

absl::Status EncodeWavShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("audio", 2));
  TF_RETURN_IF_ERROR(c.CheckRank("sample_rate", 0));
  return ScalarShape(c);
}
REGISTER_OP("EncodeWav")
    .Input("audio: float")
    .Input("sample_rate: int32")
    .Output("contents: string")
    .SetShapeFn(EncodeWavShape)
    .Doc("Encodes [samples, channels], clipped to the range from -1 to 1, as a 16-bit WAV file.");

absl::Status AudioSpectrogramShape(ShapeContext& c) {
  constexpr int64_t kMaxWindow = 1 << 24;
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRank("input", 2));
  const auto window = c.attr<int64_t>("window_size");
  const auto stride = c.attr<int64_t>("stride");
  if (window < 2 || window > kMaxWindow || stride < 1) {
    return errors::InvalidArgument("window_size must be from 2 to ", kMaxWindow,
                                   " and stride positive, but they are ", window, " and ", stride);
  }
  int64_t frames = input.dim(0);
  if (frames != kUnknownDim) frames = frames < window ? 0 : 1 + (frames - window) / stride;
  int64_t padded = 1;
  while (padded < window) padded *= 2;
  c.SetOutput("spectrogram", {input.dim(1), frames, padded / 2 + 1});
  return absl::OkStatus();
}
REGISTER_OP("AudioSpectrogram")
    .Input("input: float")
    .Output("spectrogram: float")
    .Attr("window_size: int")
    .Attr("stride: int")
    .Attr("magnitude_squared: bool = false")
    .SetShapeFn(AudioSpectrogramShape)
    .Doc(R"(Turns [samples, channels] into magnitudes of shape [channels, frames, frequencies].
window_size: The length of the periodic Hann window, which is padded to a power of two.)");

absl::Status MfccShape(ShapeContext& c) {
  constexpr int64_t kMaxBands = 4096;
  TF_ASSIGN_OR_RETURN(const PartialShape spectrogram, c.InputWithRank("spectrogram", 3));
  TF_RETURN_IF_ERROR(c.CheckRank("sample_rate", 0));
  const auto bands = c.attr<int64_t>("filterbank_channel_count");
  const auto coefficients = c.attr<int64_t>("dct_coefficient_count");
  if (coefficients < 1 || coefficients > bands || bands > kMaxBands) {
    return errors::InvalidArgument(
        "1 <= dct_coefficient_count <= filterbank_channel_count <= ", kMaxBands,
        " must hold, but they are ", coefficients, " and ", bands);
  }
  if (spectrogram.dim(2) != kUnknownDim && spectrogram.dim(2) < 2) {
    return errors::InvalidArgument("A spectrogram needs at least 2 frequencies, not ", spectrogram);
  }
  c.SetOutput("output", spectrogram.WithDim(2, coefficients));
  return absl::OkStatus();
}
REGISTER_OP("Mfcc")
    .Input("spectrogram: float")
    .Input("sample_rate: int32")
    .Output("output: float")
    .Attr("upper_frequency_limit: float = 4000")
    .Attr("lower_frequency_limit: float = 20")
    .Attr("filterbank_channel_count: int = 40")
    .Attr("dct_coefficient_count: int = 13")
    .SetShapeFn(MfccShape)
    .Doc("The mel-frequency cepstral coefficients of a spectrogram of squared magnitudes.");

}  // namespace
}  // namespace headrace
