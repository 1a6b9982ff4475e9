#include "reports/step_kinds.hpp"

namespace locksim::reports {

StepTraits traits_of(RecordKind kind) {
  using enum RecordKind;
  // clang-format off
  switch (kind) {
    case start: return {"start"};
    case attempt: return {"attempt", shares_column, "acquiring"};
    case failed: return {"failed", has_marker | shares_column, "failed to get"};
    case gave_up: return {"gave-up", has_marker | shares_column, "gave up on"};
    case granted: return {"granted", shares_column, "holds"};
    case renewed: return {"renewed", shares_column};
    case lost: return {"lost", has_marker};
    case enter: return {"enter", shares_column, "in the critical section of"};
    case downgrade: return {"downgrade", has_marker};
    case leave: return {"leave", 0, "done with"};
    case releasing: return {"releasing", shares_column, "releasing"};
    case finish: return {"finish", shares_column};
    case note: return {"note", has_marker};
    case send: return {"send", sends_message};
    case execute: return {"execute", ends_message};
    case refuse: return {"refuse", ends_message | has_marker};
    case answer: return {"answer", sends_message | shares_column};
    case push: return {"push", sends_message | shares_column};
    case receive: return {"receive", ends_message};
    case drop: return {"drop", ends_message};
    case hold: return {"hold"};
    case delay: return {"delay", has_marker};
    case timeout: return {"timeout", has_marker};
    case close: return {"close", shares_column};
    case expire: return {"expire", has_marker};
    case evict: return {"evict", has_marker};
    case replicate: return {"replicate"};
    case snapshot: return {"snapshot", has_marker};
    case promote: return {"promote", has_marker};
    case follow: return {"follow", has_marker};
    case demote: return {"demote", has_marker};
    case stop_serving: return {"fence", has_marker};
    case pause: return {"pause", has_marker};
    case resume: return {"resume"};
    case crash: return {"crash", has_marker};
    case restart: return {"restart", has_marker};
    case thread_death: return {"thread-death", has_marker};
    case interrupt: return {"interrupt", has_marker};
    case stall: return {"stall", has_marker};
    case wake: return {"wake"};
    case partition: return {"partition", has_marker};
    case cut: return {"cut", shares_column};
    case heal: return {"heal"};
    case clock_jump: return {"clock-jump", has_marker};
    case clock_skew: return {"clock-skew", has_marker};
    case clock_drift: return {"clock-drift", has_marker};
    case manual_failover: return {"manual-failover", has_marker};
    case quiet: return {"quiet"};
    case violation: return {"violation", shares_column};
  }
  // clang-format on
  return {};
}

}  // namespace locksim::reports
