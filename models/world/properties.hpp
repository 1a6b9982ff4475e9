#pragma once

#include "models/world/service_call.hpp"

// The safety properties. Each keeps state only while it is the one being watched.

namespace locksim::world {

struct Breach {
  int client = nobody;
  int against = nobody;
  std::string key;
  std::string text;
};

/// Ends the run in a violation. The breach is described only if a trace is being made.
void violate(World& world, const std::function<Breach()>& describe);

void judge_report(World& world, int client, const Task& task, const Plan& plan);
void judge_service(World& world, const ServiceCall& call, const Served& served);

void leave_queue(World& world, int client);
void forget_issues(World& world, int client);

}  // namespace locksim::world
