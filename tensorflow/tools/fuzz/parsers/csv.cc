// CSV, as one record and as a file with a column of each type.

#include "tensorflow/core/util/csv/csv.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "tensorflow/tools/fuzz/parsers/fed_graph.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

Inputs CsvSeeds() {
  return {"1.5,2e3,-3,4,five", "\xEF\xBB\xBF,inf,NA,\"4\",\"a \"\"b\"\",\nc\"\r\n\r\n1,2,3,4,5\n"};
}

void SplitAndJoin(std::string_view record, const CsvFormat& format) {
  CsvSplitter splitter(format);
  if (!splitter.Split(record).ok()) return;
  const std::string quoted =
      absl::StrJoin(splitter.fields(), ",", [](std::string* out, std::string_view field) {
        absl::StrAppend(out, "\"", absl::StrReplaceAll(field, {{"\"", "\"\""}}), "\"");
      });
  CsvSplitter again(CsvFormat{});
  Require(again.Split(quoted).ok() && again.fields() == splitter.fields(),
          "quoting the fields keeps them");
}

class CsvFileReader {
 public:
  CsvFileReader() {
    const auto text = [&](std::string value) { return graph_.Constant(Tensor::Scalar(value)); };
    std::vector<Endpoint> inputs = {text(kFile),
                                    /*compression_type=*/text(""),
                                    /*buffer_size=*/graph_.Constant(Tensor::Scalar<int64_t>(1)),
                                    /*header=*/graph_.feed(),
                                    /*field_delim=*/text(","),
                                    /*use_quote_delim=*/graph_.Constant(Tensor::Scalar(true)),
                                    /*na_value=*/text("NA"),
                                    /*select_cols=*/graph_.Constant(Tensor::Vector<int64_t>({}))};
    DataTypes types;
    for (const Tensor& fallback : {Tensor::Scalar(1.f), Tensor::Scalar(2.), Tensor::Scalar(3),
                                   Tensor::Vector<int64_t>({}), Tensor::Scalar<std::string>("5")}) {
      inputs.push_back(graph_.Constant(fallback));
      types.push_back(fallback.dtype());
    }
    AttrMap attrs = {{"output_types", types},
                     {"output_shapes", std::vector(types.size(), PartialShape::Scalar())}};
    const Endpoint dataset = graph_.Add("ExperimentalCSVDataset", inputs, attrs);
    AttrMap named = attrs;
    named.insert({{"container", std::string()}, {"shared_name", std::string("rows")}});
    const Endpoint iterator = graph_.Add("IteratorV2", {}, named);
    start_ = graph_.Add("MakeIterator", {dataset, iterator});
    next_ = graph_.Add("IteratorGetNext", {iterator}, attrs);
  }

  // A bad row fails alone, so reading goes on after it.
  absl::Status Read(std::string_view file) {
    PutFile(kFile, file);
    const Tensor has_header = Tensor::Scalar(file.size() % 4 == 0);
    absl::Status verdict = graph_.Run(start_, has_header);
    for (size_t rows = 0;; ++rows) {
      Require(rows <= file.size() + 1, "a file ends");
      const absl::Status status = graph_.Run(next_, has_header);
      if (absl::IsOutOfRange(status)) return verdict;
      verdict.Update(status);
    }
  }

 private:
  FedGraph graph_{DataType::kBool};
  Endpoint start_;
  Endpoint next_;
};

absl::Status ReadCsv(std::string_view input) {
  for (const char delimiter : {',', '"', '\n'}) {
    for (const bool use_quotes : {false, true}) SplitAndJoin(input, {delimiter, use_quotes, ""});
  }
  static auto& reader = *new CsvFileReader;
  return reader.Read(input);
}

const bool kHasCsv = AddTarget("csv", {CsvSeeds, ReadCsv});

}  // namespace
}  // namespace headrace::fuzz
