#pragma once

#include "models/trace/record.hpp"

// When a client acts as the holder of a lock. Each function takes a Record or a TraceStep.

namespace locksim::reports {

/// Whether a pause or a death concerns only background tasks.
bool spares_main_task(const auto& step) { return !step.task.empty() && step.task != "main"; }

/// A crash, or the death of the main task.
bool ends_client(const auto& step) {
  return step.kind == RecordKind::crash ||
         (step.kind == RecordKind::thread_death && !spares_main_task(step));
}

enum class TrustChange { none, granted, renewed, lost, ended };

/// What a step does to its actor's trust in this lock.
TrustChange trust_change(const auto& step, const std::string& lock) {
  if (ends_client(step) || step.kind == RecordKind::finish) return TrustChange::ended;
  if (step.key != lock) return TrustChange::none;
  if (step.kind == RecordKind::granted) return TrustChange::granted;
  if (step.kind == RecordKind::renewed) return TrustChange::renewed;
  if (step.kind == RecordKind::lost) return TrustChange::lost;
  return step.kind == RecordKind::releasing ? TrustChange::ended : TrustChange::none;
}

}  // namespace locksim::reports
