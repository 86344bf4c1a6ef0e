// WAV files, spectrograms and cepstra.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/spectral/fft_plan.h"
#include "tensorflow/core/lib/codecs/wav.h"

namespace headrace {
namespace {

absl::Status DecodeWav(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const codecs::Wav wav, codecs::ParseWav(ctx.input(0).scalar<std::string>()));
  const auto desired = [&](std::string_view name, int64_t stored) {
    return ctx.attr<int64_t>(name) < 0 ? stored : ctx.attr<int64_t>(name);
  };
  const int64_t frames = desired("desired_samples", wav.frames);
  const int64_t channels = desired("desired_channels", wav.channels);
  TF_ASSIGN_OR_RETURN(Tensor* const audio, ctx.AllocateOutput(0, {frames, channels}));
  float* next = audio->mutable_data<float>();
  for (int64_t frame = 0; frame < std::min(frames, wav.frames); ++frame) {
    for (int64_t c = 0; c < channels; ++c)
      *next++ = wav.Sample(frame, std::min(c, wav.channels - 1));
  }
  std::fill(next, audio->mutable_flat<float>().end(), 0);
  ctx.SetOutput(1, Tensor::Scalar(wav.sample_rate));
  return absl::OkStatus();
}
REGISTER_KERNEL("DecodeWav", kCpu, DecodeWav);

absl::Status EncodeWav(KernelContext& ctx) {
  const Tensor& audio = ctx.input(0);
  TF_ASSIGN_OR_RETURN(std::string file, codecs::EncodeWav(audio.data<float>(), audio.dim(0),
                                                          audio.dim(1), ctx.input(1).IntAt(0)));
  ctx.SetOutput(0, Tensor::Scalar(std::move(file)));
  return absl::OkStatus();
}
REGISTER_KERNEL("EncodeWav", kCpu, EncodeWav);

class AudioSpectrogramKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device& /*device*/) override {
    stride_ = node.attr<int64_t>("stride");
    is_squared_ = node.attr<bool>("magnitude_squared");
    window_.resize(node.attr<int64_t>("window_size"));
    const auto size = static_cast<int64_t>(window_.size());
    for (int64_t i = 0; i < size; ++i) {
      window_[i] =
          0.5 - 0.5 * std::cos(2 * M_PI * static_cast<double>(i) / static_cast<double>(size));
    }
    int64_t padded = 1;
    while (padded < size) padded *= 2;
    fft_.emplace(padded);
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
    const int64_t channels = output->dim(0);
    const int64_t frames = output->dim(1);
    const int64_t bins = output->dim(2);
    ctx.ParallelFor(channels * frames, 256 * bins, [&](int64_t begin, int64_t end) {
      std::vector<FftPlan::Complex> buffer(fft_->buffer_size());
      for (int64_t row = begin; row < end; ++row) {
        const float* from =
            ctx.input(0).data<float>() + row % frames * stride_ * channels + row / frames;
        std::fill_n(buffer.begin(), fft_->length(), 0);
        for (size_t i = 0; i < window_.size(); ++i) buffer[i] = window_[i] * from[i * channels];
        fft_->Run(buffer.data());
        for (int64_t bin = 0; bin < bins; ++bin) {
          const auto power = static_cast<float>(std::norm(buffer[bin]));
          output->mutable_data<float>()[row * bins + bin] = is_squared_ ? power : std::sqrt(power);
        }
      }
    });
    return absl::OkStatus();
  }

 private:
  int64_t stride_ = 1;
  bool is_squared_ = false;
  std::vector<double> window_;
  std::optional<FftPlan> fft_;
};
REGISTER_KERNEL("AudioSpectrogram", kCpu, MakeKernel<AudioSpectrogramKernel>);

class MfccKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device& /*device*/) override {
    lower_ = node.attr<float>("lower_frequency_limit");
    upper_ = node.attr<float>("upper_frequency_limit");
    if (!(lower_ >= 0 && lower_ < upper_ && std::isfinite(upper_))) {
      return errors::InvalidArgument("0 <= lower_frequency_limit < upper_frequency_limit must hold",
                                     ", but they are ", lower_, " and ", upper_);
    }
    bands_ = node.attr<int64_t>("filterbank_channel_count");
    const auto bands = static_cast<double>(bands_);
    for (int k = 0; k < node.attr<int64_t>("dct_coefficient_count"); ++k) {
      for (int band = 0; band < bands_; ++band) {
        cosines_.push_back(std::sqrt(2 / bands) * std::cos(M_PI / bands * k * (band + 0.5)));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    constexpr double kSilence = 1e-12;
    const int64_t rate = ctx.input(1).IntAt(0);
    if (rate < 1) return errors::InvalidArgument("sample_rate must be positive, not ", rate);
    TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
    if (output->num_elements() == 0) return absl::OkStatus();
    const int64_t bins = ctx.input(0).dim(2);
    const std::vector<Share> shares = Filterbank(bins, rate);
    float* next = output->mutable_data<float>();
    std::vector<double> peaks;  // The bands, between two places for what spills over their ends.
    for (int64_t row = 0; row < output->shape().Product(0, 2); ++row) {
      peaks.assign(bands_ + 2, 0);
      for (const Share& share : shares) {
        const double magnitude =
            std::sqrt(double{ctx.input(0).data<float>()[row * bins + share.bin]});
        peaks[share.peak] += (1 - share.to_next) * magnitude;
        peaks[share.peak + 1] += share.to_next * magnitude;
      }
      for (double& peak : peaks) peak = std::log(std::max(peak, kSilence));
      for (auto basis = cosines_.begin(); basis != cosines_.end(); basis += bands_) {
        *next++ = static_cast<float>(std::inner_product(basis, basis + bands_, &peaks[1], 0.0));
      }
    }
    return absl::OkStatus();
  }

 private:
  // The filters are triangles, so a frequency is shared by the two peaks around it.
  struct Share {
    int64_t bin;
    int64_t peak;
    double to_next;
  };

  std::vector<Share> Filterbank(int64_t bins, int64_t rate) const {
    const auto mel = [](double hertz) { return std::log1p(hertz / 700); };  // Up to a factor.
    const auto last_bin = static_cast<double>(bins - 1);
    const double bin_hertz = 0.5 * static_cast<double>(rate) / last_bin;
    const double spacing = (mel(upper_) - mel(lower_)) / static_cast<double>(bands_ + 1);
    const auto begin = static_cast<int64_t>(std::min(1.5 + lower_ / bin_hertz, last_bin + 1));
    const auto last = static_cast<int64_t>(std::min(upper_ / bin_hertz, last_bin));
    std::vector<Share> shares;
    for (int64_t bin = begin; bin <= last; ++bin) {
      const double place = (mel(static_cast<double>(bin) * bin_hertz) - mel(lower_)) / spacing;
      const int64_t peak = std::clamp<int64_t>(static_cast<int64_t>(place), 0, bands_);
      shares.push_back({bin, peak, place - static_cast<double>(peak)});
    }
    return shares;
  }

  double lower_ = 0;
  double upper_ = 0;
  int64_t bands_ = 0;
  std::vector<double> cosines_;  // The orthogonal DCT-II: a row of `bands_` per coefficient.
};
REGISTER_KERNEL("Mfcc", kCpu, MakeKernel<MfccKernel>);

}  // namespace
}  // namespace headrace
