// CropAndResize and its gradients.

#include <algorithm>
#include <cmath>

#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

// Where one row or column of a crop lies in the image.
struct CropLine {
  bool is_inside = false;
  int64_t before = 0;  // The offsets of the image's lines on either side, in elements.
  int64_t after = 0;
  float fraction = 0;  // How far it is from the one to the other.
  float progress = 0;  // How far it is from the box's first edge to its second.
};

// The sampling points of every box.
class CropGrid {
 public:
  // The input `boxes` holds the boxes, and the next one the numbers of their images.
  static absl::StatusOr<CropGrid> Make(const KernelContext& ctx, int boxes, const Tensor& image,
                                       const Tensor& crops) {
    const absl::Span<const int32_t> owners = ctx.input(boxes + 1).flat<int32_t>();
    for (size_t i = 0; i < owners.size(); ++i) {
      if (owners[i] < 0 || owners[i] >= image.dim(0)) {
        return errors::OutOfRange("box_index has values outside [0, batch_size): box_ind[", i,
                                  "] = ", owners[i], " is not in [0, ", image.dim(0), ")");
      }
    }
    CropGrid grid;
    grid.boxes_ = ctx.input(boxes).data<float>();
    grid.owners_ = owners.data();
    grid.image_ = image.shape();
    grid.crops_ = crops.shape();
    grid.is_nearest_ = ctx.attr<std::string>("method") == "nearest";
    return grid;
  }

  int64_t cost_per_box() const { return 16 * crops_.Product(1, 4); }

  // Calls visit(offset in the crops, offset of the box's image, row, column) for each point.
  template <typename Visitor>
  void ForEachPoint(int64_t begin_box, int64_t end_box, Visitor visit) const {
    if (crops_.num_elements() == 0) return;
    const int64_t depth = crops_.dim(3);
    std::vector<CropLine> columns(crops_.dim(2));
    int64_t at = begin_box * crops_.Product(1, 4);
    for (int64_t box = begin_box; box < end_box; ++box) {
      const int64_t image_at = owners_[box] * image_.Product(1, 4);
      for (int64_t x = 0; x < crops_.dim(2); ++x) columns[x] = Line(box, 2, x);
      for (int64_t y = 0; y < crops_.dim(1); ++y) {
        const CropLine row = Line(box, 1, y);
        for (const CropLine& column : columns) {
          visit(at, image_at, row, column);
          at += depth;
        }
      }
    }
  }

 private:
  CropLine Line(int64_t box, int axis, int64_t i) const {
    const float first = boxes_[4 * box + axis - 1];
    const float second = boxes_[4 * box + axis + 1];
    const auto extent = static_cast<float>(image_.dim(axis) - 1);
    const auto steps = static_cast<float>(crops_.dim(axis) - 1);
    const auto step = static_cast<float>(i);
    float position = steps == 0 ? (first + second) / 2 * extent
                                : first * extent + step * ((second - first) * extent / steps);
    if (std::isnan(position) || position < 0 || position > extent) return {};
    if (is_nearest_) position = std::round(position);
    const auto offset = [&](float line) {
      return std::min(static_cast<int64_t>(line), image_.dim(axis) - 1) *
             image_.Product(axis + 1, 4);
    };
    return {true, offset(position), offset(std::ceil(position)), position - std::floor(position),
            steps == 0 ? 0.5F : step / steps};
  }

  const float* boxes_ = nullptr;
  const int32_t* owners_ = nullptr;
  Shape image_;
  Shape crops_;
  bool is_nearest_ = false;
};

float Lerp(float a, float b, float fraction) { return a + (b - a) * fraction; }

