#include "analysis/explain/causality.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>

namespace locksim::explain {
namespace {

using enum RecordKind;

/// Links records in one pass.
class Linker {
 public:
  explicit Linker(const RunLog& log) : log_(log) {}

  std::set<Index> link(Index index) {
    const Record& record = log_[index];
    std::set<Index> causes;
    const auto add = [&](Found cause) {
      if (cause && *cause < index) causes.insert(*cause);
    };
    const bool on_the_wire = record.kind == drop || record.kind == hold || record.kind == delay;
    if (record.message >= 0) {
      add(latest(journeys_, record.message));
      journeys_[record.message] = index;
    }
    if (record.kind == answer) add(log_.handling(record.request));
    if (record.kind == timeout) {
      add(latest(journeys_, record.request));
      if (const Found answered = log_.answer(record.request)) {
        add(latest(journeys_, log_[*answered].message));
      }
    }
    if (record.kind == replicate && record.request >= 0) add(record.request);
    if ((on_the_wire && record.fault.empty()) || record.kind == promote || record.kind == timeout) {
      add(latest(outages_, record.actor));
      add(latest(outages_, record.peer));
    }
    if (record.kind == promote) add(latest(outages_, std::string()));
    if (record.kind == follow || record.kind == demote) add(log_.last(index, promote, record.peer));
    if (record.kind == start && record.text == "probe") add(latest(influences_, std::string()));
    if (record.kind == crash || record.kind == stall || record.kind == partition ||
        record.kind == cut) {
      outages_[record.actor] = index;
    }
    if (record.kind == manual_failover) outages_[""] = index;
    if (on_the_wire) return causes;

    const Found handled = log_.handling(record.request);
    const bool answers_at_once = record.kind == answer && handled && log_[*handled].at == record.at;
    if (!answers_at_once) add(latest(influences_, record.actor));
    if (influences_later_steps(index)) influences_[record.actor] = index;
    return causes;
  }

 private:
  template <class Key>
  static Found latest(const std::map<Key, Index>& records, const Key& key) {
    const auto found = records.find(key);
    return found == records.end() ? std::nullopt : Found(found->second);
  }

  /// A server that only reads or answers is as it was, so nothing later follows from that.
  [[nodiscard]] bool influences_later_steps(Index index) const {
    const Record& record = log_[index];
    if (record.kind == answer || record.kind == push || record.kind == refuse) return false;
    if (record.kind != execute && record.kind != RecordKind::close) return true;
    return record.wrote || (record.keys && *record.keys != log_.keys_before(record.actor, index));
  }

  const RunLog& log_;
  std::map<int, Index> journeys_;
  std::map<std::string, Index> influences_;
  std::map<std::string, Index> outages_;
};

}  // namespace

Causality find_causality(const RunLog& log, const std::set<Index>& cited) {
  Causality causality;
  Linker linker(log);
  for (Index index = 0; index < log.size(); ++index) causality.causes.push_back(linker.link(index));
  const Index violation = log.size() - 1;
  causality.causes.back().insert(cited.begin(), cited.lower_bound(violation));

  boost::adjacency_list<> effect_to_cause(log.size());
  for (Index index = 0; index < log.size(); ++index) {
    for (const Index cause : causality.causes[index])
      boost::add_edge(index, cause, effect_to_cause);
  }
  std::vector<boost::default_color_type> colours(log.size());
  boost::breadth_first_search(effect_to_cause, violation, boost::color_map(colours.data()));
  for (const auto colour : colours) causality.causal.push_back(colour != boost::white_color);
  return causality;
}

}  // namespace locksim::explain
