#include "tensorflow/core/distributed_runtime/server.h"

#include <cstdio>

#include "absl/strings/strip.h"
#include "tensorflow/core/common_runtime/local_session.h"
#include "tensorflow/core/distributed_runtime/interfaces.h"
#include "tensorflow/core/distributed_runtime/master.h"
#include "tensorflow/core/distributed_runtime/remote_session.h"
#include "tensorflow/core/distributed_runtime/worker.h"

namespace headrace {
namespace {

constexpr std::string_view kScheme = "grpc://";

// What this process holds of each target.
struct Targets {
  static Targets& Get() {
    static auto& targets = *new Targets;
    return targets;
  }

  std::mutex mutex;
  std::map<std::string, std::weak_ptr<Master>> masters;
  std::list<std::weak_ptr<Session>> local_sessions;
};

void WarnOfOpenPort(const std::string& address) {
  static std::once_flag warned;
  std::call_once(warned, [&] {
    std::fprintf(stderr,
                 "Warning: the server at %s has no TLS, and runs any graph for whoever can reach "
                 "it. Set HEADRACE_TLS_CA, HEADRACE_TLS_CERT and HEADRACE_TLS_KEY.\n",
                 address.c_str());
  });
}

absl::Status RefuseCompression(const tensorflow::RPCOptions& options) {
  if (options.compression_algorithm().empty() && options.compression_level() == 0) {
    return absl::OkStatus();
  }
  return errors::Unimplemented(
      "RPCOptions.compression_algorithm and compression_level are not supported");
}

class GrpcServer final : public Server {
 public:
  ~GrpcServer() override { Stop(); }

  absl::Status Init(const tensorflow::ServerDef& definition) {
    const bool has_verbs = definition.protocol() == "grpc+verbs";
    if (!has_verbs && definition.protocol() != "grpc") {
      return errors::NotFound("No server factory serves the protocol '", definition.protocol(),
                              "': there are grpc and grpc+verbs");
    }
    TF_ASSIGN_OR_RETURN(const rpc::Settings settings, rpc::Settings::FromEnvironment());
    if (has_verbs && settings.tls) {
      return errors::InvalidArgument(
          "grpc+verbs cannot encrypt tensors, so it is refused with TLS");
    }
    Task task = {definition.default_session_config()};
    TF_RETURN_IF_ERROR(RefuseCompression(task.config.rpc_options()));
    TF_ASSIGN_OR_RETURN(const SessionOptions options, FromProto(task.config));
    TF_ASSIGN_OR_RETURN(task.peers, Peers::Make(definition, settings));
    name_ = task.peers->own_task();
    TF_ASSIGN_OR_RETURN(task.devices, LocalDevices::Make(options, name_));

    const std::string& address = task.peers->own_address();
    const size_t colon = address.rfind(':');
    const char* other_host = std::getenv("HEADRACE_LISTEN_HOST");
    const std::string bound = other_host == nullptr ? address : other_host + address.substr(colon);
    TF_ASSIGN_OR_RETURN(const std::string host, rpc::HostOf(bound));
    TF_ASSIGN_OR_RETURN(const Interfaces interfaces, Interfaces::Of(host));
    std::shared_ptr<rdma::RemoteMemory> memory;
    if (has_verbs) {
      TF_ASSIGN_OR_RETURN(memory, rdma::RemoteMemory::Open(interfaces.others));
    }
    TF_ASSIGN_OR_RETURN(listener_, rpc::Listener::Bind(bound, settings));
    if (!interfaces.is_loopback && !settings.tls) WarnOfOpenPort(bound);
    target_ = absl::StrCat(kScheme, address.substr(0, colon + 1), listener_->port());

    task.transfers = std::make_shared<Transfers>(task.devices, std::move(memory));
    master_ = std::make_shared<Master>(task);
    worker_ = std::make_shared<Worker>(task);
    return absl::OkStatus();
  }

  const std::string& target() const override { return target_; }

  absl::Status Start() override {
    const std::lock_guard lock(mutex_);
    if (listener_ == nullptr) return errors::FailedPrecondition("Server has stopped.");
    if (std::exchange(has_started_, true)) return absl::OkStatus();
    rpc::Handlers handlers;
    master_->AddHandlers(handlers);
    worker_->AddHandlers(handlers);
    listener_->Serve(std::move(handlers));
    const std::lock_guard listing(Targets::Get().mutex);
    Targets::Get().masters[target_] = master_;
    return absl::OkStatus();
  }

  void Stop() override {
    const std::lock_guard lock(mutex_);
    if (worker_ == nullptr) return;
    if (has_started_) {
      const std::lock_guard listing(Targets::Get().mutex);
      Targets::Get().masters.erase(target_);
    }
    const absl::Status reason = errors::Unavailable("Task ", name_, " has been stopped");
    master_->Stop(reason);
    worker_->Stop(reason);
    listener_.reset();
    master_.reset();
    worker_.reset();
    has_stopped_ = true;
  }

