#include "analysis/shards/shards.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/check.hpp"
#include "analysis/compare/comparison.hpp"
#include "models/errors.hpp"
#include "reports/json/json.hpp"
#include "sim/text/text.hpp"

namespace locksim::analysis {
namespace {

std::uint64_t index_of(const SavedShard& shard) { return shard.document.shard.value().index; }

/// What shards of one piece of work have in common, whatever their fingerprints say.
bool same_shape(const Document& one, const Document& other) {
  const auto columns = [](const Document& document) {
    return document.comparison ? std::optional(document.comparison->columns) : std::nullopt;
  };
  const auto same_properties = [](const Result& left, const Result& right) {
    return !left.error.empty() || !right.error.empty() ||
           std::ranges::equal(left.properties, right.properties, {}, &Property::name,
                              &Property::name);
  };
  return one.command == other.command && columns(one) == columns(other) &&
         one.seeds.has_value() == other.seeds.has_value() &&
         (!one.seeds || std::ranges::equal(one.results, other.results, same_properties));
}

void require_same_work(const SavedShard& shard, const SavedShard& first) {
  const std::optional<Shard>& mark = shard.document.shard;
  if (!mark) throw InputError(shard.file + ": not a shard: it was made without --shard.");
  const Shard& first_mark = first.document.shard.value();
  if (mark->count != first_mark.count || mark->fingerprint != first_mark.fingerprint ||
      !same_shape(shard.document, first.document)) {
    throw InputError(fmt::format(
        "{}: belongs to other work than {}. Shards need the same N, command line, scenarios and "
        "version of locksim.",
        shard.file, first.file));
  }
  if (mark->index < 1 || mark->index > mark->count) {
    throw InputError(shard.file + ": its shard number is out of range.");
  }
}

void require_each_once(const std::vector<SavedShard>& sorted) {
  const auto repeat = std::ranges::adjacent_find(sorted, {}, index_of);
  if (repeat != sorted.end()) {
    throw InputError(fmt::format("{} and {} are both shard {}. Give each shard once.", repeat->file,
                                 std::next(repeat)->file, index_of(*repeat)));
  }
  const std::uint64_t count = sorted.front().document.shard.value().count;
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

/// Takes one part from each shard in turn, which restores the order before share_of.
void gather_parts(Document& whole, const std::vector<SavedShard>& shards) {
  std::vector<std::vector<DesignPart>> hands;
  hands.reserve(shards.size());
  for (const SavedShard& shard : shards) hands.push_back(parts_of(shard.document));
  whole.results.clear();
  if (whole.comparison) whole.comparison->rows.clear();
  const std::size_t rounds =
      std::ranges::max_element(hands, {}, &std::vector<DesignPart>::size)->size();
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const std::vector<DesignPart>& hand : hands) {
      if (round < hand.size()) append_part(whole, hand[round]);
    }
  }
}

/// `later` has the seeds that follow those of `property`. The first violation stands; failing that,
/// the first limit that was hit.
void extend_property(Property& property, const Property& later) {
  const auto rank = [](const Property& candidate) {
    if (candidate.verdict == Verdict::violated) return 3;
    if (candidate.reason == InconclusiveReason::nothing_tested) return 0;
    return candidate.only_simulated() ? 1 : 2;
  };
  const std::uint64_t runs = property.runs + later.runs;
  if (rank(later) > rank(property)) property = later;
  if (property.runs > 0) property.runs = runs;
}

void extend_result(Result& result, const Result& later) {
  if (!result.error.empty()) return;
  if (!later.error.empty()) {
    result = later;
    return;
  }
  for (std::size_t i = 0; i < result.properties.size(); ++i) {
    extend_property(result.properties[i], later.properties.at(i));
  }
  result.stats += later.stats;
}

/// `whole` starts as the first shard.
void join_seeds(Document& whole, const std::vector<SavedShard>& shards) {
  reports::Seeds seeds = whole.seeds.value();
  for (const SavedShard& later : std::span(shards).subspan(1)) {
    seeds.runs += later.document.seeds.value().runs;
    for (std::size_t i = 0; i < whole.results.size(); ++i) {
      extend_result(whole.results[i], later.document.results.at(i));
    }
  }
  set_seeds(whole, seeds);
}

}  // namespace

std::vector<ScenarioRun> share_of(std::vector<ScenarioRun> scenarios, const Shard& shard) {
  std::vector<ScenarioRun> share;
  for (std::size_t i = shard.index - 1; i < scenarios.size(); i += shard.count) {
    share.push_back(std::move(scenarios[i]));
  }
  return share;
}

reports::Seeds share_of(reports::Seeds seeds, const Shard& shard) {
  if (shard.count > seeds.runs) throw InputError("--shard: there are more shards than --runs.");
  const std::uint64_t before = seeds.runs * (shard.index - 1) / shard.count;
  return {seeds.first + before, seeds.runs * shard.index / shard.count - before};
}

std::string fingerprint_of(const std::string& invocation,
                           const std::vector<ScenarioRun>& scenarios) {
  const std::string work = invocation + reports::write_document(document_of({}, scenarios));
  return fmt::format("{:016x}", XXH3_64bits(work.data(), work.size()));
}

Combined combine(std::vector<SavedShard> shards) {
  for (const SavedShard& shard : shards) require_same_work(shard, shards.front());
  std::ranges::stable_sort(shards, {}, index_of);
  require_each_once(shards);
  Document whole = shards.front().document;
  const std::string invocation = std::exchange(whole.shard, {}).value().invocation;
  if (whole.seeds) {
    join_seeds(whole, shards);
  } else {
    gather_parts(whole, shards);
  }
  return {std::move(whole), invocation};
}

}  // namespace locksim::analysis
