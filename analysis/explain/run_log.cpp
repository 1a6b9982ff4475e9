#include "analysis/explain/run_log.hpp"

#include <algorithm>
#include <set>

namespace locksim::explain {
namespace {

using enum RecordKind;

Found look_up(const std::map<int, Index>& links, int message) {
  const auto found = links.find(message);
  return found == links.end() ? std::nullopt : Found(found->second);
}

}  // namespace

RunLog::RunLog(const Scenario& scenario, const std::vector<Record>& records)
    : scenario_(scenario), records_(records) {
  std::set<std::string> locks;
  std::map<std::string, std::vector<std::size_t>> open;
  for (Index index = 0; index < size(); ++index) {
    const Record& record = records[index];
    if (record.kind == send || record.kind == RecordKind::answer || record.kind == push) {
      origins_.emplace(record.message, index);
    }
    if (record.kind == execute || record.kind == refuse) handlings_.emplace(record.message, index);
    if (record.kind == RecordKind::answer) answers_.emplace(record.request, index);
    if (record.kind == attempt) locks.insert(record.key);
    if (record.keys) follow_keys(index, open[record.actor]);
  }
  several_locks_ = locks.size() > 1;
}

void RunLog::follow_keys(Index index, std::vector<std::size_t>& open) {
  const Record& record = records_[index];
  const std::vector<HeldKey>& before = keys_before(record.actor, index);
  std::vector<std::size_t> still_open;
  for (const HeldKey& held : *record.keys) {
    for (const std::string& owner : held.owners) {
      const auto same = std::ranges::find_if(open, [&](std::size_t number) {
        return tenures_[number].key == held.key && tenures_[number].owner == owner;
      });
      if (same == open.end()) {
        open.push_back(tenures_.size());
        still_open.push_back(tenures_.size());
        tenures_.push_back(
            {record.actor, owner, held.key, index, index, std::nullopt, held.expires});
        continue;
      }
      still_open.push_back(*same);
      const auto old = std::ranges::find(before, held.key, &HeldKey::key);
      if (record.kind == execute && old != before.end() && old->expires != held.expires) {
        tenures_[*same].timed = index;
        tenures_[*same].expires = held.expires;
      }
    }
  }
  for (const std::size_t number : open) {
    if (std::ranges::count(still_open, number) == 0) tenures_[number].end = index;
  }
  open = std::move(still_open);
  key_records_[record.actor].push_back(index);
}

bool RunLog::is_client(const std::string& actor) const {
  return !actor.empty() && actor != "sentinels" &&
         std::ranges::count(scenario_.servers, actor) == 0;
}

bool RunLog::is_database(const std::string& actor) const {
  return scenario_.has_database && actor == scenario_.servers.back();
}

std::string RunLog::session_word() const {
  const DeploymentKind kind = scenario_.deployment.kind;
  if (kind == DeploymentKind::zookeeper) return "session";
  return kind == DeploymentKind::etcd ? "lease" : "";
}

Found RunLog::origin(int message) const { return look_up(origins_, message); }
Found RunLog::handling(int request) const { return look_up(handlings_, request); }
Found RunLog::answer(int request) const { return look_up(answers_, request); }

std::string RunLog::sender(Index index) const {
  const Found sent = origin(records_[index].message);
  return sent ? records_[*sent].actor : records_[index].peer;
}

const Value& RunLog::command(Index index) const {
  const Record& record = records_[index];
  if (!record.command.is_nil()) return record.command;
  const bool names_request = record.kind == RecordKind::answer || record.kind == timeout;
  const Found earlier = origin(names_request ? record.request : record.message);
  return earlier && *earlier < index ? command(*earlier) : record.command;
}

const std::vector<HeldKey>& RunLog::keys_before(const std::string& server, Index index) const {
  static const std::vector<HeldKey> nothing;
  const auto found = key_records_.find(server);
  if (found == key_records_.end()) return nothing;
  const auto next = std::ranges::lower_bound(found->second, index);
  return next == found->second.begin() ? nothing : *records_[*std::prev(next)].keys;
}

Found RunLog::last(Index end, RecordKind kind, const std::string& actor) const {
  return last(end, [&](Index index) {
    return records_[index].kind == kind && records_[index].actor == actor;
  });
}

Found RunLog::first(Index start, RecordKind kind, const std::string& actor) const {
  return first(start, [&](Index index) {
    return records_[index].kind == kind && records_[index].actor == actor;
  });
}

Found RunLog::last_request(Index end, const std::string& client, const std::string& server) const {
  return last(end, [&](Index index) {
    const Record& record = records_[index];
    return record.kind == execute &&
           (server.empty() ? !is_database(record.actor) : record.actor == server) &&
           sender(index) == client;
  });
}

}  // namespace locksim::explain
