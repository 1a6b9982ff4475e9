#pragma once

#include <string>

#include "analysis/explain/narrator.hpp"

// Finds the mechanism behind a violation, from the records alone. Each function adds sentences.

namespace locksim::explain {

/// The log ends with the violation of this property.
Explanation explain_violation(const RunLog& log, const std::string& property);

/// Why two clients both held a lock at record `at`. An empty `key` is any lock.
void explain_overlap(Narrator& narrator, const std::string& one, const std::string& other,
                     const std::string& key, Index at);

/// Why a key ceased to store the grant of a client that still relied on it at record `at`.
/// `place` is " on r1 and r2", or empty.
void explain_loss(Narrator& narrator, const Tenure& tenure, const std::string& place, Index at);
/// The request with which `intruder` touched the grant of `victim`, as judged at record `end`.
Found find_intrusion(const RunLog& log, const std::string& intruder, const std::string& victim,
                     Index end);
/// Why the request that record `at` runs touched the key of `victim`.
void explain_intrusion(Narrator& narrator, const std::string& victim, const std::string& place,
                       Index at);
/// Why the server that record `promotion` promoted lacked what record `write` wrote on the old
/// master.
void explain_failover(Narrator& narrator, Index promotion, Index write, const std::string& what);

/// Why a workload's own property broke: the lock failed, or the data was harmed in spite of it.
void explain_workload(Narrator& narrator, const std::string& property);
/// Whether a client was ever in the critical section beside a writer.
bool any_overlap(const RunLog& log);

/// Why a client cannot get a lock. Returns what broke.
std::string explain_stuck_lock(Narrator& narrator);

}  // namespace locksim::explain
