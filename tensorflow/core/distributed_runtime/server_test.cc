// A server as a foreign master or a faulty client would call it.

#include "tensorflow/core/distributed_runtime/server.h"

#include <random>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "tensorflow/core/distributed_runtime/protocol.h"
#include "tensorflow/core/framework/transfers/key.h"

namespace headrace {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kFirst[] = "/job:ps/replica:0/task:0/device:CPU:0";
constexpr char kSecond[] = "/job:ps/replica:0/task:0/device:CPU:1";

template <typename Message>
Message Text(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

class ServerTest : public ::testing::Test {
 protected:
  void SetUp() override {
    const auto definition = Text<tensorflow::ServerDef>(R"(
        cluster { job { name: 'ps' tasks { key: 0 value: '127.0.0.1:0' } } }
        default_session_config { device_count { key: 'CPU' value: 2 } }
        job_name: 'ps' protocol: 'grpc')");
    server_ = Server::Make(definition.SerializeAsString()).value();
    ASSERT_TRUE(server_->Start().ok());
    const std::string address(absl::StripPrefix(server_->target(), "grpc://"));
    channel_ = rpc::Channel::Open("It", address, {}).value();
  }

  absl::StatusOr<rpc::Payload> Call(const char* method, absl::StatusOr<rpc::Payload> request) {
    RunOptions options;
    options.timeout = std::chrono::seconds(60);
    return CallOne(method, {channel_, std::move(request)}, options);
  }

  template <typename Message>
  absl::Status Send(const char* method, const Message& request) {
    return Call(method, rpc::Payload::Encode(request)).status();
  }

  // Registers and runs a piece that receives "x" from the client, and sends it `result`. In the
  // nodes' text, $0 and $1 are the devices, and $T says that they work on floats.
  absl::StatusOr<Tensor> RunPiece(const std::string& nodes, const std::string& result,
                                  const Tensor& x) {
    const std::string text =
        absl::StrCat("graph_def { node { name: 'x' op: '_HostRecv' $0 $ends",
                     "  attr { key: 'tensor_type' value { type: DT_FLOAT } }",
                     "  attr { key: 'tensor_name' value { s: 'x' } } }", nodes,
                     "node { name: '_y' op: '_Send' input: '", result, "' $0 $T $ends",
                     "  attr { key: 'tensor_name' value { s: 'y' } } } }");
    const std::string ends = absl::StrCat("attr { key: 'send_device' value { s: '", kFirst, "' } }",
                                          "attr { key: 'recv_device' value { s: '", kFirst, "' } }",
                                          "attr { key: 'send_device_incarnation' value { i: 1 } }");
    const auto piece = Text<tensorflow::RegisterGraphRequest>(
        absl::StrReplaceAll(text, {{"$0", absl::StrCat("device: '", kFirst, "'")},
                                   {"$1", absl::StrCat("device: '", kSecond, "'")},
                                   {"$T", "attr { key: 'T' value { type: DT_FLOAT } }"},
                                   {"$ends", ends}}));
    TF_ASSIGN_OR_RETURN(rpc::Payload reply,
                        Call(TF_WORKER_METHOD(RegisterGraph), rpc::Payload::Encode(piece)));
    tensorflow::RegisterGraphResponse registered;
    TF_RETURN_IF_ERROR(reply.Decode(registered).status());

    const auto key = [](const char* name) { return TransferKey(kFirst, 1, kFirst, name) + "0:0"; };
    tensorflow::RunGraphRequest run;
    run.set_graph_handle(registered.graph_handle());
    run.set_step_id(++step_id_);
    run.add_recv_key(key("y"));
    TF_ASSIGN_OR_RETURN(reply, Call(TF_WORKER_METHOD(RunGraph),
                                    rpc::Payload::Encode(run, kRunGraphSends, {{key("x"), x}})));
    tensorflow::RunGraphResponse ran;
    TF_ASSIGN_OR_RETURN(const auto receipts, reply.Decode(ran, kRunGraphReceipts));
    return receipts.at(0).tensor;
  }

  std::unique_ptr<Server> server_;
  std::shared_ptr<rpc::Channel> channel_;
  int64_t step_id_ = 0;
};

TEST_F(ServerTest, RunsTheFusedOpsOfTensorFlowsMasterAcrossItsDevices) {
  const absl::StatusOr<Tensor> y =
      RunPiece(R"(
      node { name: 'bias' op: 'Const' $0 attr { key: 'dtype' value { type: DT_FLOAT } }
             attr { key: 'value' value { tensor { dtype: DT_FLOAT float_val: [ -8, 1 ]
                                                  tensor_shape { dim { size: 2 } } } } } }
      node { name: 'dense' op: '_FusedMatMul' input: [ 'x', 'x', 'bias', '^bias' ] $1 $T
             attr { key: 'transpose_b' value { b: true } } attr { key: 'num_args' value { i: 1 } }
             attr { key: 'fused_ops' value { list { s: [ 'BiasAdd', 'Relu' ] } } } }
      node { name: 'chain' op: '_UnaryOpsComposition' input: 'dense' $0 $T
             attr { key: 'op_names' value { list { s: [ 'Square', 'Neg' ] } } } })",
               "chain", Tensor::Vector<float>({1, 2, 3, 4}).Reshaped({2, 2}));
  ASSERT_TRUE(y.ok()) << y.status();
  EXPECT_THAT(y->flat<float>(), ElementsAre(0, -144, -9, -676));
}

TEST_F(ServerTest, SaysWhatIsWrongWithAPiece) {
  const std::pair<std::string, std::string> cases[] = {
      {"node { name: 'y' op: 'Neg' input: 'w' $0 $T }", "Unknown input node 'w'"},
      {"node { name: 'y' op: 'Neg' input: 'x:3' $0 $T }", "3"},
      {"node { name: 'y' op: 'Neg' input: 'y' $0 $T }", "cycle"},
      {"node { name: 'y' op: 'Neg' $0 $T }", "takes 1 inputs"},
      {"node { name: 'y' op: 'Neg' input: 'x' $T }", "does not have"},
      {"node { name: 'y' op: 'Frobnicate' $0 }", "Frobnicate"},
      {"node { name: 'y' op: '_FusedMatMul' input: 'x' $0 $T }", "what it fuses"},
  };
  for (const auto& [nodes, message] : cases) {
    EXPECT_THAT(RunPiece(nodes, "y", Tensor::Scalar(1.0f)).status().message(), HasSubstr(message));
  }
}

TEST_F(ServerTest, RefusesAPieceWithAResultOfItsOwn) {
  const std::string nodes =
      "node { name: 'r' op: '_Retval' input: 'x' $0 $T attr { key: 'index' value { i: 9 } } }";
  EXPECT_THAT(RunPiece(nodes, "x", Tensor::Scalar(1.0f)).status().message(),
              HasSubstr("'r' has the op _Retval, which only the runtime may add"));
}

TEST_F(ServerTest, RefusesWhatAForeignMasterAsksInVain) {
  const auto watches = Text<tensorflow::RegisterGraphRequest>(
      "debug_options { debug_tensor_watch_opts { node_name: 'x' } }");
  EXPECT_THAT(Send(TF_WORKER_METHOD(RegisterGraph), watches).message(), HasSubstr("debug_options"));
  const auto none = Text<tensorflow::RegisterGraphRequest>("debug_options { global_step: -1 }");
  EXPECT_TRUE(Send(TF_WORKER_METHOD(RegisterGraph), none).ok());
  const auto costs = Text<tensorflow::RunGraphRequest>("exec_opts { record_costs: true }");
  EXPECT_THAT(Send(TF_WORKER_METHOD(RunGraph), costs).message(), HasSubstr("record_costs"));
}

TEST_F(ServerTest, RecognisesARepeatedCall) {
  int64_t last_id = 0;
  const auto check = [&](const char* method, auto request) {
    for (const int64_t id : {int64_t{0}, int64_t{0}, ++last_id}) {
      request.set_request_id(id);
      EXPECT_THAT(Send(method, request).message(), Not(HasSubstr("twice"))) << method;
    }
    const absl::Status repeated = Send(method, request);
    EXPECT_TRUE(absl::IsAborted(repeated)) << method;
    EXPECT_THAT(repeated.message(), HasSubstr("received twice")) << method;
  };
  check(TF_MASTER_METHOD(RunStep), tensorflow::RunStepRequest());
  check(TF_MASTER_METHOD(PartialRunSetup), tensorflow::PartialRunSetupRequest());
  check(TF_MASTER_METHOD(MakeCallable), tensorflow::MakeCallableRequest());
  check(TF_MASTER_METHOD(RunCallable), tensorflow::RunCallableRequest());
  check(TF_WORKER_METHOD(RunGraph), tensorflow::RunGraphRequest());
  check(TF_WORKER_METHOD(RecvTensor), tensorflow::RecvTensorRequest());
}

TEST_F(ServerTest, RefusesCompression) {
  for (const std::string option : {"compression_level: 2", "compression_algorithm: 'gzip'"}) {
    const auto definition = Text<tensorflow::ServerDef>(
        "protocol: 'grpc' default_session_config { rpc_options { " + option + " } }");
    EXPECT_TRUE(absl::IsUnimplemented(Server::Make(definition.SerializeAsString()).status()));
    SessionOptions options;
    options.target = server_->target();
    options.proto = definition.default_session_config().SerializeAsString();
    EXPECT_TRUE(absl::IsUnimplemented(Reset(options, {}, {})));
  }
}

TEST_F(ServerTest, AnswersNoiseWithAStatusAndGoesOn) {
  std::mt19937 random(1);
  for (const char* method :
       {TF_MASTER_METHOD(CreateSession), TF_MASTER_METHOD(ExtendSession), TF_MASTER_METHOD(RunStep),
        TF_MASTER_METHOD(PartialRunSetup), TF_MASTER_METHOD(MakeCallable),
        TF_MASTER_METHOD(RunCallable), TF_WORKER_METHOD(CreateWorkerSession),
        TF_WORKER_METHOD(RegisterGraph), TF_WORKER_METHOD(RunGraph), TF_WORKER_METHOD(RecvTensor),
        TF_WORKER_METHOD(RecvBuf), TF_OWN_METHOD(ReadChunk)}) {
    int refused = 0;
    for (int i = 0; i < 20; ++i) {
      std::vector<uint8_t> noise(1 + random() % 40);
      for (uint8_t& byte : noise) byte = random() % (i % 2 == 0 ? 32 : 256);
      const absl::Status status =
          Call(method, rpc::Payload::OfBytes(Tensor::Vector(noise), 0, noise.size())).status();
      EXPECT_FALSE(absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status)) << status;
      refused += !status.ok();
    }
    EXPECT_GT(refused, 10) << method;
  }
  EXPECT_TRUE(Call(TF_WORKER_METHOD(GetStatus), rpc::Payload()).ok());
}

}  // namespace
}  // namespace headrace
