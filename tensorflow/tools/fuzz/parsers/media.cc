// WAV and BMP files. The other formats are decoded by libraries.

#include "tensorflow/core/lib/codecs/bmp.h"
#include "tensorflow/core/lib/codecs/little_endian.h"
#include "tensorflow/core/lib/codecs/wav.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

// Three rows of three pixels.
std::string SampleBmp(uint32_t bits) {
  const uint32_t palette = bits <= 8 ? 4 << bits : 0;
  const uint32_t start = 54 + palette;
  const uint32_t size = start + 3 * ((3 * bits + 31) / 32 * 4);
  std::string file = "BM";
  for (const uint32_t word : {size, 0U, start, 40U, 3U, 3U, bits << 16 | 1}) {
    codecs::AppendLittleEndian(file, word, 4);
  }
  file.resize(start - palette);
  while (file.size() < size) file.push_back(static_cast<char>(file.size()));
  return file;
}

Inputs MediaSeeds() {
  const std::vector<float> sound = {0, 0.5, -1, 1, 0.25, -0.5};
  Inputs seeds;
  for (const int channels : {1, 2, 3}) {
    seeds.push_back(codecs::EncodeWav(sound.data(), 6 / channels, channels, 8000).value());
  }
  for (const uint32_t bits : {1, 4, 8, 24, 32}) seeds.push_back(SampleBmp(bits));
  return seeds;
}

absl::Status ReadBmp(std::string_view file) {
  for (int channels = 0; channels <= 4; ++channels) {
    std::vector<uint8_t> pixels;
    TF_RETURN_IF_ERROR(codecs::DecodeBmp(file, channels, [&](const codecs::ImageSize& size) {
      Require(size.height * size.width <= 8 * file.size(), "a pixel takes a bit at least");
      pixels.resize(size.height * size.width * size.channels);
      return pixels.data();
    }));
  }
  return absl::OkStatus();
}

absl::Status ReadWav(std::string_view file) {
  TF_ASSIGN_OR_RETURN(const codecs::Wav wav, codecs::ParseWav(file));
  std::vector<float> samples;
  for (int64_t i = 0; i < wav.frames * wav.channels; ++i) {
    samples.push_back(wav.Sample(i / wav.channels, i % wav.channels));
  }
  TF_ASSIGN_OR_RETURN(const std::string copy,
                      codecs::EncodeWav(samples.data(), wav.frames, wav.channels, wav.sample_rate));
  Require(codecs::ParseWav(copy).value().data == wav.data.substr(0, 2 * samples.size()),
          "writing what was read gives the same samples");
  return absl::OkStatus();
}

absl::Status ReadMedia(std::string_view file) {
  const bool is_bmp = codecs::DetectImageFormat(file) == codecs::ImageFormat::kBmp;
  return is_bmp ? ReadBmp(file) : ReadWav(file);
}

const bool kHasMedia = AddTarget("media", {MediaSeeds, ReadMedia});

}  // namespace
}  // namespace headrace::fuzz
