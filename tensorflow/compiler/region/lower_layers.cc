// Matrix products, convolutions and batch normalization.

#include "absl/strings/match.h"
#include "tensorflow/compiler/region/lowering.h"
#include "tensorflow/core/kernels/window/window_kernel.h"
#include "tensorflow/core/ops/nn/narrow_norm.h"

namespace headrace {
namespace {

Use AddProduct(const Lowering& l, Product product, const Use& a, const Use& b, std::string key) {
  ListingBuilder& builder = l.builder;
  const Use weights = builder.Original(b);
  product.may_keep_weights = builder[weights].producer == kNoInstruction;
  return builder.Add({product, l.node, {builder.Original(a), weights}},
                     {{DataType::kFloat, l.outputs[0]}}, std::move(key))[0];
}

// Reads a transposed matrix where it lies.
Use Untransposed(ListingBuilder& b, const Use& matrix, bool& is_transposed) {
  const Instruction* producer = b.ProducerOf(matrix);
  if (producer == nullptr || !std::holds_alternative<KernelCall>(producer->form) ||
      producer->node->op().name != "Transpose" || b[matrix].shape != matrix.shape) {
    return matrix;
  }
  const Tensor& order = b[producer->operands[1]].constant;
  if (!order.has_value() || order.ToInts() != Dims{1, 0}) return matrix;
  is_transposed = !is_transposed;
  return producer->operands[0];
}

// A batch of matrices times one matrix is one product.
Use LowerMatMul(const Lowering& l, bool transposes_a, bool transposes_b) {
  if (l.shape(1).size() != 2 || (transposes_a && l.shape(0).size() != 2)) return l.builder.Fail();
  const int64_t n = l.output_shape().back();
  const int64_t k = l.inputs[1].size() / n;
  se::GemmShape shape = {l.inputs[0].size() / k, n, k, transposes_a, transposes_b};
  const Use a = Untransposed(l.builder, l.inputs[0], shape.transpose_a);
  const Use b = Untransposed(l.builder, l.inputs[1], shape.transpose_b);
  if (shape.k == 1) {  // An outer product.
    return l.builder.Map("Mul", {{a.value, {shape.m, 1}}, {b.value, {1, shape.n}}});
  }
  return AddProduct(l, {shape}, a, b, absl::StrCat(shape.transpose_a, shape.transpose_b));
}

Use LowerConvolution(const Lowering& l, se::ConvolutionPass pass) {
  const absl::StatusOr<Window> window = Window::FromNode(*l.node);
  if (!window.ok() || window->channels_first) return l.builder.Fail();
  // Every form takes (x, filter, dy), with the tensor that it makes left out or given by its sizes.
  const bool makes_x = pass == se::ConvolutionPass::kInputGradient;
  const bool makes_filter = pass == se::ConvolutionPass::kFilterGradient;
  const Shape x(makes_x ? l.output_shape() : l.shape(0));
  const Shape filter(makes_filter ? l.output_shape() : l.shape(1));
  const Shape y(makes_x || makes_filter ? l.shape(2) : l.output_shape());
  absl::StatusOr<se::WindowShape> shape = DescribeWindow(*window, x, y, filter.dims());
  if (!shape.ok()) return l.builder.Fail();
  const bool is_depthwise = absl::StartsWith(l.node->op().name, "Depthwise");
  shape->groups = shape->input_channels / (is_depthwise ? 1 : filter.dim(-2));
  std::string key;
  AppendToKey(key, pass, shape->axes, shape->groups);
  return AddProduct(l, {Product::Convolution{pass, *shape}}, l.inputs[makes_x ? 2 : 0],
                    l.inputs[makes_filter ? 2 : 1], key);
}

// Its vectors are shaped to broadcast along the channels.
class BatchNormalization {
 public:
  explicit BatchNormalization(const Lowering& l)
      : l_(l), b_(l.builder), channels_(l.shape(0).size(), 1) {
    const size_t axis = IsChannelsFirst(*l.node) ? 1 : channels_.size() - 1;
    channels_[axis] = l.shape(0)[axis];
    count_ = static_cast<double>(l.inputs[0].size()) / static_cast<double>(channels_[axis]);
  }

