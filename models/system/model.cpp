#include "models/system/model.hpp"

#include <algorithm>
#include <cassert>

#include "models/encoding/codec.hpp"
#include "models/encoding/decision_cache.hpp"
#include "models/properties/claims.hpp"
#include "models/properties/properties.hpp"
#include "models/recorder/recorder.hpp"
#include "models/reductions/crowd/crowd.hpp"
#include "models/reductions/reductions.hpp"
#include "models/reductions/symmetry.hpp"
#include "models/system/format_1.hpp"
#include "models/system/preemptions.hpp"
#include "models/world/events/events.hpp"
#include "models/world/faults/table.hpp"

namespace locksim {
namespace world {
namespace {

// A watchdog that has outlived its client renews for ever, so a random run follows it only so far.
constexpr std::size_t last_events_per_client = 50;
constexpr std::size_t loads_per_sample = 61;

Millis time_scale_of(const Scenario& scenario) {
  Millis scale = std::max<Millis>(4 * scenario.latency.max, 1);
  for (const ClientGroup& group : scenario.groups) {
    scale = std::max({scale, group.work.max, group.retry_delay.max});
    const auto ttl = group.lock.settings.find("ttl");
    if (ttl == group.lock.settings.end() || !std::holds_alternative<double>(ttl->second)) continue;
    scale = std::max(scale, static_cast<Millis>(std::get<double>(ttl->second)));
  }
  return scale;
}

RuleOptions rules_for(const Scenario& scenario, const ModelOptions& options,
                      const Interests& interests) {
  RuleOptions rules = options.rules;
  rules.as_format_1 = options.format_1_schedule;
  rules.newcomers = interests.newcomers;
  if (!options.crowd) return rules;
  CrowdKnowledge& knowledge = *options.crowd->knowledge;
  // One more than a client nests its holds, for a request that ran twice.
  rules.crowd_counts = std::ranges::max(scenario.groups, {}, &ClientGroup::depth).depth + 1;
  if (knowledge.plan.forgets_counters) rules.counters = &knowledge.counters;
  return rules;
}

/// Without claims, owner-release is left to what the crowd learns.
const PropertyType& monitor_for(const std::string& property, const ModelOptions& options) {
  static const PropertyType unwatched{{}, make_monitor<Monitor>};
  const PropertyType& type = property_type(kind_of_property(property));
  const bool lacks_claims = options.crowd && !options.crowd->knowledge->plan.tracks_claims;
  return type.interests.claims && lacks_claims ? unwatched : type;
}

/// What the models of one factory have in common.
struct Common {
  Common(const Scenario& scenario, std::string name, const ModelOptions& chosen)
      : property(std::move(name)),
        type(monitor_for(property, chosen)),
        interests(chosen.crowd ? beside_crowd(type.interests, *chosen.crowd) : type.interests),
        options(chosen),
        setup(scenario, rules_for(scenario, options, interests)),
        time_scale(time_scale_of(scenario)),
        features(options.crowd ? options.crowd->knowledge->features : own_features),
        shapes(options.crowd ? options.crowd->knowledge->shapes : own_shapes) {
    if (!features) features.emplace(setup, options.reductions);
    if (options.reductions.has(Reduction::unread_fields)) {
      layout = without_unread_fields(setup, interests);
    }
  }

  std::string property;
  const PropertyType& type;
  Interests interests;
  ModelOptions options;
  Setup setup;
  Millis time_scale;
  Layout layout;
  std::optional<UsedFeatures> own_features;
  ShapeTable own_shapes;
  std::optional<UsedFeatures>& features;
  ShapeTable& shapes;  ///< For a search, whose threads pass states to each other.
};

class SystemModel final : public sim::Model {
 public:
  explicit SystemModel(std::shared_ptr<Common> common)
      : common_(std::move(common)),
        world_(common_->setup, common_->setup.options.searching ? common_->shapes : own_shapes_),
        symmetry_(world_, common_->layout, common_->features.value(),
                  common_->options.reductions.has(Reduction::symmetry)),
        codec_(world_, common_->layout) {
    const ModelOptions& options = common_->options;
    const Interests& interests = common_->interests;
    // In plain time a service reads numbers that are not among its inputs.
    if (!options.rules.plain_time) world_.cache = std::make_unique<DecisionCache>();
    if (options.records != nullptr) recorder_.emplace(world_, *options.records);
    if (interests.claims || recorder_) track_claims(world_);
    monitor_ = common_->type.watch(world_, common_->property);
    const ReducedWorld reduced{world_, *monitor_, interests, common_->features.value(),
                               options.dead_ends};
    install_reductions(reduced, options.reductions);
    if (options.crowd) add_crowd(reduced, *options.crowd, kind_of_property(common_->property));
    if (options.preemptions) preemptions_.emplace(world_, *options.preemptions);
    if (options.format_1_schedule) {
      offer_faults_as_format_1(world_, kind_of_property(common_->property));
      monitor_->judge_as_format_1();
    }
    world_.observe<FaultStruck>(
        [this](const FaultStruck& strike) { struck_ |= FaultSet{1} << strike.fault; });
  }

