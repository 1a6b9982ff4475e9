#include "models/world/model.hpp"

#include "models/world/availability.hpp"
#include "models/world/codec.hpp"
#include "models/world/faults.hpp"

namespace locksim {
namespace world {
namespace {

/// The world, as the engine sees it.
class WorldModel final : public sim::Model {
 public:
  WorldModel(std::shared_ptr<Setup> setup, std::shared_ptr<ShapeTable> shapes)
      : world_(std::move(setup), std::move(shapes)), symmetry_(world_), codec_(world_) {}

  sim::Outcome start(sim::Step& step) override {
    return take_step(step, [&] { begin_run(world_); });
  }
  sim::Outcome fire(sim::EventId event, sim::Step& step) override {
    return take_step(step, [&] { handle(world_, EventKey::of(event)); });
  }

  [[nodiscard]] int actors() const override { return global_actor() + 1; }
  void events_of(int actor, std::vector<sim::Event>& events) const override {
    list_events(world_, actor, events);
  }
  void faults(std::vector<sim::Event>& events) const override { list_faults(world_, events); }
  std::span<const int> take_touched() override { return world_.take_touched(); }
  [[nodiscard]] bool settled() const override {
    const Globals& globals = world_.state.globals;
    return globals.main_tasks == 0 && globals.opening == no_instant &&
           world_.setup.watch != Watch::availability;
  }

  [[nodiscard]] std::string name(sim::EventId event) const override {
    return event_name(world_, EventKey::of(event));
  }
  [[nodiscard]] Millis time_scale() const override { return world_.setup.time_scale; }

  void save(sim::Snapshot& snapshot, sim::Timings& timings) override {
    symmetry_.arrange(timings);
    codec_.save(symmetry_, snapshot);
  }

  void load(std::string_view bytes) override {
    codec_.load(bytes);
    loaded_ = world_.state;
    loaded_atoms_ = world_.arena.mark();
    world_.take_touched();
  }

  void reload(std::string_view bytes) override {
    const auto permute = [](std::vector<int>& identities, const std::vector<int>& order) {
      const std::vector<int> before = identities;
      for (std::size_t place = 0; place < order.size(); ++place)
        identities[place] = before[order[place]];
    };
    permute(world_.client_identity, symmetry_.clients);
    permute(world_.server_identity, symmetry_.servers);
    load(bytes);
  }

  void rewind() override {
    State& state = world_.state;
    for (const int actor : world_.take_touched()) {
      if (actor < world_.client_count()) {
        state.clients[actor] = loaded_.clients[actor];
        const int process = state.clients[actor].process;
        state.processes[process] = loaded_.processes[process];
      } else if (actor < global_actor()) {
        state.servers[actor - world_.client_count()] =
            loaded_.servers[actor - world_.client_count()];
      }
    }
    state.globals = loaded_.globals;
    world_.arena.release_to(loaded_atoms_);
  }

  void mark_redundant(std::span<sim::Event> events, sim::Timings& timings) override {
    symmetry_.mark_redundant(events, timings, codec_.uses());
  }

  void forget_discoveries() override { world_.setup.forget_habits(); }
  [[nodiscard]] std::uint64_t coverage() const override { return world_.coverage; }
  [[nodiscard]] std::size_t cache_bytes() const override {
    return world_.memo.bytes() + world_.shapes.bytes() + world_.plans.size() * sizeof(Plan) / 4;
  }

 private:
  [[nodiscard]] int global_actor() const { return world_.client_count() + world_.server_count(); }

  template <class Rule>
  sim::Outcome take_step(sim::Step& step, const Rule& rule) {
    world_.step = &step;
    world_.outcome = sim::Outcome::going_on;
    world_.disturbed = false;
    const Setup& setup = world_.setup;
    const bool availability = setup.watch == Watch::availability;
    if (availability || setup.replicated || setup.clock_faults) world_.touch(global_actor());
    rule();
    if (availability && world_.disturbed) review_quiet(world_);
    return world_.outcome;
  }

  World world_;
  Symmetry symmetry_;
  Codec codec_;
  State loaded_;
  sim::Arena::Mark loaded_atoms_;
};

}  // namespace
}  // namespace world

sim::ModelFactory world_factory(const Scenario& scenario, const std::string& property,
                                const WorldOptions& options) {
  auto setup = std::make_shared<world::Setup>(scenario, property, options);
  auto shapes = options.searching ? std::make_shared<world::ShapeTable>() : nullptr;
  return [setup, shapes] {
    return std::make_unique<world::WorldModel>(
        setup, shapes ? shapes : std::make_shared<world::ShapeTable>());
  };
}

}  // namespace locksim
