#include "tensorflow/core/util/csv/csv.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "absl/strings/str_join.h"
#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

class DecodeCsvKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device& /*device*/) override {
    const auto& delimiter = node.attr<std::string>("field_delim");
    if (delimiter.size() != 1) {
      return errors::InvalidArgument("field_delim should be only 1 char, not '", delimiter, "'");
    }
    format_ = {delimiter[0], node.attr<bool>("use_quote_delim"),
               node.attr<std::string>("na_value")};
    columns_ = node.attr<std::vector<int64_t>>("select_cols");
    reads_all_ = columns_.empty();
    if (reads_all_) {
      columns_.resize(node.num_outputs());
      std::iota(columns_.begin(), columns_.end(), 0);
    }
    if (static_cast<int>(columns_.size()) != node.num_outputs() || columns_[0] < 0 ||
        std::adjacent_find(columns_.begin(), columns_.end(), std::greater_equal<>()) !=
            columns_.end()) {
      return errors::InvalidArgument("select_cols should be ", node.num_outputs(),
                                     " strictly increasing indices that are not negative, not [",
                                     absl::StrJoin(columns_, ","), "]");
    }
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    absl::InlinedVector<Tensor*, 16> outputs(ctx.num_outputs());
    for (int i = 0; i < ctx.num_outputs(); ++i) {
      TF_ASSIGN_OR_RETURN(outputs[i], ctx.AllocateOutput(i));
    }
    CsvSplitter splitter(format_);
    for (int64_t row = 0; row < ctx.input(0).num_elements(); ++row) {
      if (const absl::Status status = splitter.Split(ctx.input(0).data<std::string>()[row]);
          !status.ok()) {
        return errors::Append(status, " in record ", row);
      }
      const std::vector<std::string_view>& fields = splitter.fields();
      const size_t needed = static_cast<size_t>(columns_.back()) + 1;
      if (reads_all_ ? fields.size() != needed : fields.size() < needed) {
        return errors::InvalidArgument("Expect ", needed, " fields but have ", fields.size(),
                                       " in record ", row);
      }
      for (int i = 0; i < ctx.num_outputs(); ++i) {
        TF_RETURN_IF_ERROR(ConvertCsvField(fields[columns_[i]], format_, ctx.input(1 + i),
                                           columns_[i], row, *outputs[i], row));
      }
    }
    return absl::OkStatus();
  }

 private:
  CsvFormat format_;
  std::vector<int64_t> columns_;
  bool reads_all_ = true;
};
REGISTER_KERNEL("DecodeCSV", kCpu, MakeKernel<DecodeCsvKernel>);

}  // namespace
}  // namespace headrace
