#include "models/encoding/codec.hpp"

#include <algorithm>
#include <numeric>

#include "models/world/fault_budget.hpp"

namespace locksim::world {
namespace {

// How an instant is written, below the numbers of real ones.
enum : std::uint8_t { written_none, written_any_time, first_written_instant };

constexpr std::size_t most_instants = 600;

}  // namespace

Arrangement::Arrangement(const World& world)
    : clients(world.client_count()), servers(world.server_count()) {
  std::iota(clients.begin(), clients.end(), 0);
  std::iota(servers.begin(), servers.end(), 0);
  client_places = clients;
  server_places = servers;
}

void Codec::Names::make_room(std::uint32_t id) {
  new_names.resize(id + 64);
  old_names.resize(id + 64);
  pending.resize(id + 64);
}

class Codec::Writer {
 public:
  Writer(Codec& codec, const Arrangement& order, sim::Snapshot& snapshot)
      : codec_(codec),
        order_(order),
        snapshot_(snapshot),
        next_(codec.buffer_.data()),
        end_(next_ + codec.buffer_.size()) {
    for (Names& names : codec.names_) {
      for (; names.count > 0; names.pending[names.count] = 0)
        names.new_names[names.old_names[--names.count]] = 0;
    }
    snapshot.open_ended = false;
  }

  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(codec_.buffer_.data()),
            reinterpret_cast<const char*>(next_)};
  }

  template <class Number>
  void number(Number value) {
    if (end_ - next_ < 16) [[unlikely]]
      grow();
    if constexpr (sizeof value == 1) {
      *next_++ = static_cast<char8_t>(value);
    } else {
      auto rest =
          static_cast<std::make_unsigned_t<Number>>(value + (std::is_signed_v<Number> ? 1 : 0));
      for (; rest >= 0x80; rest >>= 7U) *next_++ = static_cast<char8_t>(rest | 0x80U);
      *next_++ = static_cast<char8_t>(rest);
    }
  }
  void flags(auto... values) { number(static_cast<std::uint8_t>(pack(values...))); }
  void count(const auto& items) { number(static_cast<std::uint32_t>(items.size())); }
  void client(int index) { number(index == nobody ? nobody : order_.client_places[index]); }
  template <class Index>
  void server(Index index) {
    number(std::cmp_equal(index, nobody) ? index : static_cast<Index>(order_.server_places[index]));
  }
  void past(Instant value) { instant(value, false); }
  void due(Instant value) { instant(value, true); }

  void term(const Term& term) {
    if (term.is_nil()) return number(std::uint8_t{0});
    filled_term(term);
  }
  void filled_term(const Term& term) {
    number(term.shape->id);
    for (const Ref ref : term.atoms()) number(name(ref.kind, ref.id));
    for (const std::uint32_t slot : term.shape->timers) {
      mark_pending(name(Ref::instant, term.refs[slot].id));
    }
  }

  void servers(std::uint16_t set) {
    std::uint16_t placed = 0;
    for (; set != 0; set &= set - 1) placed |= 1U << order_.server_places[std::countr_zero(set)];
    number(placed);
  }

 private:
  [[gnu::noinline]] void grow() {
    const std::ptrdiff_t used = next_ - codec_.buffer_.data();
    codec_.buffer_.resize(2 * codec_.buffer_.size() + 256);
    next_ = codec_.buffer_.data() + used;
    end_ = codec_.buffer_.data() + codec_.buffer_.size();
  }

  std::uint32_t name(Ref::Kind kind, std::uint32_t id) {
    Names& names = codec_.names_[kind];
    if (id >= names.new_names.size()) [[unlikely]]
      names.make_room(id);
    if (names.new_names[id] == 0) {
      names.old_names[names.count] = id;
      names.new_names[id] = ++names.count;
    }
    return names.new_names[id] - 1;
  }
  void mark_pending(std::uint32_t renamed) { codec_.names_[Ref::instant].pending[renamed] = 1; }

  void instant(Instant value, bool pending) {
    if (value == no_instant) return number(written_none);
    if (value == any_time) {
      snapshot_.open_ended = true;
      return number(written_any_time);
    }
    const std::uint32_t renamed = name(Ref::instant, value);
    if (pending) mark_pending(renamed);
    number(renamed + first_written_instant);
  }

  Codec& codec_;
  const Arrangement& order_;
  sim::Snapshot& snapshot_;
  char8_t* next_;
  char8_t* end_;
};

class Codec::Reader {
 public:
  Reader(Codec& codec, std::string_view bytes) : codec_(codec), next_(bytes.data()) {}

