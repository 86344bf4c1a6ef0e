#include "tensorflow/core/util/proto_convert.h"

#include <cstring>
#include <random>

#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "tensorflow/core/protobuf/config.pb.h"
#include "tensorflow/core/util/wire_format.h"

namespace headrace {
namespace {

template <typename Proto>
Proto FromText(const std::string& text) {
  Proto proto;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &proto)) << text;
  return proto;
}

template <typename Proto>
std::string ErrorOf(const std::string& text) {
  return std::string(FromProto(FromText<Proto>(text)).status().message());
}

template <typename T>
std::vector<T> Stored(const std::string& type, int size, const std::string& values) {
  const Tensor tensor =
      FromProto(FromText<tensorflow::TensorProto>(absl::StrCat(
                    "dtype: ", type, " tensor_shape { dim { size: ", size, " } } ", values)))
          .value();
  return {tensor.flat<T>().begin(), tensor.flat<T>().end()};
}

TEST(TensorProto, TheLastValueRepeats) {
  EXPECT_EQ(Stored<int8_t>("DT_INT8", 7, "int_val: [1, -2]"),
            (std::vector<int8_t>{1, -2, -2, -2, -2, -2, -2}));
  EXPECT_EQ(Stored<complex64>("DT_COMPLEX64", 2, "scomplex_val: [1, 2]"),
            (std::vector<complex64>{{1, 2}, {1, 2}}));
  EXPECT_EQ(Stored<std::string>("DT_STRING", 3, "string_val: ['a', 'b']"),
            (std::vector<std::string>{"a", "b", "b"}));
  EXPECT_EQ(Stored<double>("DT_DOUBLE", 2, ""), (std::vector<double>{0, 0}));
  EXPECT_TRUE(Stored<float>("DT_FLOAT", 0, "float_val: 1").empty());
}

TEST(TensorProto, ReadsPackedStringsAndBools) {
  EXPECT_EQ(Stored<std::string>("DT_STRING", 2, R"(tensor_content: '\002\001abc')"),
            (std::vector<std::string>{"ab", "c"}));
  EXPECT_EQ(Stored<uint8_t>("DT_BOOL", 2, R"(tensor_content: '\007\000')"),
            (std::vector<uint8_t>{1, 0}));
}

TEST(TensorProto, RefusesWhatIsNoTensor) {
  for (const char* text : {
           "dtype: DT_FLOAT tensor_content: 'abc'",
           "dtype: DT_FLOAT float_val: [1, 2]",
           "dtype: DT_FLOAT_REF",
           "dtype: DT_FLOAT tensor_shape { dim { size: -1 } }",
           "dtype: DT_FLOAT tensor_shape { dim { size: 4000000007 } dim { size: 3000000019 } }",
           R"(dtype: DT_STRING tensor_content: '\011ab')",
           "dtype: DT_RESOURCE tensor_content: 'abc'",
       }) {
    EXPECT_NE(ErrorOf<tensorflow::TensorProto>(text), "") << text;
  }
}

TEST(TensorProto, EveryPlainTypeSurvivesStorage) {
  std::mt19937 random(1);
  for (auto type = DataType::kFloat; IsValid(type); type = DataType(static_cast<int>(type) + 1)) {
    if (!IsPlain(type)) continue;
    for (const Shape& shape : {Shape{}, Shape{0, 2}, Shape{3, 2}}) {
      Tensor tensor = Tensor::Allocate(type, shape).value();
      for (int64_t i = 0; i < tensor.num_bytes(); ++i) {
        tensor.mutable_bytes()[i] = std::byte(random() % (type == DataType::kBool ? 2 : 256));
      }
      const AttrValue read = ParseAttrValueProto(Serialize(AttrValue(tensor)).value()).value();
      const Tensor& copy = *read.get_if<Tensor>();
      ASSERT_EQ(copy.dtype(), type);
      ASSERT_EQ(copy.shape(), shape);
      EXPECT_EQ(std::memcmp(copy.bytes(), tensor.bytes(), tensor.num_bytes()), 0)
          << DataTypeName(type);
    }
  }
}