absl::Status CropAndResize(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor image, Converted(ctx, ctx.input(0), DataType::kFloat));
  TF_ASSIGN_OR_RETURN(Tensor* crops, ctx.AllocateOutput(0));
  TF_ASSIGN_OR_RETURN(const CropGrid grid, CropGrid::Make(ctx, 1, image, *crops));
  const float outside = ctx.attr<float>("extrapolation_value");
  const int64_t depth = image.dim(3);
  const auto sample = [&](int64_t at, int64_t image_at, const CropLine& y, const CropLine& x) {
    float* __restrict out = crops->mutable_data<float>() + at;
    const float* top = image.data<float>() + image_at + y.before;
    const float* bottom = image.data<float>() + image_at + y.after;
    if (!y.is_inside || !x.is_inside) {
      std::fill_n(out, depth, outside);
    } else if (y.fraction == 0 && x.fraction == 0) {
      std::copy_n(top + x.before, depth, out);
    } else {
      for (int64_t c = 0; c < depth; ++c) {
        out[c] = Lerp(Lerp(top[x.before + c], top[x.after + c], x.fraction),
                      Lerp(bottom[x.before + c], bottom[x.after + c], x.fraction), y.fraction);
      }
    }
  };
  ctx.ParallelFor(crops->dim(0), grid.cost_per_box(),
                  [&](int64_t begin, int64_t end) { grid.ForEachPoint(begin, end, sample); });
  return absl::OkStatus();
}
REGISTER_KERNEL("CropAndResize", kCpu, CropAndResize);

// Boxes may overlap, so one thread adds them all up.
absl::Status CropGradImage(KernelContext& ctx) {
  const Tensor& grads = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  TF_ASSIGN_OR_RETURN(Tensor image, ctx.AllocateTemp(DataType::kFloat, *shape));
  TF_ASSIGN_OR_RETURN(const CropGrid grid, CropGrid::Make(ctx, 1, image, grads));
  std::fill_n(image.mutable_data<float>(), image.num_elements(), 0);
  const int64_t depth = image.dim(3);
  const auto spread = [&](int64_t at, int64_t image_at, const CropLine& y, const CropLine& x) {
    if (!y.is_inside || !x.is_inside) return;
    const auto add = [&](int64_t offset, float weight) {
      float* __restrict pixel = image.mutable_data<float>() + image_at + offset;
      for (int64_t c = 0; c < depth; ++c) pixel[c] += weight * grads.data<float>()[at + c];
    };
    add(y.before + x.before, (1 - y.fraction) * (1 - x.fraction));
    add(y.before + x.after, (1 - y.fraction) * x.fraction);
    add(y.after + x.before, y.fraction * (1 - x.fraction));
    add(y.after + x.after, y.fraction * x.fraction);
  };
  grid.ForEachPoint(0, grads.dim(0), spread);
  return SetConvertedOutput(ctx, 0, image);
}
REGISTER_KERNEL("CropAndResizeGradImage", kCpu, CropGradImage);

absl::Status CropGradBoxes(KernelContext& ctx) {
  const Tensor& grads = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Tensor image, Converted(ctx, ctx.input(1), DataType::kFloat));
  TF_ASSIGN_OR_RETURN(Tensor* boxes, ctx.AllocateOutput(0));
  TF_ASSIGN_OR_RETURN(const CropGrid grid, CropGrid::Make(ctx, 2, image, grads));
  std::fill_n(boxes->mutable_data<float>(), boxes->num_elements(), 0);
  const int64_t depth = image.dim(3);
  const int64_t crop_size = grads.shape().Product(1, 4);
  const auto add = [&](int64_t at, int64_t image_at, const CropLine& y, const CropLine& x) {
    if (!y.is_inside || !x.is_inside) return;
    const float* top = image.data<float>() + image_at + y.before;
    const float* bottom = image.data<float>() + image_at + y.after;
    float down = 0;
    float across = 0;
    for (int64_t c = 0; c < depth; ++c) {
      const int64_t left = x.before + c;
      const int64_t right = x.after + c;
      const float grad = grads.data<float>()[at + c];
      down += grad * Lerp(bottom[left] - top[left], bottom[right] - top[right], x.fraction);
      across += grad * Lerp(top[right] - top[left], bottom[right] - bottom[left], y.fraction);
    }
    down *= static_cast<float>(image.dim(1) - 1);
    across *= static_cast<float>(image.dim(2) - 1);
    float* box = boxes->mutable_data<float>() + at / crop_size * 4;
    box[0] += down * (1 - y.progress);
    box[1] += across * (1 - x.progress);
    box[2] += down * y.progress;
    box[3] += across * x.progress;
  };
  ctx.ParallelFor(grads.dim(0), grid.cost_per_box(),
                  [&](int64_t begin, int64_t end) { grid.ForEachPoint(begin, end, add); });
  return absl::OkStatus();
}
REGISTER_KERNEL("CropAndResizeGradBoxes", kCpu, CropGradBoxes);

}  // namespace
}  // namespace headrace
