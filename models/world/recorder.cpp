#include "models/world/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/world/clocks.hpp"
#include "models/world/service_call.hpp"

namespace locksim::world {

Recorder::Recorder(World& world, std::vector<Record>& records) : world_(world), records_(records) {
  records_.clear();
}

Record& Recorder::global(RecordKind kind) {
  if (!world_.running()) return after_the_end_;
  return records_.emplace_back(Record{.at = time_of(world_.now()), .kind = kind});
}

Record& Recorder::client(RecordKind kind, int client, Lane lane) {
  Record& record = global(kind);
  record.actor = world_.client_name(client);
  record.clock_offset = value_of(offset_of(world_.process_at(client).clock));
  const auto& tasks = world_.state.clients[client].tasks;
  const auto task = std::ranges::find(tasks, lane, &Task::lane);
  if (lane != main_lane && task != tasks.end()) record.task = world_.program->task_name(task->name);
  return record;
}

Record& Recorder::server(RecordKind kind, int server) {
  Record& record = global(kind);
  record.actor = world_.server_name(server);
  record.clock_offset = value_of(offset_of(world_.state.servers[server].clock));
  return record;
}

Record& Recorder::holdings(RecordKind kind, int server) {
  Record& record = this->server(kind, server);
  const Term data = world_.state.servers[server].data;
  record.keys.emplace();
  for (const Holding& holding : service_of(world_, server).holdings(decode(data.shape->text))) {
    HeldKey key{spell(holding.key, data.refs), spell(holding.value, data.refs)};
    for (const std::string& claim : holding.claims) {
      const auto atom = as_atom(claim);
      if (atom) key.owners.push_back(owners_[data.refs[atom->number].id]);
    }
    if (const auto timer = as_atom(holding.timer)) {
      key.expires = time_of(data.refs[timer->number].id);
    } else if (holding.deadline) {
      key.expires =
          value_of(resolve(*holding.deadline, data.refs)) - wall_epoch - record.clock_offset;
    }
    record.keys->push_back(std::move(key));
  }
  return record;
}

Record& Recorder::at_client(RecordKind kind, int client, const Exchange& exchange) {
  Record& record = this->client(kind, client, exchange.lane);
  record.peer = world_.server_name(exchange.server);
  address(record, client, exchange);
  return record;
}

Record& Recorder::at_server(RecordKind kind, int client, const Exchange& exchange) {
  const bool changes_data = kind == RecordKind::execute || kind == RecordKind::close;
  Record& record = changes_data ? holdings(kind, exchange.server) : server(kind, exchange.server);
  record.peer = world_.client_name(client);
  address(record, client, exchange);
  return record;
}

void Recorder::address(Record& record, int client, const Exchange& exchange) {
  const auto [connection, is_new] =
      connections_.try_emplace({client, exchange.server, exchange.lane}, connection_count_);
  if (is_new) ++connection_count_;
  record.connection = connection->second;
  record.message = exchange.message;
  if (exchange.message != exchange.request_message) record.request = exchange.request_message;
  using enum Exchange::Stage;
  if (exchange.stage == request) record.command = spell(exchange.payload);
  if (exchange.stage == reply || exchange.stage == push) record.reply = spell(exchange.payload);
}

void Recorder::move_connection(int client, int server, Lane from, Lane to) {
  auto entry = connections_.extract({client, server, from});
  if (entry) connections_[{client, server, to}] = entry.mapped();
}

Millis Recorder::value_of(const Sum& sum) {
  constexpr auto farthest = static_cast<double>(farthest_deadline);
  return std::llround(std::clamp(world_.step->bounds(sum).min, -farthest, farthest));
}
Millis Recorder::time_of(Instant instant) { return value_of(Sum::of_instant(instant)); }

Value Recorder::spell(Term term) { return spell(decode(term.shape->text), term.refs); }

Value Recorder::spell(Value value, const Ref* refs) {
  value.number = world_.step->bounds(resolve(value.number, refs)).min;
  value.text = spell(value.text, refs);
  for (Value& item : value.items) item = spell(std::move(item), refs);
  for (auto& [key, field] : value.fields) {
    key = spell(std::move(key), refs);
    field = spell(std::move(field), refs);
  }
  return value;
}

std::string Recorder::spell(const std::string& text, const Ref* refs) {
  const auto name = [&](Atom atom) {
    const std::uint32_t id = refs[atom.number].id;
    if (atom.kind != AtomKind::token) return fmt::to_string(time_of(id));
    const std::string& owner = owners_[id];
    std::string& known = token_names_[id];
    // The dash keeps the first token of "r1" apart from the eleventh of "r".
    const bool ends_in_digit = !owner.empty() && std::isdigit(owner.back()) != 0;
    if (known.empty()) {
      known = fmt::format("{}{}{}", owner, ends_in_digit ? "-" : "", ++tokens_named_[owner]);
    }
    return known;
  };
  return spell_out(text, name,
                   [&](const Sum& sum) { return world_.step->bounds(resolve(sum, refs)).min; });
}

}  // namespace locksim::world