TEST(TensorProto, ALargeTensorOfOneValueIsStoredAsThatValue) {
  tensorflow::TensorProto proto;
  ASSERT_TRUE(ToProto(Tensor::Vector(std::vector<float>(100000, 2)), proto).ok());
  EXPECT_EQ(proto.float_val_size(), 1);
  EXPECT_EQ(FromProto(proto)->flat<float>().back(), 2);
}

TEST(GraphProto, SurvivesStorageWithItsFunctions) {
  const auto original = FromText<tensorflow::GraphDef>(R"pb(
    node {
      name: "n"
      op: "F"
      input: [ "a:1", "^b" ]
      device: "/cpu:1"
      attr {
        key: "empty"
        value { list {} }
      }
      attr {
        key: "f"
        value {
          func {
            name: "F"
            attr {
              key: "T"
              value { type: DT_HALF }
            }
          }
        }
      }
      attr {
        key: "flags"
        value { list { b: [ true, false ] } }
      }
      attr {
        key: "shapes"
        value {
          list {
            shape { unknown_rank: true }
            shape { dim { size: -1 } }
          }
        }
      }
    }
    library {
      function {
        signature {
          name: "F"
          control_output: "done"
          input_arg { name: "x" type_attr: "T" }
          output_arg { name: "y" type_attr: "T" }
          attr {
            name: "T"
            type: "type"
            allowed_values { list { type: DT_HALF } }
          }
        }
        node_def {
          name: "i"
          op: "Identity"
          input: "x"
          attr {
            key: "T"
            value { placeholder: "T" }
          }
        }
        ret { key: "y" value: "i:output:0" }
        control_ret { key: "done" value: "i" }
      }
      gradient { function_name: "F" gradient_func: "G" }
    }
    versions { producer: 27 bad_consumers: 3 }
  )pb");
  tensorflow::GraphDef copy;
  ASSERT_TRUE(copy.ParseFromString(
      Serialize(ParseGraphDefProto(original.SerializeAsString()).value()).value()));
  std::string expected, actual;
  ASSERT_TRUE(google::protobuf::TextFormat::PrintToString(original, &expected));
  ASSERT_TRUE(google::protobuf::TextFormat::PrintToString(copy, &actual));
  EXPECT_EQ(actual, expected);
}

TEST(GraphProto, NamesWhatIsMalformed) {
  EXPECT_EQ(
      ErrorOf<tensorflow::NodeDef>("name: 'n' attr { key: 'a' value { list { i: 1 f: 1 } } }"),
      "A list holds values of different types, in attr 'a' of node 'n'");
  EXPECT_EQ(ErrorOf<tensorflow::OpDef>("name: 'F' input_arg { name: 'x' type_attr: 'T' }"),
            "Argument 'x' of 'F' needs attr 'T' of type type");
  EXPECT_FALSE(ParseGraphDefProto("not a graph").ok());
}

TEST(ConfigProto, IsHonouredOrRefusedByName) {
  const SessionOptions options = FromProto(FromText<tensorflow::ConfigProto>(R"pb(
                                   intra_op_parallelism_threads: 3
                                   inter_op_parallelism_threads: 1
                                   operation_timeout_in_ms: 20
                                   device_count { key: "CPU" value: 2 }
                                   gpu_options { allow_growth: true }
                                 )pb"))
                                     .value();
  EXPECT_EQ(options.threads, 3);
  EXPECT_TRUE(options.one_node_at_a_time);
  EXPECT_EQ(options.timeout.count(), 20);
  EXPECT_EQ(options.device_count.at("CPU"), 2);
  EXPECT_EQ(ErrorOf<tensorflow::ConfigProto>("graph_options { build_cost_model: 1 }"),
            "GraphOptions.build_cost_model is not supported");
}

}  // namespace
}  // namespace headrace
