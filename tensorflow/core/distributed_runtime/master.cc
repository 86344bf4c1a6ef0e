#include "tensorflow/core/distributed_runtime/master.h"

#include "tensorflow/core/common_runtime/local_session.h"
#include "tensorflow/core/common_runtime/partial_run.h"
#include "tensorflow/core/distributed_runtime/grpc_cluster.h"
#include "tensorflow/core/graph/device_name.h"
#include "tensorflow/core/graph/legacy/upgrade.h"
#include "tensorflow/core/graph/serialization/append.h"

namespace headrace {
namespace {

template <typename Message>
Signature SignatureIn(const Message& message) {
  return {{},
          {message.fetch().begin(), message.fetch().end()},
          {message.target().begin(), message.target().end()}};
}

}  // namespace

struct Master::Client {
  ~Client() {
    if (session != nullptr) session->Close();  // Whoever else holds it must not see the graph go.
  }

  // Runs a whole signature, or else a part of `partial_run`.
  absl::StatusOr<Tensors> Run(const Signature& signature, const std::string& partial_run,
                              Tensors feeds, const tensorflow::RunOptions& proto,
                              Cancellation& call_ended, tensorflow::RunMetadata& metadata_proto) {
    TF_ASSIGN_OR_RETURN(RunOptions options, FromProto(proto));
    options.cancellation = &call_ended;
    std::vector<Tensor> values;
    for (rpc::NamedTensor& feed : feeds) values.push_back(std::move(feed.tensor));
    std::vector<Tensor> fetches;
    if (partial_run.empty()) {
      RunMetadata metadata;
      TF_ASSIGN_OR_RETURN(const auto callable, session->Prepare(signature));
      TF_RETURN_IF_ERROR(session->Run(*callable, values, fetches, options, &metadata));
      TF_RETURN_IF_ERROR(ToProto(metadata, metadata_proto));
    } else {
      TF_RETURN_IF_ERROR(partial_runs.Continue(partial_run, signature, values, fetches, options));
    }
    Tensors named;
    for (size_t i = 0; i < fetches.size(); ++i) {
      named.push_back({signature.fetches[i], std::move(fetches[i])});
    }
    return named;
  }

  std::mutex mutex;  // Guards the next four.
  Graph graph;
  int64_t graph_version = 0;
  int64_t last_callable = 0;
  std::map<int64_t, tensorflow::CallableOptions> callables;

  std::shared_ptr<DeferredSession> session;
  PartialRuns partial_runs;
};

absl::StatusOr<std::shared_ptr<DeferredSession>> Master::NewSession(
    const tensorflow::ConfigProto& given, std::string target, const Graph& graph,
    std::mutex& graph_mutex) {
  tensorflow::ConfigProto config = task_.config;
  if (!given.device_filters().empty()) config.clear_device_filters();
  config.MergeFrom(given);
  TF_ASSIGN_OR_RETURN(const SessionOptions options, FromProto(config));
  const auto connect = [task = task_, config, options, target = std::move(target), &graph,
                        &graph_mutex](const RunOptions& wait) {
    absl::StatusOr<std::shared_ptr<Cluster>> cluster = JoinCluster(task, config, target, wait);
    return cluster.ok() ? NewLocalSession(options, graph, graph_mutex, *std::move(cluster))
                        : cluster.status();
  };
  const auto session = std::make_shared<DeferredSession>(connect, options.timeout);
  const std::lock_guard lock(mutex_);
  TF_RETURN_IF_ERROR(stopped_);
  sessions_.remove_if([](const auto& known) { return known.expired(); });
  sessions_.push_back(session);
  return session;
}

void Master::AddHandlers(rpc::Handlers& handlers) {
  handlers[TF_MASTER_METHOD(CreateSession)] = Unary(this, &Master::CreateSession);
  handlers[TF_MASTER_METHOD(ExtendSession)] = Unary(this, &Master::ExtendSession);
  handlers[TF_MASTER_METHOD(PartialRunSetup)] = Unary(this, &Master::PartialRunSetup);
  handlers[TF_MASTER_METHOD(RunStep)] = [this](const auto& call) { return RunStep(*call); };
  handlers[TF_MASTER_METHOD(MakeCallable)] = Unary(this, &Master::MakeCallable);
  handlers[TF_MASTER_METHOD(RunCallable)] = [this](const auto& call) { return RunCallable(*call); };
  handlers[TF_MASTER_METHOD(ReleaseCallable)] = Unary(this, &Master::ReleaseCallable);
  handlers[TF_MASTER_METHOD(ListDevices)] = Unary(this, &Master::ListDevices);
  handlers[TF_MASTER_METHOD(CloseSession)] = Unary(this, &Master::CloseSession);
  handlers[TF_MASTER_METHOD(Reset)] = Unary(this, &Master::Reset);
  handlers[TF_OWN_METHOD(LeaseSession)] =
      LeaseHandler([self = weak_from_this()](const std::string& handle) {
        if (const std::shared_ptr<Master> master = self.lock()) master->EndClient(handle);
      });
}

void Master::Stop(const absl::Status& reason) {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = reason;
  }
  EndSessions(reason);
}

