#pragma once

#include <atomic>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <mutex>
#include <span>

#include "models/value/value.hpp"
#include "sim/arena.hpp"
#include "sim/step.hpp"

// The world holds each Value as a shape, stored once, and a list of the tokens and times that fill
// its slots. Copying, comparing and renaming a state then never touches a string.

namespace locksim::world {

using sim::Instant;

/// No run lasts this long, and the epochs of the two clocks are much further apart.
inline constexpr double longest_run = 1e10;

/// A token, an instant or a quantity of the present run.
struct Ref {
  enum Kind : std::uint32_t { token, instant, quantity };
  Kind kind : 2;
  std::uint32_t id : 30;
  bool operator==(const Ref&) const = default;
};

struct Shape {
  std::uint32_t id = 0;
  std::uint32_t slots = 0;
  std::uint64_t hash = 0;  ///< Unlike `id`, the same in every search, so safe to sort by.
  std::string text;        ///< The encoded value, its atoms numbered as they first occur.
  std::vector<Ref::Kind> kinds;
  std::vector<std::uint32_t> timers;  ///< The slots that are timers.

  // What the world needs to know of numbers and replies.
  std::optional<Sum> number;
  bool is_yes = false;
  bool is_mistake = false;           ///< An error that only a wrong request gets.
  std::vector<std::int64_t> counts;  ///< The whole numbers above zero in it.
  bool has_duration = false;         ///< A time that is made of several instants.
  bool has_monotonic_time = false;   ///< Or a time that may be one.
};

extern const Shape nil_shape;

struct Term {
  const Shape* shape = &nil_shape;
  const Ref* refs = nullptr;

  [[nodiscard]] bool is_nil() const { return shape == &nil_shape; }
  [[nodiscard]] std::span<const Ref> atoms() const { return {refs, shape->slots}; }
  [[nodiscard]] bool mentions(Ref ref) const;
  bool operator==(const Term& other) const;
};

/// A term whose slots are still to be filled from a list.
struct Pattern {
  const Shape* shape = &nil_shape;
  std::vector<std::uint32_t> sources;

  Term fill(const Ref* from, sim::Arena& arena) const {
    Ref* refs = arena.allocate<Ref>(sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) refs[i] = from[sources[i]];
    return {shape, refs};
  }
};

/// `sum`, whose variables are positions in `refs`, in terms of the run's own.
Sum resolve(const Sum& sum, const Ref* refs);

/// `value` with each time in it replaced, those inside strings too.
Value with_times_changed(Value value, const std::function<Sum(const Sum&)>& change);

/// Shared by the threads of a search.
class ShapeTable {
 public:
  Pattern intern(const Value& value);
  const Shape& at(std::uint32_t id);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::mutex mutex_;
  std::deque<Shape> shapes_;
  boost::unordered_flat_map<std::string_view, const Shape*> by_text_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace locksim::world