  Lowered Forward() {
    const Use& x = l_.inputs[0];
    Lowered results;
    if (is_training_) {
      const Use mean = Mean(x);
      const Use centred = b_.Map("Sub", {x, mean});
      const Use variance = Mean(b_.Map("Square", {centred}));
      const Use factor = Times(Vector(1), InverseDeviation(variance));
      const Use unbiased = Times(variance, b_.Scalar(count_ / std::max(count_ - 1, 1.0)));
      results = {b_.Map("Add", {Times(centred, factor), Vector(2)}), mean, unbiased, mean,
                 variance};
    } else {
      // In the form that a convolution's epilogue takes.
      const Use factor = Times(Vector(1), InverseDeviation(Vector(4)));
      const Use shift = b_.Map("Sub", {Vector(2), Times(Vector(3), factor)});
      const Use mean = b_.BroadcastTo(Vector(3), channels_);
      const Use variance = b_.BroadcastTo(Vector(4), channels_);
      results = {b_.Map("Add", {Times(x, factor), shift}), mean, variance, mean, variance};
    }
    return Padded(std::move(results));
  }

  Lowered Backward() {
    const Use& dy = l_.inputs[0];
    const Use centred = b_.Map("Sub", {l_.inputs[1], Vector(3)});
    const Use inverse = InverseDeviation(Vector(4));
    const Use gain = Times(Vector(2), inverse);
    const Use offset_grad = b_.Sum(dy, channels_);
    const Use scale_grad = Times(b_.Sum(Times(dy, centred), channels_), inverse);
    Use moved = dy;
    if (is_training_) {
      const Use share = b_.Scalar(1 / count_);
      const Use slope = Times(Times(scale_grad, inverse), share);
      const Use level = Times(offset_grad, share);
      moved = b_.Map("Sub", {b_.Map("Sub", {dy, level}), Times(centred, slope)});
    }
    return Padded({Times(moved, gain), scale_grad, offset_grad});
  }

 private:
  Use Vector(int input) const { return {l_.inputs[input].value, PartialShape(channels_)}; }
  Use Times(const Use& x, const Use& y) { return b_.Map("Mul", {x, y}); }
  Use Mean(const Use& x) { return b_.Map("Div", {b_.Sum(x, channels_), b_.Scalar(count_)}); }

  Use InverseDeviation(const Use& variance) {
    return b_.Map("Rsqrt", {b_.Map("Add", {variance, b_.Scalar(l_.node->attr<float>("epsilon"))})});
  }

  // The other outputs are scratch space for other devices.
  Lowered Padded(Lowered results) {
    for (size_t i = results.size(); i < l_.outputs.size(); ++i) {
      const Shape shape = l_.outputs[i].IsFullyDefined() ? l_.outputs[i].ToShape() : Shape();
      const Tensor zeros = Tensor::Vector(std::vector<float>(shape.num_elements()));
      results.push_back(b_.Constant(zeros.Reshaped(shape)));
    }
    return results;
  }

  const Lowering& l_;
  ListingBuilder& b_;
  const bool is_training_ = l_.node->attr<bool>("is_training");
  Dims channels_;
  double count_;
};

}  // namespace

Lowered LowerLayer(const Lowering& l) {
  const std::string& op = l.node->op().name;
  if (l.dtype() != DataType::kFloat) return {};
  if (absl::StartsWith(op, "FusedBatchNormGrad")) return BatchNormalization(l).Backward();
  if (absl::StartsWith(op, "FusedBatchNorm") &&
      (l.is_on_gpu || !NormalizesInRowOrder(*l.node, Shape(l.shape(0))))) {
    return BatchNormalization(l).Forward();
  }
  if (l.is_on_gpu) return {};
  const auto flag = [&](const char* name) { return l.node->attr<bool>(name); };
  if (op == "MatMul") return {LowerMatMul(l, flag("transpose_a"), flag("transpose_b"))};
  if (absl::StartsWith(op, "BatchMatMul")) return {LowerMatMul(l, flag("adj_x"), flag("adj_y"))};
  if (op == "Conv2D" || op == "Conv3D" || op == "DepthwiseConv2dNative") {
    return {LowerConvolution(l, se::ConvolutionPass::kForward)};
  }
  if (op == "Conv2DBackpropInput" || op == "Conv3DBackpropInputV2") {
    return {LowerConvolution(l, se::ConvolutionPass::kInputGradient)};
  }
  if (op == "Conv2DBackpropFilter")
    return {LowerConvolution(l, se::ConvolutionPass::kFilterGradient)};
  return {};
}

}  // namespace headrace
