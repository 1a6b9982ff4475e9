#include "reports/result.hpp"

#include "reports/step_kinds.hpp"

namespace locksim::reports {

std::string_view name_of(AnalysisKind kind) {
  switch (kind) {
    case AnalysisKind::check:
      return "check";
    case AnalysisKind::simulate:
      return "simulate";
    case AnalysisKind::replay:
      return "replay";
    case AnalysisKind::margins:
      return "margins";
    case AnalysisKind::compare:
      return "compare";
  }
  return {};
}

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::holds:
      return "holds";
    case Verdict::violated:
      return "violated";
    case Verdict::inconclusive:
      return "inconclusive";
  }
  return {};
}

std::string_view name_of(Role role) {
  switch (role) {
    case Role::client:
      return "client";
    case Role::server:
      return "server";
    case Role::database:
      return "database";
    case Role::sentinels:
      return "sentinels";
  }
  return {};
}

std::string_view name_of(IntervalKind kind) {
  switch (kind) {
    case IntervalKind::key:
      return "key";
    case IntervalKind::lease:
      return "lease";
    case IntervalKind::critical_section:
      return "critical-section";
    case IntervalKind::paused:
      return "paused";
    case IntervalKind::down:
      return "down";
    case IntervalKind::stalled:
      return "stalled";
    case IntervalKind::partitioned:
      return "partitioned";
  }
  return {};
}

std::string_view name_of(ReplayOutcome outcome) {
  switch (outcome) {
    case ReplayOutcome::as_saved:
      return "as-saved";
    case ReplayOutcome::differently:
      return "differently";
    case ReplayOutcome::in_part:
      return "in-part";
  }
  return {};
}

std::string_view name_of(InconclusiveReason reason) {
  switch (reason) {
    case InconclusiveReason::time_limit:
      return "time-limit";
    case InconclusiveReason::memory_limit:
      return "memory-limit";
    case InconclusiveReason::state_limit:
      return "state-limit";
    case InconclusiveReason::interrupted:
      return "interrupted";
    case InconclusiveReason::cap:
      return "cap";
    case InconclusiveReason::approximation:
      return "approximation";
    case InconclusiveReason::nothing_tested:
      return "nothing-tested";
    case InconclusiveReason::only_simulated:
      return "only-simulated";
    case InconclusiveReason::no_proof:
      return "no-proof";
    case InconclusiveReason::diverged:
      return "diverged";
  }
  return {};
}

std::string_view name_of(RecordKind kind) { return traits_of(kind).name; }

}  // namespace locksim::reports
