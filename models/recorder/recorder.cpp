#include "models/recorder/recorder.hpp"

#include <fmt/format.h>

#include "models/world/clocks.hpp"
#include "models/world/servers/service_call.hpp"

namespace locksim::world {
namespace {

std::optional<RecordKind> record_kind(Report report) {
  switch (report) {
    using enum Report;
    case attempt:
      return RecordKind::attempt;
    case failed:
      return RecordKind::failed;
    case gave_up:
      return RecordKind::gave_up;
    case granted:
      return RecordKind::granted;
    case reentered:
    case renewed:
      return RecordKind::renewed;
    case lost:
      return RecordKind::lost;
    case enter:
      return RecordKind::enter;
    case downgrade:
      return RecordKind::downgrade;
    case leave:
      return RecordKind::leave;
    case releasing:
      return RecordKind::releasing;
    case note:
      return RecordKind::note;
    case queueing:
    case released:
    case broke:
      break;
  }
  return std::nullopt;
}

RecordKind record_kind(const Fault& clock_fault) {
  if (clock_fault.kind == FaultKind::clock_drift) return RecordKind::clock_drift;
  return clock_fault.kind == FaultKind::clock_skew ? RecordKind::clock_skew
                                                   : RecordKind::clock_jump;
}

RecordKind record_kind(const ClientChanged& change) {
  switch (change.kind) {
    using enum ClientChanged::Kind;
    case started:
      return RecordKind::start;
    case paused:
      return RecordKind::pause;
    case resumed:
      return RecordKind::resume;
    case crashed:
      return RecordKind::crash;
    case task_died:
      return RecordKind::thread_death;
    case interrupted:
      return RecordKind::interrupt;
    case main_finished:
    case main_died:
      return RecordKind::finish;
    case clock_stepped:
    case clock_drifts:
      break;
  }
  return record_kind(*change.fault);
}

/// With whether the server's data may have changed.
std::pair<RecordKind, bool> record_kind(const ServerChanged& change) {
  switch (change.kind) {
    using enum ServerChanged::Kind;
    case timer_fired:
      return {RecordKind::expire, true};
    case evicted:
      return {RecordKind::evict, true};
    case disk_fell_behind:
      return {RecordKind::snapshot, false};
    case crashed:
      return {RecordKind::crash, true};
    case restarted:
      return {RecordKind::restart, true};
    case stalled:
      return {RecordKind::stall, false};
    case woke:
      return {RecordKind::wake, false};
    case partitioned:
      return {RecordKind::partition, false};
    case cut_from_client:
    case cut_from_server:
    case cut_from_sentinels:
      return {RecordKind::cut, false};
    case healed:
      return {RecordKind::heal, false};
    case failover_ordered:
      return {RecordKind::manual_failover, false};
    case promoted:
      return {RecordKind::promote, true};
    case followed:
      return {RecordKind::follow, false};
    case demoted:
      return {RecordKind::demote, false};
    case stopped_serving:
      return {RecordKind::stop_serving, false};
    case clock_stepped:
      return {record_kind(*change.fault), true};
    case clock_drifts:
      break;
  }
  return {RecordKind::clock_drift, false};
}

const char* reason_for(Loss loss) {
  switch (loss) {
    using enum Loss;
    case fault:
      return "lost";
    case vanished:
      return "lost on the way";
    case server_down:
      return "server down";
    case not_a_master:
      return "not a master";
    case connection_gone:
      return "connection gone";
    case timed_out:
      return "timed out";
    case connection_broke:
      return "connection lost";
    case none:
      break;
  }
  return "";
}

}  // namespace

Recorder::Recorder(World& world, std::vector<Record>& records)
    : world_(world), records_(records), speller_(world) {
  observe<ClientChanged, Reported, MessageChanged, ConnectionMoved, RequestRan, ServerChanged,
          WriteChanged, TokenMade, QuietPassed, Violated>();
}

template <class... Observations>
void Recorder::observe() {
  (world_.observe<Observations>([this](const Observations& observation) {
    if (world_.running()) on(observation);
  }),
   ...);
}

void Recorder::clear() {
  records_.clear();
  speller_.clear();
  connections_.clear();
  messages_ = connection_count_ = 0;
}

void Recorder::on(const ClientChanged& change) {
  using enum ClientChanged::Kind;
  if (change.kind == main_died) return;
  Record& record = add_for_client(record_kind(change), change.client,
                                  change.kind == task_died ? *change.task : main_connection);
  describe_fault(record, change.fault, change.until, change.size);
  if (change.kind == started && world_.setup.clients[change.client].newcomer) record.text = "probe";
  const bool of_one_task = change.kind == paused ? change.fault->task != TaskFilter::whole_process
                                                 : change.kind == resumed && change.task &&
                                                       !world_.runs_alone(change.client);
  if (of_one_task) record.task = change.task == main_connection ? "main" : "background";
}

void Recorder::on(const Reported& report) {
  const ActionPattern& action = report.action;
  const auto kind = record_kind(action.report);
  const Term lease = world_.fill(action.lease_pattern, report.task);
  const Term token = world_.fill(action.token_pattern, report.task);
  if (!kind || (action.report == Report::reentered && lease.is_nil())) return;
  Record& record = add_for_client(*kind, report.client, report.task.connection);
  if (action.report == Report::note) {
    record.text = speller_.spell(world_.fill(action.value_pattern, report.task)).text;
    return;
  }
  record.key = world_.setup.clients[report.client].group->keys[action.key];
  if (action.report == Report::enter) record.text = action.reads ? "read" : "write";
  if (!token.is_nil()) record.token = speller_.spell(token).number.constant;
  if (!lease.is_nil()) {
    record.until = speller_.value_of(true_time_of(world_, report.client, number_in(lease)));
  }
}

void Recorder::on(const MessageChanged& change) {
  using enum MessageChanged::Kind;
  Message& message = change.message;
  const bool inbound = message.is_inbound();
  if (message.stage == Message::Stage::close) return;
  if (change.kind == sent) {
    message.number = messages_++;
    if (inbound) message.request_number = message.number;
    if (inbound) return void(add_at_client(RecordKind::send, change.client, message));
    const bool is_push = message.stage == Message::Stage::push;
    return void(
        add_at_server(is_push ? RecordKind::push : RecordKind::answer, change.client, message));
  }
  if (change.kind == given_up) {
    Record& record = add_at_client(RecordKind::timeout, change.client,
                                   {.server = message.server,
                                    .connection = message.connection,
                                    .stage = Message::Stage::failure,
                                    .request_number = message.request_number});
    record.text = reason_for(change.loss);
    return;
  }
  const RecordKind kind = change.kind == received  ? RecordKind::receive
                          : change.kind == refused ? RecordKind::refuse
                          : change.kind == held    ? RecordKind::hold
                          : change.kind == delayed ? RecordKind::delay
                                                   : RecordKind::drop;
  Record& record = inbound ? add_at_server(kind, change.client, message)
                           : add_at_client(kind, change.client, message);
  record.text = reason_for(change.loss);
  describe_fault(record, change.fault, change.kind == delayed ? message.due : no_instant);
}

void Recorder::on(const ConnectionMoved& move) {
  auto entry = connections_.extract({move.client, move.server, move.from});
  if (entry && move.to) connections_[{move.client, move.server, *move.to}] = entry.mapped();
}

void Recorder::on(const RequestRan& request) {
  const bool closes = request.message.stage == Message::Stage::close;
  Record& record =
      add_for_server(closes ? RecordKind::close : RecordKind::execute, request.message.server);
  list_holdings(record, request.message.server);
  record.peer = world_.client_name(request.client);
  record.wrote = request.wrote;
  address(record, request.client, request.message);
}

void Recorder::on(const ServerChanged& change) {
  using enum ServerChanged::Kind;
  const auto [kind, changes_data] = record_kind(change);
  Record& record = add_for_server(kind, change.server);
  if (changes_data) list_holdings(record, change.server);
  describe_fault(record, change.fault, change.until, change.size);
  record.wrote = change.wrote;
  if (change.peer != nobody) {
    record.peer = change.kind == cut_from_client      ? world_.client_name(change.peer)
                  : change.kind == cut_from_sentinels ? "sentinels"
                                                      : world_.server_name(change.peer);
  }
  if (change.kind == crashed && change.fault->power_loss) record.text = "power loss";
  if (change.kind != restarted) return;
  const char* kept = world_.state.servers[change.server].lost_writes ? "snapshot" : "everything";
  record.text = world_.scenario.deployment.persistence == Persistence::none ? "empty" : kept;
}

void Recorder::on(const WriteChanged& change) {
  using enum WriteChanged::Kind;
  if (change.kind == sent) {
    change.write.record = static_cast<int>(records_.size()) - 1;
    return;
  }
  const RecordKind kind = change.kind == applied   ? RecordKind::replicate
                          : change.kind == delayed ? RecordKind::delay
                                                   : RecordKind::drop;
  Record& record = add_for_server(kind, change.replica);
  record.peer = world_.server_name(world_.state.servers[change.replica].upstream);
  if (change.kind == delayed) describe_fault(record, change.fault, change.write.due);
  if (change.kind == lost) record.text = "replication lost in the crash";
  if (change.kind != applied) return;
  list_holdings(record, change.replica);
  record.request = change.write.record;
  if (change.write.full_sync) record.text = "full sync";
}

void Recorder::on(const Violated& violation) {
  Record& record = violation.client == nobody
                       ? add(RecordKind::violation)
                       : add_for_client(RecordKind::violation, violation.client);
  if (violation.against != nobody) record.peer = world_.client_name(violation.against);
  const auto as_text = [this](Term term) {
    const Value value = speller_.spell(term);
    return value.kind == Value::Kind::number ? to_text(value.number) : value.text;
  };
  record.key = as_text(violation.key);
  if (violation.describe) record.text = violation.describe(as_text);
}

Record& Recorder::add(RecordKind kind) {
  return records_.emplace_back(Record{.at = speller_.time_of(world_.now()), .kind = kind});
}

Record& Recorder::add_for_client(RecordKind kind, int client, ConnectionId task) {
  Record& record = add(kind);
  record.actor = world_.client_name(client);
  record.clock_offset = speller_.value_of(number_in(world_.process_at(client).clock.offset));
  const Task* running = world_.state.clients[client].task(task);
  if (running != nullptr && !running->is_main())
    record.task = world_.program->task_name(running->name);
  return record;
}

Record& Recorder::add_for_server(RecordKind kind, int server) {
  Record& record = add(kind);
  record.actor = world_.server_name(server);
  record.clock_offset = speller_.value_of(number_in(world_.state.servers[server].clock.offset));
  return record;
}

Record& Recorder::add_at_client(RecordKind kind, int client, const Message& message) {
  Record& record = add_for_client(kind, client, message.connection);
  record.peer = world_.server_name(message.server);
  address(record, client, message);
  return record;
}

Record& Recorder::add_at_server(RecordKind kind, int client, const Message& message) {
  Record& record = add_for_server(kind, message.server);
  record.peer = world_.client_name(client);
  address(record, client, message);
  return record;
}

void Recorder::address(Record& record, int client, const Message& message) {
  const auto [connection, is_new] =
      connections_.try_emplace({client, message.server, message.connection}, connection_count_);
  if (is_new) ++connection_count_;
  record.connection = connection->second;
  record.message = message.number;
  if (message.number != message.request_number) record.request = message.request_number;
  using enum Message::Stage;
  if (message.stage == request) record.command = speller_.spell(message.payload);
  if (message.stage == reply || message.stage == push)
    record.reply = speller_.spell(message.payload);
}

void Recorder::list_holdings(Record& record, int server) {
  const Term data = world_.state.servers[server].data;
  record.keys.emplace();
  for (const Holding& holding : service_of(world_, server).holdings(decode(data.shape->text))) {
    HeldKey key{speller_.spell(holding.key, data.refs), speller_.spell(holding.value, data.refs)};
    for (const std::string& claim : holding.claims) {
      const auto atom = as_atom(claim);
      if (!atom) continue;
      const std::string owner = speller_.owner_of(data.refs[atom->number]);
      if (std::ranges::count(key.owners, owner) == 0) key.owners.push_back(owner);
    }
    if (const auto timer = as_atom(holding.timer)) {
      key.expires = speller_.time_of(data.refs[timer->number].id);
    } else if (holding.deadline) {
      key.expires = speller_.value_of(resolve(*holding.deadline, data.refs)) - wall_epoch -
                    record.clock_offset;
    }
    record.keys->push_back(std::move(key));
  }
}

void Recorder::describe_fault(Record& record, const Fault* fault, Instant until, const Sum* size) {
  if (fault == nullptr) return;
  record.fault = fault->name;
  if (until != no_instant) record.amount = speller_.time_of(until) - record.at;
  if (size != nullptr) record.amount = speller_.value_of(*size);
  if (fault->kind == FaultKind::clock_drift) record.text = fmt::format("{:g}%", fault->rate * 100);
}

}  // namespace locksim::world
