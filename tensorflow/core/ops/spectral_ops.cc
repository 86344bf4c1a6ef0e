// Discrete Fourier transforms over the last one, two or three axes.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

template <int kAxes>
void ComplexFft(OpBuilder& op) {
  op.Input("input: Tcomplex").Output("output: Tcomplex");
  op.Attr("Tcomplex: {complex64, complex128} = complex64");
  op.SetShapeFn([](ShapeContext& c) -> absl::Status {
    TF_RETURN_IF_ERROR(c.InputWithRankAtLeast("input", kAxes).status());
    return UnchangedShape(c);
  });
}
REGISTER_OP("FFT").With(ComplexFft<1>).Doc("The Fourier transform over the last axis.");
REGISTER_OP("FFT2D").With(ComplexFft<2>).Doc("The Fourier transform over the last two axes.");
REGISTER_OP("FFT3D").With(ComplexFft<3>).Doc("The Fourier transform over the last three axes.");
REGISTER_OP("IFFT").With(ComplexFft<1>).Doc("The inverse of FFT.");
REGISTER_OP("IFFT2D").With(ComplexFft<2>).Doc("The inverse of FFT2D.");
REGISTER_OP("IFFT3D").With(ComplexFft<3>).Doc("The inverse of FFT3D.");

absl::Status RealFftShape(ShapeContext& c, int axes, bool inverse) {
  TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRankAtLeast("input", axes));
  if (!c.Input("fft_length").IsCompatibleWith({axes})) {
    return errors::InvalidArgument("fft_length must have shape [", axes, "], not ",
                                   c.Input("fft_length"));
  }
  const Dims lengths = c.InputPartialInts("fft_length").value_or(Dims(axes, kUnknownInt));
  Dims sizes(axes, kUnknownDim);
  for (int i = 0; i < axes; ++i) {
    const int64_t length = lengths[i];
    if (length == kUnknownInt) continue;
    if (length < 0) {
      return errors::InvalidArgument("fft_length[", i, "] = ", length, " is negative");
    }
    const int64_t bins = i == axes - 1 && length > 0 ? length / 2 + 1 : length;
    const int64_t needed = inverse ? bins : length;
    if (const int64_t size = input.dim(i - axes); size > 0 && size < needed) {
      return errors::InvalidArgument("Input dimension ", i - axes, " must have length of at least ",
                                     needed, " but got: ", size);
    }
    sizes[i] = inverse ? length : bins;
  }
  c.SetOutput(0, Concatenate(input.DropBack(axes), PartialShape(sizes)));
  return absl::OkStatus();
}
template <int kAxes>
void RealFft(OpBuilder& op) {
  op.Input("input: float").Input("fft_length: int32").Output("output: complex64");
  op.SetShapeFn([](ShapeContext& c) { return RealFftShape(c, kAxes, /*inverse=*/false); });
}
template <int kAxes>
void InverseRealFft(OpBuilder& op) {
  op.Input("input: complex64").Input("fft_length: int32").Output("output: float");
  op.SetShapeFn([](ShapeContext& c) { return RealFftShape(c, kAxes, /*inverse=*/true); });
}
REGISTER_OP("RFFT").With(RealFft<1>).Doc("FFT of reals cut to `fft_length`, less mirrored bins.");
REGISTER_OP("RFFT2D").With(RealFft<2>).Doc("Like RFFT, over the last two axes.");
REGISTER_OP("RFFT3D").With(RealFft<3>).Doc("Like RFFT, over the last three axes.");
REGISTER_OP("IRFFT").With(InverseRealFft<1>).Doc("The inverse of RFFT.");
REGISTER_OP("IRFFT2D").With(InverseRealFft<2>).Doc("The inverse of RFFT2D.");
REGISTER_OP("IRFFT3D").With(InverseRealFft<3>).Doc("The inverse of RFFT3D.");

}  // namespace
}  // namespace headrace
