// Example and SequenceExample messages. A feature's key is its type's initial: f, i or s.

#include "tensorflow/tools/fuzz/parsers/fed_graph.h"
#include "tensorflow/tools/fuzz/parsers/target.h"

namespace headrace::fuzz {
namespace {

Inputs ExampleSeeds() {
  const std::map<std::string, std::string> features = {
      {"f", Field(2, Field(1, std::string(2 * sizeof(float), '?')))},
      {"i", Field(3, Field(1, "\x01\x81\x01"))},
      {"s", Field(1, Field(1, "one") + Field(1, "two"))}};
  std::string context;
  std::string lists;
  for (const auto& [key, feature] : features) {
    context += Field(1, Field(1, key) + Field(2, feature));
    lists += Field(1, Field(1, key) + Field(2, Field(1, feature) + Field(1, feature)));
  }
  return {Field(1, context), Field(1, context) + Field(2, lists)};
}

// Nodes that each ask for all three features in one form.
class ExampleParsers {
 public:
  ExampleParsers() {
    using Shapes = std::vector<PartialShape>;
    const Inputs keys = {"f", "i", "s"};
    const DataTypes types = {DataType::kFloat, DataType::kInt64, DataType::kString};
    const Shapes pairs(3, PartialShape{2});
    const AttrValue three = int64_t{3};
    const Endpoint no_names = Strings({});
    const std::vector<Endpoint> key_inputs = {Key("f"), Key("i"), Key("s")};
    const std::vector<Endpoint> pair_defaults = Defaults({2});

    const auto parse_batch = [&](const std::vector<Endpoint>& defaults, const Shapes& shapes) {
      const bool is_dense = !shapes.empty();
      nodes_.push_back(graph_.Add("ParseExample",
                                  Join({{graph_.feed(), no_names}, key_inputs, defaults}),
                                  {{"Nsparse", int64_t{is_dense ? 0 : 3}},
                                   {"Ndense", int64_t{is_dense ? 3 : 0}},
                                   {"sparse_types", is_dense ? DataTypes() : types},
                                   {"Tdense", is_dense ? types : DataTypes()},
                                   {"dense_shapes", shapes}}));
    };
    parse_batch({}, {});
    parse_batch(pair_defaults, pairs);
    parse_batch(Defaults({}), Shapes(3, PartialShape{kUnknownDim, 2}));

    AttrMap no_keys = {{"feature_list_dense_missing_assumed_empty", keys}};
    for (const char* name : {"context_sparse_keys", "context_dense_keys",
                             "feature_list_sparse_keys", "feature_list_dense_keys"}) {
      no_keys[name] = Inputs();
    }
    for (AttrMap attrs : {AttrMap{{"Nfeature_list_sparse", three},
                                  {"feature_list_sparse_keys", keys},
                                  {"feature_list_sparse_types", types}},
                          AttrMap{{"Nfeature_list_dense", three},
                                  {"feature_list_dense_keys", keys},
                                  {"feature_list_dense_types", types},
                                  {"feature_list_dense_shapes", pairs}}}) {
      attrs.insert(no_keys.begin(), no_keys.end());
      nodes_.push_back(graph_.Add("ParseSequenceExample", {graph_.feed(), no_names}, attrs));
    }
  }

  // In a batch with an empty record, so that there is something to pad.
  absl::Status Parse(const std::string& record) {
    absl::Status verdict;
    const Tensor batch = Tensor::Vector(Inputs{record, "", record});
    for (const Endpoint node : nodes_) verdict.Update(graph_.Run(node, batch));
    return verdict;
  }

 private:
  static std::vector<Endpoint> Join(const std::vector<std::vector<Endpoint>>& lists) {
    std::vector<Endpoint> all;
    for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
  }

  Endpoint Key(std::string key) { return graph_.Constant(Tensor::Scalar(std::move(key))); }
  Endpoint Strings(const Inputs& strings) { return graph_.Constant(Tensor::Vector(strings)); }

  std::vector<Endpoint> Defaults(const Shape& shape) {
    return {graph_.Constant(Tensor::Vector<float>({1, 2}).Reshaped(shape)),
            graph_.Constant(Tensor::Vector<int64_t>({1, 2}).Reshaped(shape)),
            graph_.Constant(Tensor::Vector(Inputs{"1", "2"}).Reshaped(shape))};
  }

  FedGraph graph_{DataType::kString};
  std::vector<Endpoint> nodes_;
};

absl::Status ReadExample(std::string_view input) {
  static auto& parsers = *new ExampleParsers;
  return parsers.Parse(std::string(input));
}

const bool kHasExample = AddTarget("example", {ExampleSeeds, ReadExample, true});

}  // namespace
}  // namespace headrace::fuzz
