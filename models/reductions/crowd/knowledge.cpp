#include "models/reductions/crowd/knowledge.hpp"

#include <algorithm>
#include <cmath>

#include "models/redis/sharing.hpp"

namespace locksim::world {
namespace {

// Past these, each further client leaves a trace of its own, as in a queue, and learning never
// ends.
constexpr std::size_t most_views = 100;
constexpr std::uint32_t most_slots = 12;
constexpr std::size_t most_moves = 200;
constexpr int widenings_before_unbounded = 8;

[[noreturn]] void refuse_growth() {
  throw Unprovable{"what the servers hold grows with the number of clients"};
}

}  // namespace

void CrowdKnowledge::add_view(const Shape* view, bool of_database) {
  std::vector<const Shape*>& known = of_database ? seen_.database_views : seen_.views;
  if (std::ranges::count(known, view) > 0) return;
  if (known.size() == most_views || view->slots > most_slots) refuse_growth();
  known.push_back(view);
  has_news_ = true;
  if (of_database) return;
  for (const Value& remnant : redis::remnants_of(decode(view->text))) {
    add_view(shapes.intern(remnant).shape, false);
  }
}

void CrowdKnowledge::add_move(Move move) {
  const auto identity = [](const Move& one) {
    return std::tie(one.on_database, one.before, one.after, one.own_slots, one.sources);
  };
  const auto known = std::ranges::find(seen_.moves, identity(move), identity);
  if (known == seen_.moves.end()) {
    if (seen_.moves.size() == most_moves) refuse_growth();
    seen_.moves.push_back(std::move(move));
    has_news_ = true;
    return;
  }
  const bool creeps = known->widenings >= widenings_before_unbounded;
  bool grew = false;
  for (std::size_t slot = 0; slot < move.leads.size(); ++slot) {
    sim::Extent& lead = known->leads[slot];
    const auto [min, max] = move.leads[slot];
    grew |= min < lead.min || max > lead.max;
    if (min < lead.min) lead.min = creeps ? -HUGE_VAL : min;
    if (max > lead.max) lead.max = creeps ? HUGE_VAL : max;
  }
  if (!grew) return;
  ++known->widenings;
  has_news_ = true;
}

void CrowdKnowledge::add_naming_slots(const Shape* request, std::uint64_t slots) {
  std::uint64_t& known = seen_.naming_slots[request];
  has_news_ |= (slots & ~known) != 0;
  known |= slots;
}

void CrowdKnowledge::add_message(const Shape* message) {
  if (std::ranges::count(seen_.messages, message) > 0) return;
  if (message->slots > 0) throw Unprovable{"a published message holds a token or a time"};
  if (seen_.messages.size() == most_views) refuse_growth();
  seen_.messages.push_back(message);
  has_news_ = true;
}

void CrowdKnowledge::add_step(const std::string& from, const std::string& to, bool enters) {
  places_before_[to].insert(from);
  if (enters) entrances_.insert(to);
}

std::set<std::string> CrowdKnowledge::dead_ends() const {
  std::set<std::string> dead;
  for (const auto& [place, before] : places_before_) dead.insert(place);
  for (std::vector<std::string> live(entrances_.begin(), entrances_.end()); !live.empty();) {
    const std::string place = std::move(live.back());
    live.pop_back();
    if (dead.erase(place) > 0)
      std::ranges::copy(places_before_.at(place), std::back_inserter(live));
  }
  return dead;
}

}  // namespace locksim::world
