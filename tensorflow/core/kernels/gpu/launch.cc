#include "tensorflow/core/kernels/gpu/launch.h"

#include <set>
#include <shared_mutex>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/numeric/bits.h"
#include "absl/numeric/int128.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace headrace::gpu {
namespace {

struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};
constexpr EmbeddedFile kEmbeddedFiles[] = {
#include "tensorflow/core/kernels/gpu/embedded_files.inc"
};

// Puts each embedded file in the place of its first #include. Any other is left out: the sources
// that the CPU shares include headers for which device/standard.cuh stands in.
void AppendExpanded(std::string_view source, std::set<std::string_view>& included,
                    std::string& out) {
  for (std::string_view line : absl::StrSplit(source, '\n')) {
    if (!absl::ConsumePrefix(&line, "#include ")) {
      if (line != "#pragma once") absl::StrAppend(&out, line, "\n");
      continue;
    }
    for (const EmbeddedFile& file : kEmbeddedFiles) {
      if (line.substr(1, line.size() - 2) == file.path && included.insert(file.path).second) {
        AppendExpanded(file.text, included, out);
      }
    }
  }
}

class FunctionCache {
 public:
  absl::StatusOr<const se::GpuFunction*> Find(se::GpuStream& stream, std::string_view key,
                                              absl::FunctionRef<std::string()> source) {
    {
      const std::shared_lock lock(mutex_);
      if (const auto device = functions_.find(&stream); device != functions_.end()) {
        const auto found = device->second.find(key);
        if (found != device->second.end()) return found->second;
      }
    }
    std::set<std::string_view> included;
    std::string expanded;
    AppendExpanded(source(), included, expanded);
    TF_ASSIGN_OR_RETURN(const se::GpuFunction* function, stream.Load(expanded));
    const std::unique_lock lock(mutex_);
    return functions_[&stream][key] = function;
  }

 private:
  std::shared_mutex mutex_;
  std::map<const se::GpuStream*, absl::flat_hash_map<std::string, const se::GpuFunction*>>
      functions_;
};

}  // namespace

bool HasGpuTypes(const NodeInfo& node) {
  const auto fits = [](DataType type) {
    return BaseType(type) == DataType::kResource || !TypeName(BaseType(type)).empty();
  };
  return absl::c_all_of(node.input_types(), fits) && absl::c_all_of(node.output_types(), fits);
}

std::string_view TypeName(DataType type) {
  // clang-format off
  switch (type) {
    case DataType::kFloat: return "float";
    case DataType::kDouble: return "double";
    case DataType::kHalf: return "Half";
    case DataType::kBFloat16: return "BFloat16";
    case DataType::kBool: return "bool";
    case DataType::kInt8: return "int8_t";
    case DataType::kInt16: return "int16_t";
    case DataType::kInt32: return "int32_t";
    case DataType::kInt64: return "int64_t";
    case DataType::kUint8: return "uint8_t";
    case DataType::kUint16: return "uint16_t";
    case DataType::kUint32: return "uint32_t";
    case DataType::kUint64: return "uint64_t";
    default: return {};
  }
  // clang-format on
}

int PowerOfTwoFor(int64_t count, int most) {
  return static_cast<int>(absl::bit_ceil<uint64_t>(std::min<int64_t>(count, most)));
}

uint32_t BlocksFor(int64_t count, int64_t items_per_block) {
  return std::min(CeilDivide(count, items_per_block), 16 * kBlocksThatFill);
}

int TeamSize(int64_t terms, int most) {
  constexpr int64_t kTermsPerThread = 4;  // Combining across threads costs about as much.
  return PowerOfTwoFor(CeilDivide(terms, kTermsPerThread), most);
}

Arguments& Arguments::Add(int64_t word) {
  packed_.Add(word);
  return *this;
}

Arguments& Arguments::Add(Teams teams) {
  packed_.Add(teams);
  return *this;
}

Arguments& Arguments::AddAxes(const Dims& sizes) {
  Add(Shape(sizes).num_elements());
  for (const int64_t size : sizes) {
    const uint64_t divisor = std::max<int64_t>(size, 1);
    const int shift = absl::bit_width(divisor - 1);
    const absl::uint128 excess = absl::MakeUint128((uint64_t{1} << shift) - divisor, 0);
    Add(size).Add(static_cast<int64_t>(excess / divisor + 1)).Add(shift);
  }
  return *this;
}

Arguments& Arguments::AddTensor(const Tensor& x, int64_t offset, bool is_written) {
  Touch(ExtentOf(x, is_written));
  return Add(x.has_value() ? AddressOf(x) + offset * x.element_size() : 0);
}

std::string Include(std::string_view file) {
  return absl::StrCat("#include \"tensorflow/core/kernels/gpu/device/", file, "\"\n");
}

absl::Status Launch(const KernelContext& ctx, std::string_view key,
                    absl::FunctionRef<std::string()> source, const se::LaunchShape& shape,
                    const Arguments& arguments) {
  static auto& cache = *new FunctionCache;
  se::GpuStream& stream = se::GpuStream::Of(ctx.device().stream());
  TF_ASSIGN_OR_RETURN(const se::GpuFunction* function, cache.Find(stream, key, source));
  return stream.Launch(*function, shape, arguments.packed(), arguments.footprint());
}

absl::Status LaunchFile(const KernelContext& ctx, std::string_view file,
                        std::string_view definitions, const se::LaunchShape& shape,
                        const Arguments& arguments) {
  const auto source = [&] {
    return absl::StrCat(Include("types.cuh"), "namespace headrace {\n", definitions, "\n}\n",
                        Include(file));
  };
  return Launch(ctx, absl::StrCat(file, definitions), source, shape, arguments);
}

}  // namespace headrace::gpu
