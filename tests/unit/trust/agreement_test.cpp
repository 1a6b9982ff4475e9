#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "analysis/crowd_proof.hpp"
#include "models/errors.hpp"
#include "models/loader/load.hpp"
#include "models/scenario/client_counts.hpp"
#include "models/system/model.hpp"
#include "sim/check.hpp"
#include "sim/guess.hpp"
#include "sim/simulate.hpp"
#include "tests/unit/environment.hpp"
#include "tests/unit/trust/generator.hpp"
#include "tests/unit/trust/reference_explorer.hpp"

// Generated programs, each judged in two ways that must agree. For a soak, LOCKSIM_TRUST_CASES sets
// the number of cases for each test, and LOCKSIM_TRUST_FIRST the first seed.

namespace locksim::test {
namespace {

constexpr std::uint64_t most_states = 3000;
constexpr world::RedisTimings brief_timings{
    .demotion = {2, 3}, .fsync_interval = 2, .reconnection = 2, .lag_tolerance = {-1, 1}};

LoadedScenario load_case(const GeneratedCase& generated) {
  return load_scenario_text(generated.scenario, "case.json", {}, generated.files);
}

std::string listing_of(const GeneratedCase& generated) {
  std::string text = "\n--- case.json\n" + generated.scenario;
  for (const auto& [name, source] : generated.files) text += "\n--- " + name + "\n" + source;
  return text + "\n---\n";
}

sim::ModelFactory models_of(const Scenario& scenario, ModelOptions options) {
  options.rules.redis = brief_timings;
  return model_factory(scenario, scenario.properties[0], options);
}

Answer answer_of_check(const Scenario& scenario, const ModelOptions& model = {},
                       sim::SearchOptions options = {}, int threads = 1) try {
  const sim::CheckResult result =
      sim::check(models_of(scenario, model), models_of(scenario, ModelOptions::concrete()), options,
                 {.states = most_states, .threads = threads});
  if (result.violation) return Answer::violated;
  if (result.unconfirmed) return Answer::unconfirmed;
  if (result.stop != sim::Stop::none || !result.cap.empty()) return Answer::too_large;
  return (result.coverage & property_tested) != 0 ? Answer::holds : Answer::untested;
} catch (const InputError&) {
  return Answer::refused;
}

bool is_decided(Answer answer) {
  return answer != Answer::too_large && answer != Answer::unconfirmed;
}

/// A search stops at the first violation or mistake, and which it meets first is a matter of order.
bool agree(Answer left, Answer right) {
  const auto stops = [](Answer answer) {
    return answer == Answer::violated || answer == Answer::refused;
  };
  return left == right || (stops(left) && stops(right)) || !is_decided(left) || !is_decided(right);
}

/// Counts pairs of answers, and at the end makes sure that the comparison had something to compare.
class Tally {
 public:
  void add(Answer left, Answer right) { ++counts_[{left, right}]; }

  void require_both_verdicts() {
    std::vector<std::string> lines;
    int total = 0;
    for (const auto& [pair, count] : counts_) {
      lines.push_back(fmt::format("{}/{}: {}", name_of(pair.first), name_of(pair.second), count));
      total += count;
    }
    MESSAGE(fmt::to_string(fmt::join(lines, ", ")));
    for (const Answer verdict : {Answer::holds, Answer::violated}) {
      CHECK(counts_[{verdict, verdict}] > total / 10);
    }
  }

 private:
  std::map<std::pair<Answer, Answer>, int> counts_;
};

void for_each_case(std::uint64_t usual_count,
                   const std::function<void(std::uint64_t seed, const Scenario&, Answer)>& test) {
  const std::uint64_t first = setting("LOCKSIM_TRUST_FIRST", 0);
  const std::uint64_t count = setting("LOCKSIM_TRUST_CASES", usual_count);
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    const GeneratedCase generated = generate_case(seed);
    CAPTURE(seed);
    INFO(listing_of(generated));
    CHECK_NOTHROW([&] {
      const LoadedScenario loaded = load_case(generated);
      test(seed, loaded.scenario, answer_of_check(loaded.scenario));
    }());
  }
}

void compare_check_with(std::uint64_t count,
                        const std::function<Answer(std::uint64_t seed, const Scenario&)>& other) {
  Tally tally;
  for_each_case(count, [&](std::uint64_t seed, const Scenario& scenario, Answer checked) {
    const Answer second = other(seed, scenario);
    tally.add(checked, second);
    INFO("check says ", name_of(checked), ", the other ", name_of(second));
    CHECK(agree(checked, second));
    WARN(checked != Answer::unconfirmed);
  });
  tally.require_both_verdicts();
}

}  // namespace