  sim::Outcome start(sim::Step& step) override {
    world_.arena.clear();
    if (recorder_) recorder_->clear();
    events_after_clients_ = 0;
    return begin_run(world_, step);
  }
  sim::Outcome fire(sim::EventId event, sim::Step& step) override {
    events_after_clients_ = world_.state.globals.main_tasks == 0 ? events_after_clients_ + 1 : 0;
    const EventKey key = EventKey::of(event);
    if (preemptions_) preemptions_->before(key);
    try {
      world::fire(world_, key, step);
    } catch (const std::runtime_error& error) {
      if (common_->options.crowd) throw Unprovable{error.what()};
      throw;
    }
    if (preemptions_) preemptions_->after(key);
    return world_.outcome;
  }

  [[nodiscard]] int actors() const override { return world_.global_actor() + 1; }
  void events_of(int actor, std::vector<sim::Event>& events) const override {
    list_events(world_, actor, events);
  }
  void faults(std::vector<sim::Event>& events) const override {
    list_faults(world_, events);
    world_.shortcuts.add_events(events);
  }
  std::span<const int> take_touched() override { return world_.take_touched(); }

  [[nodiscard]] bool settled() const override {
    const State& state = world_.state;
    if (state.globals.main_tasks > 0 || state.globals.opening != no_instant ||
        world_.setup.options.newcomers)
      return false;
    return events_after_clients_ > last_events_per_client * state.clients.size() ||
           std::ranges::all_of(state.clients, [](const Client& client) {
             return client.messages.empty() && client.tasks.empty();
           });
  }

  [[nodiscard]] sim::EventName name(sim::EventId event) const override {
    return event_name(world_, EventKey::of(event));
  }
  [[nodiscard]] Millis time_scale() const override { return common_->time_scale; }

  void save(sim::Snapshot& snapshot, sim::Timings& timings) override {
    codec_.save(symmetry_.arrange(timings), snapshot);
    snapshot.open_ended |= faults_at_any_moment(world_) != 0;
    if (!snapshot.open_ended && common_->options.crowd) {
      crowd_events_.clear();
      world_.shortcuts.add_events(crowd_events_);
      snapshot.open_ended = !crowd_events_.empty();
    }
    snapshot.cost = cost();
  }

  void load(std::string_view bytes) override {
    codec_.load(bytes);
    assert(codec_.saves_as(bytes));
    if (common_->options.census != nullptr && ++loads_ % loads_per_sample == 0)
      common_->options.census->count(world_);
    loaded_ = world_.state;
    loaded_atoms_ = world_.arena.mark();
    world_.take_touched();
  }

  void reload(std::string_view bytes) override {
    const auto permute = [](std::vector<int>& identities, const std::vector<int>& order) {
      const std::vector<int> before = identities;
      for (std::size_t place = 0; place < order.size(); ++place) {
        identities[place] = before[order[place]];
      }
    };
    permute(world_.client_identity, symmetry_.last_arrangement().clients);
    permute(world_.server_identity, symmetry_.last_arrangement().servers);
    load(bytes);
  }

  void rewind() override {
    State& state = world_.state;
    for (const int actor : world_.take_touched()) {
      if (actor < world_.client_count()) {
        state.clients[actor] = loaded_.clients[actor];
        const int process = state.clients[actor].process;
        state.processes[process] = loaded_.processes[process];
      } else if (actor < world_.global_actor()) {
        const int server = actor - world_.client_count();
        state.servers[server] = loaded_.servers[server];
      }
    }
    state.globals = loaded_.globals;
    world_.arena.release_to(loaded_atoms_);
  }

  void mark_redundant(std::span<sim::Event> events, sim::Timings& timings) override {
    symmetry_.mark_redundant(events, timings, codec_.uses());
    if (common_->options.reductions.has(Reduction::ordered_pipelines))
      mark_overtaking_requests(world_, events);
    if (preemptions_) preemptions_->leave_out(events);
  }

  void forget_discoveries() override {
    if (!common_->options.crowd) common_->features.value().forget();
  }
  [[nodiscard]] std::uint64_t coverage() const override {
    return struck_ | (monitor_->has_tested() ? property_tested : 0) |
           (monitor_->has_blind_spot() ? property_blind : 0);
  }
  [[nodiscard]] std::size_t cache_bytes() const override { return world_.cache_bytes(); }

 private:
  [[nodiscard]] std::uint32_t cost() const {
    const State& state = world_.state;
    // A newcomer is judged as soon as it starts, not after every run with more clients.
    if (state.globals.faults_over) return 0;
    // Most violations take two clients, and one alone can have a great many states.
    const auto started = std::ranges::count_if(state.clients, &Client::started);
    std::uint32_t cost = std::max<std::uint32_t>(started, 2) * cost_of_client;
    for (std::size_t fault = 0; fault < world_.scenario.faults.size(); ++fault) {
      cost += state.globals.strikes[fault];
    }
    return cost;
  }

  std::shared_ptr<Common> common_;
  ShapeTable own_shapes_;
  World world_;
  Symmetry symmetry_;
  Codec codec_;
  std::optional<Recorder> recorder_;
  std::unique_ptr<Monitor> monitor_;
  std::optional<Preemptions> preemptions_;
  std::size_t events_after_clients_ = 0;
  std::size_t loads_ = 0;
  FaultSet struck_ = 0;
  std::vector<sim::Event> crowd_events_;
  State loaded_;
  sim::Arena::Mark loaded_atoms_;
};

}  // namespace
}  // namespace world

sim::ModelFactory model_factory(const Scenario& scenario, const std::string& property,
                                const ModelOptions& options) {
  return [common = std::make_shared<world::Common>(scenario, property, options)] {
    return std::make_unique<world::SystemModel>(common);
  };
}

}  // namespace locksim
