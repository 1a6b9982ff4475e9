#include "analysis/shards/shards.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "analysis/compare/comparison.hpp"
#include "analysis/outcome.hpp"
#include "analysis/version.hpp"
#include "models/errors.hpp"
#include "reports/text.hpp"

namespace locksim::analysis {
namespace {

std::uint64_t index_of(const SavedShard& shard) { return shard.document.at("shard").at("index"); }

void require_same_work(const SavedShard& shard, const SavedShard& first) {
  if (!shard.document.contains("shard")) {
    throw InputError(shard.file + ": not a shard: it was made without --shard.");
  }
  const Json& mark = shard.document["shard"];
  for (const char* member : {"count", "fingerprint"}) {
    if (mark.at(member) == first.document.at("shard").at(member)) continue;
    throw InputError(fmt::format(
        "{}: belongs to other work than {}. Shards need the same N, command line, scenarios and "
        "version of locksim.",
        shard.file, first.file));
  }
  if (index_of(shard) < 1 || mark["index"] > mark["count"]) {
    throw InputError(shard.file + ": its shard number is out of range.");
  }
}

void require_each_once(const std::vector<SavedShard>& sorted) {
  const auto repeat = std::ranges::adjacent_find(sorted, {}, index_of);
  if (repeat != sorted.end()) {
    throw InputError(fmt::format("{} and {} are both shard {}. Give each shard once.", repeat->file,
                                 std::next(repeat)->file, index_of(*repeat)));
  }
  const std::uint64_t count = sorted.front().document["shard"]["count"];
  if (sorted.size() == count) return;
  std::vector<std::string> missing;
  for (std::uint64_t index = 1; index <= count && missing.size() < 10; ++index) {
    if (!std::ranges::binary_search(sorted, index, {}, index_of)) {
      missing.push_back(fmt::format("{}/{}", index, count));
    }
  }
  if (missing.size() + sorted.size() < count) missing.emplace_back("...");
  throw InputError(
      fmt::format("Shards are missing: {}. Run them, or add their files.", join(missing, ", ")));
}

/// Undoes the deal: one from each hand in turn.
std::vector<Json> gather(const std::vector<std::vector<Json>>& hands) {
  std::vector<Json> all;
  const std::size_t rounds = std::ranges::max_element(hands, {}, &std::vector<Json>::size)->size();
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const std::vector<Json>& hand : hands) {
      if (round < hand.size()) all.push_back(hand[round]);
    }
  }
  return all;
}

/// `later` has the seeds that follow those of `outcome`. The first violation stands; failing that,
/// the first limit that was hit.
void extend_outcome(Json& outcome, const Json& later) {
  const auto rank = [](const Json& candidate) {
    if (candidate.at("verdict") == "violated") return 3;
    if (candidate.at("reason") == name_of(Shortfall::nothing_tested)) return 0;
    return candidate["reason"] == name_of(Shortfall::only_simulated) ? 1 : 2;
  };
  const auto runs = outcome.value("runs", std::uint64_t{0}) + later.value("runs", std::uint64_t{0});
  if (rank(later) > rank(outcome)) outcome = later;
  if (outcome.contains("runs")) outcome["runs"] = runs;
}

void extend_result(Json& result, const Json& later) {
  if (result.contains("error")) return;
  if (later.contains("error")) {
    result = later;
    return;
  }
  for (const auto& entry : result.at("properties").items()) {
    extend_outcome(entry.value(), later.at("properties").at(entry.key()));
  }
  Json& stats = result.at("stats");
  for (const char* counter : {"runs", "events"}) {
    stats[counter] =
        stats.value(counter, std::uint64_t{0}) + later.at("stats").value(counter, std::uint64_t{0});
  }
  stats["seconds"] = stats.value("seconds", 0.0) + later["stats"].value("seconds", 0.0);
}

void join_seeds(Json& whole, const std::vector<SavedShard>& shards) {
  const std::uint64_t first = whole.at("seeds").at("first");
  std::uint64_t runs = 0;
  for (const SavedShard& shard : shards)
    runs += shard.document.at("seeds").at("runs").get<std::uint64_t>();
  whole["seeds"]["runs"] = runs;
  for (std::size_t i = 0; i < whole["results"].size(); ++i) {
    Json& result = whole["results"][i];
    for (std::size_t later = 1; later < shards.size(); ++later) {
      extend_result(result, shards[later].document.at("results").at(i));
    }
    if (result.contains("error")) continue;
    for (Json& outcome : result.at("properties")) {
      if (outcome.value("reason", "") == name_of(Shortfall::only_simulated)) {
        outcome["summary"] = fruitless_simulation(first, runs);
      }
    }
  }
}

Json join(const std::vector<SavedShard>& shards) {
  Json whole = shards.front().document;
  whole.erase("shard");
  if (whole.at("command") == "simulate") {
    join_seeds(whole, shards);
    return whole;
  }
  const bool compares = whole.contains("comparison");
  std::vector<std::vector<Json>> hands;
  hands.reserve(shards.size());
  for (const SavedShard& shard : shards) {
    hands.push_back(compares ? designs_in(shard.document)
                             : shard.document.at("results").get<std::vector<Json>>());
  }
  if (compares) {
    set_designs(whole, gather(hands));
  } else {
    whole["results"] = gather(hands);
  }
  return whole;
}

}  // namespace

std::string fingerprint_of(const std::string& invocation, const std::vector<Subject>& subjects) {
  Json work = Json::array({version, invocation});
  for (const Subject& subject : subjects) work.push_back(result_of(subject));
  const std::string text = work.dump(-1, ' ', false, Json::error_handler_t::replace);
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

void mark_shard(Json& document, Shard shard, const std::string& invocation,
                const std::string& fingerprint) {
  document["shard"] = {{"index", shard.index},
                       {"count", shard.count},
                       {"invocation", invocation},
                       {"fingerprint", fingerprint}};
}

Combined combine(std::vector<SavedShard> shards) try {
  for (const SavedShard& shard : shards) require_same_work(shard, shards.front());
  std::ranges::stable_sort(shards, {}, index_of);
  require_each_once(shards);
  return {join(shards), shards.front().document["shard"].at("invocation")};
} catch (const Json::exception& error) {
  throw InputError(std::string("A shard is damaged; run it again. ") + error.what());
}

}  // namespace locksim::analysis
