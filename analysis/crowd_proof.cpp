#include "analysis/crowd_proof.hpp"

#include <algorithm>
#include <set>

#include "models/scenario/client_counts.hpp"

namespace locksim::analysis {
namespace {

using world::CrowdPlan;
using world::Unprovable;

constexpr const char* breakable =
    "it could break if other clients did at any moment all that they ever do";

/// Thrown to end a search whose crowd is known to be too weak, or that has gone on too long.
struct Outdated {};

// Learning can take many searches of few states, each with a great many ways to go on.
constexpr std::uint64_t most_events_per_state = 40;

std::string why_no_crowd_applies(const Scenario& scenario, PropertyKind kind) {
  if (kind == PropertyKind::fencing_order || kind == PropertyKind::fifo_order)
    return "this property depends on the order of all clients";
  if (!scenario.deployment.is_redis()) return "the lock is not on Redis";
  std::set<int> processes;
  for (const ClientSpec& client : scenario.clients) {
    const bool has_process = processes.insert(client.process).second;
    if (!has_process || scenario.groups[client.group].processes != unlimited)
      return "clients share a process";
  }
  return "";
}

bool has_unsigned_view(const world::Repertoire& repertoire) {
  return std::ranges::any_of(repertoire.views, [](const world::Shape* view) {
    return view != &world::nil_shape && std::ranges::count(view->kinds, world::Ref::token) == 0;
  });
}

}  // namespace

CrowdProof::CrowdProof(const Scenario& scenario, std::string property, ModelOptions options)
    : scenario_(scenario),
      property_(std::move(property)),
      kind_(kind_of_property(property_)),
      options_(options),
      obstacle_(why_no_crowd_applies(scenario, kind_)) {
  // Its rule that an idle request may as well be lost does not know of the crowd's requests.
  options_.reductions = options_.reductions.without(Reduction::ordered_losses);
  if (!options_.reductions.has(Reduction::crowd)) obstacle_ = "it is switched off";
  if (!obstacle_.empty()) status_ = Status::failed;
  const bool forgets_all = kind_ == PropertyKind::owner_release;
  const bool knows_no_data = forgets_all || is_exclusion(kind_);
  // A client that has forgotten its count of tries may wait for ever.
  plans_.push_back({.forgets_counters = kind_ != PropertyKind::availability,
                    .guards_database = scenario.has_database && !knows_no_data,
                    .forgets_all_views = forgets_all});
}

sim::Stop CrowdProof::advance(const sim::Limits& limits, Effort effort) {
  while (status_ == Status::open) {
    try {
      if (!knowledge_) begin_plan(plans_.at(next_plan_++));
      return follow_plan(limits, effort);
    } catch (const Unprovable& failure) {
      drop_plan(failure.reason);
    } catch (const std::runtime_error& failure) {
      drop_plan(failure.what());
    }
    if (effort != Effort::full) break;
  }
  return sim::Stop::none;
}

bool CrowdProof::is_broken_by_crowd() const { return obstacle_ == breakable; }

void CrowdProof::begin_plan(CrowdPlan plan) {
  knowledge_ = std::make_unique<world::CrowdKnowledge>(plan);
  knowledge_->counters.includes_database = kind_ != PropertyKind::declared;
  has_learnt_ = has_widened_ = false;
  widens_ = true;
  for (int group = 0; group < std::ssize(scenario_.groups); ++group) add_search({group});
}

void CrowdProof::drop_plan(const std::string& reason) {
  const CrowdPlan failed = knowledge_->plan;
  if (obstacle_.empty() && !failed.forgets_all_views)
    obstacle_ = has_marks(reason) ? "a program needs the exact value of a counter" : reason;
  const auto also_try = [&](bool worth_it, bool CrowdPlan::*setting, bool value) {
    CrowdPlan plan = failed;
    plan.*setting = value;
    if (worth_it && std::ranges::count(plans_, plan) == 0) plans_.push_back(plan);
  };
  knowledge_->adopt_news();
  if (failed.forgets_all_views) {
    plans_.emplace_back();
  } else {
    also_try(true, &CrowdPlan::guards_database, false);
    // That a client makes only so many attempts is hardly ever what keeps a lock safe.
    const bool counts_matter = reason == breakable ? knowledge_->counters.has_found_in_programs()
                                                   : knowledge_->counters.found() > 0;
    also_try(counts_matter, &CrowdPlan::forgets_counters, false);
    also_try(kind_ == PropertyKind::owner_release || has_unsigned_view(knowledge_->repertoire()),
             &CrowdPlan::tracks_claims, true);
  }
  searches_.clear();
  knowledge_.reset();
  if (next_plan_ == plans_.size()) status_ = Status::failed;
}

sim::Stop CrowdProof::follow_plan(const sim::Limits& limits, Effort effort) {
  if (!has_learnt_) {
    if (const sim::Stop stop = learn(limits); stop != sim::Stop::none) return stop;
    if (has_widened_ && !knowledge_->weakening_faults.empty()) review_weakness(limits);
    has_learnt_ = true;
    knowledge_->counters.freeze();
    searches_.clear();
    rule_out_faults();
    weakening_faults_ = knowledge_->weakening_faults;
    if (is_exclusion(kind_)) options_.dead_ends = knowledge_->dead_ends();
    for (int first = 0; needs_pairs() && first < std::ssize(scenario_.groups); ++first) {
      for (int second = first; second < std::ssize(scenario_.groups); ++second) {
        const bool is_alone = scenario_.groups[first].count == Count::given &&
                              std::ranges::count(scenario_.clients, first, &ClientSpec::group) == 1;
        if (first != second || !is_alone) add_search({first, second});
      }
    }
  }
  for (; !searches_.empty(); searches_.pop_front()) {
    if (effort == Effort::one_client) return sim::Stop::none;
    if (const sim::Stop stop = run(searches_.front(), limits); stop != sim::Stop::none) return stop;
  }
  status_ = Status::proved;
  return sim::Stop::none;
}

// Widening can make a holder seem weak, and a pair costs far more than to look again.
void CrowdProof::review_weakness(const sim::Limits& limits) {
  auto widened = std::exchange(knowledge_->weakening_faults, {});
  widens_ = false;
  if (learn(limits) != sim::Stop::none)
    std::ranges::copy(widened, std::back_inserter(knowledge_->weakening_faults));
  widens_ = true;
}

bool CrowdProof::needs_pairs() const {
  if (is_exclusion(kind_)) return !knowledge_->weakening_faults.empty();
  return kind_ == PropertyKind::owner_release && knowledge_->plan.tracks_claims;
}

// With a cap on faults in all, one may leave no room for those that weaken a holder.
void CrowdProof::rule_out_faults() {
  if (!is_exclusion(kind_) || scenario_.max_faults == unlimited) return;
  std::set<FaultKind> needed;
  for (std::size_t fault = 0; fault < scenario_.faults.size(); ++fault) {
    for (const world::FaultSet set : knowledge_->weakening_faults) {
      if (std::popcount(set | world::FaultSet{1} << fault) <= scenario_.max_faults)
        needed.insert(scenario_.faults[fault].kind);
    }
  }
  for (const Fault& fault : scenario_.faults) {
    if (!needed.contains(fault.kind)) harmless_.insert(fault.kind);
  }
}

std::vector<Scenario> CrowdProof::suspects(const Scenario& scenario) const {
  std::vector<Scenario> suspects;
  for (const world::FaultSet set : weakening_faults_) {
    Scenario& suspect = suspects.emplace_back(scenario);
    for (std::size_t fault = 0; fault < scenario.faults.size(); ++fault) {
      if ((set >> fault & 1U) == 0) suspect.faults[fault].max = 0;
    }
  }
  Scenario all = without_harmless_faults(scenario);
  if (suspects.size() != 1 ||
      !std::ranges::equal(suspects[0].faults, all.faults, {}, &Fault::max, &Fault::max))
    suspects.push_back(std::move(all));
  return suspects;
}

Scenario CrowdProof::without_harmless_faults(Scenario scenario) const {
  for (Fault& fault : scenario.faults) {
    if (harmless_.contains(fault.kind)) fault.max = 0;
  }
  return scenario;
}

bool CrowdProof::has_overrun(const sim::Limits& limits) const {
  return knowledge_->events_in_learning / most_events_per_state > limits.states;
}

sim::Stop CrowdProof::learn(const sim::Limits& limits) {
  knowledge_->events_in_learning = 0;
  for (std::size_t settled = 0, next = 0; settled < searches_.size();) {
    if (has_overrun(limits)) return sim::Stop::state_limit;
    try {
      const sim::Stop stop = learn_from(searches_[next], limits);
      if (stop != sim::Stop::none && !(stop == sim::Stop::state_limit && knowledge_->has_news()))
        return stop;
      settled = knowledge_->has_news() ? 0 : settled + 1;
    } catch (const Outdated&) {
      settled = 0;
    } catch (const world::CountersFound&) {
      settled = 0;
      for (Search& search : searches_) search.model.reset();
    }
    knowledge_->adopt_news();
    next = (next + 1) % searches_.size();
  }
  return sim::Stop::none;
}

// A search that has seen something new must be repeated anyway, so it goes only a little further.
sim::Stop CrowdProof::learn_from(Search& search, const sim::Limits& limits) {
  constexpr std::uint64_t least_states = 200;
  std::uint64_t states_without_news = 0;
  sim::Limits watched = limits;
  watched.threads = 1;
  watched.on_progress = [&](const sim::Progress& progress) {
    if (limits.on_progress) limits.on_progress(progress);
    if (!knowledge_->has_news()) states_without_news = progress.states;
    if (progress.states > 2 * states_without_news + least_states || has_overrun(limits))
      throw Outdated{};
  };
  const unsigned features = knowledge_->features.value().all();
  const sim::Stop stop = run(search, watched);
  // The other groups' searches did not keep what a new feature needs.
  if (searches_.size() > 1 && knowledge_->features.value().all() != features) throw Outdated{};
  return stop;
}

void CrowdProof::add_search(const std::vector<int>& groups) {
  Search& search = searches_.emplace_back(Search{with_only_clients_of(
      groups.size() == 1 ? scenario_ : without_harmless_faults(scenario_), groups)});
  ModelOptions options = options_;
  options.crowd = {knowledge_.get(), groups.size() == 1};
  search.factory = model_factory(search.scenario, property_, options);
}

sim::Stop CrowdProof::run(Search& search, const sim::Limits& limits) {
  if (!search.model) search.model = search.factory();
  const sim::CheckResult result =
      sim::check_abstraction(*search.model, search.factory, {.widening = widens_}, limits);
  has_widened_ |= result.widened;
  states_ += result.states;
  coverage_ |= result.coverage;
  if (!result.cap.empty()) throw Unprovable{result.cap};
  if ((result.coverage & property_blind) != 0) throw Unprovable{"a grant may store nothing"};
  if (result.unconfirmed)
    throw Unprovable{kind_ == PropertyKind::availability
                         ? "other clients could keep one waiting, or leave a key behind"
                         : breakable};
  return result.stop;
}

}  // namespace locksim::analysis