absl::Status Master::CreateSession(const tensorflow::CreateSessionRequest& request,
                                   tensorflow::CreateSessionResponse& reply, const RunOptions&) {
  const auto client = std::make_shared<Client>();
  TF_ASSIGN_OR_RETURN(GraphDef stored, FromProto(request.graph_def()));
  TF_RETURN_IF_ERROR(UpgradeLegacyOps(stored));
  TF_RETURN_IF_ERROR(AppendNodes(stored, client->graph));
  TF_ASSIGN_OR_RETURN(client->session,
                      NewSession(request.config(), request.target(), client->graph, client->mutex));
  reply.set_session_handle(NewHandle());
  const std::lock_guard lock(mutex_);
  clients_[reply.session_handle()] = client;
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<Master::Client>> Master::FindClient(const std::string& handle) {
  const std::lock_guard lock(mutex_);
  TF_RETURN_IF_ERROR(stopped_);
  if (const auto found = clients_.find(handle); found != clients_.end()) return found->second;
  return errors::Aborted(
      "Task ", task_.peers->own_task(), ": Session ", handle, " is not found. ",
      "The master has been restarted or reset, or has lost touch with the client");
}

absl::Status Master::ExtendSession(const tensorflow::ExtendSessionRequest& request,
                                   tensorflow::ExtendSessionResponse& reply, const RunOptions&) {
  TF_ASSIGN_OR_RETURN(const auto client, FindClient(request.session_handle()));
  TF_ASSIGN_OR_RETURN(GraphDef stored, FromProto(request.graph_def()));
  TF_RETURN_IF_ERROR(UpgradeLegacyOps(stored));
  const std::lock_guard lock(client->mutex);
  if (request.current_graph_version() != client->graph_version) {
    return errors::Aborted("Current version is ", client->graph_version, " but caller expected ",
                           request.current_graph_version());
  }
  TF_RETURN_IF_ERROR(AppendNodes(stored, client->graph));
  reply.set_new_graph_version(++client->graph_version);
  return absl::OkStatus();
}

absl::Status Master::PartialRunSetup(const tensorflow::PartialRunSetupRequest& request,
                                     tensorflow::PartialRunSetupResponse& reply,
                                     const RunOptions& options) {
  TF_RETURN_IF_ERROR(requests_.Admit(request.request_id()));
  TF_ASSIGN_OR_RETURN(const auto client, FindClient(request.session_handle()));
  Signature signature = SignatureIn(request);
  signature.feeds.assign(request.feed().begin(), request.feed().end());
  TF_ASSIGN_OR_RETURN(auto run, client->session->StartPartialRun(signature, options));
  reply.set_partial_run_handle(client->partial_runs.Add(std::move(run)));
  return absl::OkStatus();
}

absl::Status Master::RunStep(rpc::IncomingCall& call) {
  tensorflow::RunStepRequest request;
  TF_ASSIGN_OR_RETURN(Tensors feeds, call.request().Decode(request, kRunStepFeeds,
                                                           task_.devices->host().allocator()));
  TF_RETURN_IF_ERROR(requests_.Admit(request.request_id()));
  TF_ASSIGN_OR_RETURN(const auto client, FindClient(request.session_handle()));
  Signature signature = SignatureIn(request);
  for (const rpc::NamedTensor& feed : feeds) signature.feeds.push_back(feed.name);
  tensorflow::RunStepResponse reply;
  const auto fetches = client->Run(signature, request.partial_run_handle(), std::move(feeds),
                                   request.options(), call.ended(), *reply.mutable_metadata());
  return ReplyToRun(call, request.store_errors_in_response_body(), reply, kRunStepFetches, fetches);
}

absl::Status Master::MakeCallable(const tensorflow::MakeCallableRequest& request,
                                  tensorflow::MakeCallableResponse& reply, const RunOptions&) {
  TF_RETURN_IF_ERROR(requests_.Admit(request.request_id()));
  const tensorflow::CallableOptions& options = request.options();
  if (!options.tensor_connection().empty() || !options.feed_devices().empty() ||
      !options.fetch_devices().empty()) {
    return errors::Unimplemented(
        "CallableOptions.tensor_connection, feed_devices and fetch_devices are not supported");
  }
  TF_ASSIGN_OR_RETURN(const auto client, FindClient(request.session_handle()));
  const std::lock_guard lock(client->mutex);
  reply.set_handle(++client->last_callable);
  client->callables[reply.handle()] = options;
  return absl::OkStatus();
}

absl::Status Master::RunCallable(rpc::IncomingCall& call) {
  tensorflow::RunCallableRequest request;
  TF_ASSIGN_OR_RETURN(Tensors feeds, call.request().Decode(request, kRunCallableFeeds,
                                                           task_.devices->host().allocator()));
  TF_RETURN_IF_ERROR(requests_.Admit(request.request_id()));
  TF_ASSIGN_OR_RETURN(const auto client, FindClient(request.session_handle()));
  std::unique_lock lock(client->mutex);
  const auto found = client->callables.find(request.handle());
  if (found == client->callables.end()) {
    return errors::InvalidArgument("No such callable handle: ", request.handle());
  }
  const tensorflow::CallableOptions callable = found->second;
  lock.unlock();
  Signature signature = SignatureIn(callable);
  signature.feeds.assign(callable.feed().begin(), callable.feed().end());
  tensorflow::RunCallableResponse reply;
  TF_ASSIGN_OR_RETURN(const Tensors fetches,
                      client->Run(signature, "", std::move(feeds), callable.run_options(),
                                  call.ended(), *reply.mutable_metadata()));
  call.Reply(rpc::Payload::Encode(reply, kRunCallableFetches, fetches));
  return absl::OkStatus();
}

absl::Status Master::ReleaseCallable(const tensorflow::RunCallableRequest& request, Empty&,
                                     const RunOptions&) {
  TF_ASSIGN_OR_RETURN(const auto client, FindClient(request.session_handle()));
  const std::lock_guard lock(client->mutex);
  client->callables.erase(request.handle());
  return absl::OkStatus();
}

absl::Status Master::ListDevices(const tensorflow::SessionRequest& request,
                                 tensorflow::ListDevicesResponse& reply,
                                 const RunOptions& options) {
  auto client = std::make_shared<Client>();
  if (request.session_handle().empty()) {
    TF_ASSIGN_OR_RETURN(client->session, NewSession({}, "", client->graph, client->mutex));
  } else {
    TF_ASSIGN_OR_RETURN(client, FindClient(request.session_handle()));
  }
  TF_ASSIGN_OR_RETURN(const auto devices, client->session->ListDevices(options));
  for (const DeviceAttributes& device : devices) {
    const bool is_local = TaskOf(device.name) == TaskOf(devices[0].name);
    ToProto(device, *(is_local ? reply.add_local_device() : reply.add_remote_device()));
  }
  return absl::OkStatus();
}

absl::Status Master::CloseSession(const tensorflow::SessionRequest& request, Empty&,
                                  const RunOptions&) {
  EndClient(request.session_handle());
  return absl::OkStatus();
}

absl::Status Master::Reset(const tensorflow::ResetRequest& request, Empty&,
                           const RunOptions& options) {
  Peers& peers = *task_.peers;
  TF_ASSIGN_OR_RETURN(const auto tasks, peers.Others(request.device_filters()));
  TF_ASSIGN_OR_RETURN(const bool is_admitted, Admits(request.device_filters(), peers.own_task()));
  EndSessions(errors::Aborted("Task ", peers.own_task(), " has been reset"));
  if (is_admitted) task_.devices->Reset({request.container().begin(), request.container().end()});
  std::vector<Request> requests;
  for (const std::string& task : tasks) {
    TF_ASSIGN_OR_RETURN(auto channel, peers.ChannelTo(task));
    requests.push_back({std::move(channel), rpc::Payload::Encode(request)});
  }
  return CallWhenUp(TF_WORKER_METHOD(CleanupAll), requests, options).status();
}

void Master::EndClient(const std::string& handle) {
  std::unique_lock lock(mutex_);
  const auto client = clients_.extract(handle);
  lock.unlock();
  if (client) client.mapped()->session->Close();
}

void Master::EndSessions(const absl::Status& reason) {
  std::unique_lock lock(mutex_);
  const auto clients = std::exchange(clients_, {});
  const auto sessions = std::exchange(sessions_, {});
  lock.unlock();
  for (const std::weak_ptr<DeferredSession>& known : sessions) {
    if (const auto session = known.lock()) session->End(reason);
  }
}

}  // namespace headrace