  absl::Status Join(const RunOptions& options) override {
    Cancellation interrupted;
    Waiter waiter(options, interrupted);
    while (!has_stopped_) TF_RETURN_IF_ERROR(waiter.Sleep(std::chrono::milliseconds(1)));
    return absl::OkStatus();
  }

 private:
  std::string name_;
  std::string target_;
  std::mutex mutex_;
  bool has_started_ = false;
  std::atomic<bool> has_stopped_ = false;
  std::shared_ptr<Master> master_;
  std::shared_ptr<Worker> worker_;
  std::unique_ptr<rpc::Listener> listener_;
};

absl::StatusOr<std::shared_ptr<rpc::Channel>> ChannelToMaster(std::string_view target) {
  if (!absl::ConsumePrefix(&target, kScheme)) {
    return errors::NotFound("No session factory serves the target '", target,
                            "': it must be empty, or grpc://host:port");
  }
  TF_ASSIGN_OR_RETURN(rpc::Settings settings, rpc::Settings::FromEnvironment());
  return rpc::Channel::Open("The master", std::string(target), std::move(settings));
}

absl::StatusOr<tensorflow::ConfigProto> ConfigOf(const SessionOptions& options) {
  tensorflow::ConfigProto config;
  if (!config.ParseFromString(options.proto)) {
    return errors::InvalidArgument("Malformed ConfigProto");
  }
  if (options.target.empty() && !config.cluster_def().job().empty()) {
    return errors::InvalidArgument("ConfigProto.cluster_def needs a grpc:// target");
  }
  if (!options.target.empty()) TF_RETURN_IF_ERROR(RefuseCompression(config.rpc_options()));
  return config;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Make(std::string_view definition) {
  tensorflow::ServerDef proto;
  if (!proto.ParseFromString(definition)) return errors::InvalidArgument("Malformed ServerDef");
  auto server = std::make_unique<GrpcServer>();
  TF_RETURN_IF_ERROR(server->Init(proto));
  return server;
}

absl::StatusOr<std::shared_ptr<Session>> NewSession(const SessionOptions& options,
                                                    const Graph& graph, std::mutex& graph_mutex) {
  TF_ASSIGN_OR_RETURN(const tensorflow::ConfigProto config, ConfigOf(options));
  Targets& targets = Targets::Get();
  if (options.target.empty()) {
    TF_ASSIGN_OR_RETURN(const std::shared_ptr<Session> session,
                        NewLocalSession(options, graph, graph_mutex));
    const std::lock_guard lock(targets.mutex);
    targets.local_sessions.remove_if([](const auto& known) { return known.expired(); });
    targets.local_sessions.push_back(session);
    return session;
  }
  TF_ASSIGN_OR_RETURN(const auto channel, ChannelToMaster(options.target));
  std::unique_lock lock(targets.mutex);
  const auto found = targets.masters.find(options.target);
  const std::shared_ptr<Master> master =
      found == targets.masters.end() ? nullptr : found->second.lock();
  lock.unlock();
  if (master != nullptr && !config.rpc_options().use_rpc_for_inprocess_master()) {
    return master->NewSession(config, options.target, graph, graph_mutex);
  }
  const auto connect = [channel, config, &graph, &graph_mutex](const RunOptions& wait) {
    return ConnectToMaster(channel, config, graph, graph_mutex, wait);
  };
  return std::make_shared<DeferredSession>(connect, options.timeout);
}

absl::Status Reset(const SessionOptions& options, const std::vector<std::string>& containers,
                   const RunOptions& wait) {
  TF_ASSIGN_OR_RETURN(const tensorflow::ConfigProto config, ConfigOf(options));
  if (options.target.empty()) {  // Each of these sessions has containers of its own.
    std::unique_lock lock(Targets::Get().mutex);
    const auto sessions = std::exchange(Targets::Get().local_sessions, {});
    lock.unlock();
    for (const std::weak_ptr<Session>& known : sessions) {
      if (const std::shared_ptr<Session> session = known.lock()) session->Close();
    }
    return absl::OkStatus();
  }
  TF_ASSIGN_OR_RETURN(const auto channel, ChannelToMaster(options.target));
  tensorflow::ResetRequest request;
  request.mutable_container()->Add(containers.begin(), containers.end());
  *request.mutable_device_filters() = config.device_filters();
  RunOptions timed = wait;
  timed.timeout = options.timeout;
  return CallWhenUp(TF_MASTER_METHOD(Reset), {{channel, rpc::Payload::Encode(request)}}, timed)
      .status();
}

}  // namespace headrace