  template <class Number>
  Number read() {
    if constexpr (sizeof(Number) == 1) {
      return static_cast<Number>(*next_++);
    } else {
      std::uint64_t value = 0;
      for (unsigned shift = 0;; shift += 7) {
        const auto byte = static_cast<std::uint8_t>(*next_++);
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) return static_cast<Number>(value - (std::is_signed_v<Number> ? 1 : 0));
      }
    }
  }

  template <class Number>
  void number(Number& value) {
    value = read<Number>();
  }
  void flags(auto&... values) {
    const unsigned bits = read<std::uint8_t>();
    std::size_t place = sizeof...(values);
    ((values = (bits >> --place & 1U) != 0), ...);
  }
  void count(auto& items) {
    items.clear();
    items.resize(read<std::uint32_t>());
  }
  void client(int& index) { number(index); }
  void server(auto& index) { number(index); }
  void servers(std::uint16_t& set) { number(set); }
  void past(Instant& value) { due(value); }
  void due(Instant& value) {
    const auto written = read<std::uint32_t>();
    if (written >= first_written_instant) {
      value = use(written - first_written_instant);
    } else {
      value = written == written_none ? no_instant : any_time;
    }
  }

  void term(Term& term) {
    const Shape& shape = shape_with(read<std::uint32_t>());
    Ref* refs = codec_.world_.arena.allocate<Ref>(shape.slots);
    for (std::uint32_t slot = 0; slot < shape.slots; ++slot) {
      const auto id = read<std::uint32_t>();
      refs[slot] = {shape.kinds[slot], id};
      if (shape.kinds[slot] == Ref::token) tokens = std::max(tokens, id + 1);
      if (shape.kinds[slot] == Ref::instant) use(id);
    }
    term = {&shape, refs};
  }

  std::uint32_t tokens = 0;

 private:
  Instant use(Instant instant) {
    if (instant == codec_.uses_.size()) codec_.uses_.push_back(0);
    codec_.uses_[instant] = std::min(codec_.uses_[instant] + 1, 2);
    return instant;
  }

  const Shape& shape_with(std::uint32_t id) {
    std::vector<const Shape*>& shapes = codec_.shapes_;
    if (id >= shapes.size()) shapes.resize(2 * id + 1);
    if (shapes[id] == nullptr) shapes[id] = &codec_.world_.shapes.at(id);
    return *shapes[id];
  }

  Codec& codec_;
  const char* next_;
};

void Codec::save(const Arrangement& order, sim::Snapshot& snapshot) {
  const Setup& setup = world_.setup;
  State& state = world_.state;
  Writer writer(*this, order, snapshot);
  snapshot.fault_counts = static_cast<std::uint32_t>(world_.scenario.faults.size());
  for (std::size_t fault = 0; fault < snapshot.fault_counts; ++fault) {
    writer.number(state.globals.strikes[fault]);
  }
  visit(writer, layout_, state.globals);
  process_numbers_.assign(state.processes.size(), nobody);
  int processes = 0;
  for (const int index : order.clients) {
    Client& client = state.clients[index];
    const bool first_of_process = process_numbers_[client.process] == nobody;
    if (first_of_process) process_numbers_[client.process] = processes++;
    if (!setup.clients[index].alone) writer.number(process_numbers_[client.process]);
    if (first_of_process) visit(writer, layout_, state.processes[client.process]);
    visit(writer, layout_, client);
    if (layout_.outages) {
      writer.servers(client.cuts.decided);
      writer.servers(client.cuts.cut);
    }

    Few<std::uint32_t, 16> messages;
    for (std::uint32_t i = 0; i < client.messages.size(); ++i) {
      const Message& message = client.messages[i];
      messages.push_back(message.connection << 16U | order.server_places[message.server] << 8U | i);
    }
    std::ranges::sort(messages);
    writer.count(messages);
    for (const std::uint32_t key : messages) {
      writer.number(static_cast<std::uint8_t>(key >> 8U));
      visit(writer, layout_, client.messages[key & 0xFFU]);
    }
  }
  for (const int index : order.servers) visit(writer, layout_, state.servers[index]);

  const Names& instants = names_[Ref::instant];
  const Names& quantities = names_[Ref::quantity];
  snapshot.instants = {instants.old_names.data(), instants.count};
  snapshot.pending = {instants.pending.data(), instants.count};
  snapshot.quantities = {quantities.old_names.data(), quantities.count};
  if (instants.count > most_instants) {
    throw sim::CapReached("the programs remember more and more times");
  }
  snapshot.bytes = writer.bytes();
}

bool Codec::saves_as(std::string_view bytes) const {
  Codec other(world_, layout_);
  sim::Snapshot snapshot;
  other.save(Arrangement(world_), snapshot);
  return snapshot.bytes == bytes;
}

void Codec::load(std::string_view bytes) {
  const Setup& setup = world_.setup;
  State& state = world_.state;
  world_.arena.clear();
  uses_.clear();
  Reader reader(*this, bytes);
  for (std::size_t fault = 0; fault < world_.scenario.faults.size(); ++fault) {
    reader.number(state.globals.strikes[fault]);
  }
  visit(reader, layout_, state.globals);
  int processes = 0;
  for (int index = 0; index < world_.client_count(); ++index) {
    Client& client = state.clients[index];
    client.process = setup.clients[index].alone ? processes : reader.read<int>();
    Process& process = state.processes[client.process];
    if (client.process == processes) {
      ++processes;
      process.clients.clear();
      visit(reader, layout_, process);
    }
    process.clients.push_back(index);
    visit(reader, layout_, client);
    if (layout_.outages) {
      reader.number(client.cuts.decided);
      reader.number(client.cuts.cut);
    }
    reader.count(client.messages);
    for (Message& message : client.messages) {
      reader.number(message.server);
      visit(reader, layout_, message);
    }
  }
  for (Server& server : state.servers) {
    server.disk = {};
    server.fsync = no_instant;
    visit(reader, layout_, server);
  }
  state.globals.next_token = static_cast<int>(reader.tokens);
  update_open_faults(world_);
}

}  // namespace locksim::world