TEST_CASE("check agrees with the reference explorer") {
  compare_check_with(1000, [](std::uint64_t seed, const Scenario& scenario) {
    const bool remembers = seed % 64 != 0;
    return explore_by_reference(scenario, {brief_timings, remembers ? 60'000U : 4000U, remembers});
  });
}

TEST_CASE("a change that means nothing changes no verdict, and more runs hide no violation") {
  Tally tally;
  for_each_case(300, [&](std::uint64_t seed, const Scenario& /*scenario*/, Answer checked) {
    for (const Variant& variant : variants_of(seed)) {
      const bool must_agree = variant.relation == Relation::same_verdict;
      if (!is_decided(checked) || (!must_agree && checked != Answer::violated)) continue;
      const Answer changed = answer_of_check(load_case(variant.changed).scenario);
      tally.add(checked, changed);
      INFO(variant.change, " turns ", name_of(checked), " into ", name_of(changed), ":",
           listing_of(variant.changed));
      CHECK(agree(checked, changed));
    }
  });
  tally.require_both_verdicts();
}

TEST_CASE("no reduction changes a verdict") {
  compare_check_with(400, [](std::uint64_t seed, const Scenario& scenario) {
    const auto count = static_cast<std::uint64_t>(Reduction::count);
    const auto one = static_cast<Reduction>(seed % (count + 1));
    return answer_of_check(
        scenario, {one == Reduction::count ? Reductions() : Reductions::all().without(one)});
  });
}

TEST_CASE("no option of the search changes a verdict") {
  compare_check_with(200, [](std::uint64_t seed, const Scenario& scenario) {
    constexpr auto options = std::to_array<sim::SearchOptions>(
        {{.widening = false},
         {.hull_first = false},
         {.hull_first = false, .merging = false},
         {.hull_first = false, .inclusion = false, .merging = false},
         {.states_before_corridor = 0},
         {.spare_faults = false}});
    return answer_of_check(scenario, {}, options.at(seed % options.size()));
  });
}

TEST_CASE("threads change no verdict of a generated case") {
  compare_check_with(100, [](std::uint64_t /*seed*/, const Scenario& scenario) {
    return answer_of_check(scenario, {}, {.states_before_threads = 0}, 3);
  });
}

TEST_CASE("what is proved for any number of clients holds for two to five") {
  int proofs = 0;
  int refutations = 0;
  for_each_case(300, [&](std::uint64_t seed, const Scenario& drawn, Answer /*checked*/) {
    Scenario scenario = drawn;
    for (ClientGroup& group : scenario.groups) {
      group.count = Count::any;
      if (seed % 2 == 0 && !scenario.starts_by_wall_clock) group.start.reset();
    }
    analysis::CrowdProof proof(scenario, scenario.properties[0],
                               {.rules = {.redis = brief_timings}});
    proof.advance({.states = 3 * most_states});
    const bool is_proved = proof.status() == analysis::CrowdProof::Status::proved;
    proofs += is_proved ? 1 : 0;
    const int groups = static_cast<int>(scenario.groups.size());
    for (int count = 2; count <= (is_proved ? 5 : 3); ++count) {
      std::vector<int> members;
      for (int client = 0; client < count; ++client)
        members.push_back((client + seed / 2) % groups);
      const Scenario real = with_only_clients_of(scenario, members);
      const Answer answer = answer_of_check(real);
      INFO(count, " clients: ", name_of(answer));
      if (is_proved) {
        CHECK((answer != Answer::violated && answer != Answer::refused));
        CHECK(!sim::guess(*models_of(real, ModelOptions::random())(), {.events = 3000}, {}));
      } else if (answer == Answer::violated) {
        // What a failed proof rules out must not hide the violation.
        ++refutations;
        const Scenario suspect = proof.without_harmless_faults(real);
        CHECK(agree(answer, answer_of_check(suspect, {.dead_ends = proof.dead_ends()})));
      }
    }
  });
  MESSAGE(proofs, " proofs, ", refutations, " violations");
  CHECK(proofs > 0);
  CHECK(refutations > 0);
}

TEST_CASE("simulate never breaks what check proved") {
  int proofs = 0;
  for_each_case(200, [&](std::uint64_t /*seed*/, const Scenario& scenario, Answer checked) {
    if (checked != Answer::holds) return;
    ++proofs;
    CHECK(sim::simulate(models_of(scenario, ModelOptions::concrete()), 1, 100, {}).stop ==
          sim::Stop::none);
  });
  CHECK(proofs > 0);
}

}  // namespace locksim::test
