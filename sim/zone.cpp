#include "sim/zone.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cassert>
#include <cstring>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define LOCKSIM_WIDE __attribute__((target_clones("avx2", "default")))
#else
#define LOCKSIM_WIDE
#endif

namespace locksim::sim {
namespace {

// Rows are worked on eight bounds at a time, and so have spare columns that mean nothing.
constexpr std::uint32_t lanes = 8;
using Lanes = Bound __attribute__((vector_size(lanes * sizeof(Bound)), aligned(4), may_alias));

std::uint32_t padded(std::uint32_t size) { return (size + lanes - 1) / lanes * lanes; }
Bound to_bound(Millis limit) {
  return limit > largest_bound ? unbounded
                               : static_cast<Bound>(std::max<Millis>(limit, -largest_bound));
}

Bound plus(Bound left, Bound right) {
  return left == unbounded || right == unbounded ? unbounded : to_bound(Millis{left} + right);
}

// to[i][j] = min(from[i][j], from[i][via] + onward[j]). The spare columns of `onward` are
// unbounded.
LOCKSIM_WIDE void relax(const Bound* from, Bound* to, std::uint32_t size, std::uint32_t stride,
                        Instant via, const Bound* onward) {
  for (std::uint32_t i = 0; i < size; ++i, from += stride, to += stride) {
    const Bound first_leg = from[via];
    for (std::uint32_t j = 0; j < size; j += lanes) {
      Lanes direct = *reinterpret_cast<const Lanes*>(from + j);
      if (first_leg != unbounded) {
        const Lanes second_leg = *reinterpret_cast<const Lanes*>(onward + j);
        Lanes detour = second_leg == unbounded ? second_leg : second_leg + first_leg;
        detour = detour < -largest_bound ? Lanes{} - largest_bound : detour;
        direct = detour < direct ? detour : direct;
      }
      *reinterpret_cast<Lanes*>(to + j) = direct;
    }
  }
}

LOCKSIM_WIDE void drop_huge_bounds(Bound* cells, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    cells[i] = cells[i] > largest_bound ? unbounded : cells[i];
  }
}

}  // namespace

LOCKSIM_WIDE bool contains(ZoneView outer, ZoneView inner) {
  Bound outside = 0;
  if (outer.size == inner.size) {
    for (std::size_t i = 0, area = outer.area(); i < area; ++i) {
      outside |= outer.cells[i] - inner.cells[i];
    }
    return outside >= 0;
  }
  for (Instant i = 0; i < inner.size && outside >= 0; ++i) {
    for (Instant j = 0; j < inner.size; ++j) outside |= outer.at(i, j) - inner.at(i, j);
  }
  return outside >= 0;
}

LOCKSIM_WIDE Inclusion compare(ZoneView left, ZoneView right) {
  Bound left_smaller = 0;
  Bound right_smaller = 0;
  for (std::size_t i = 0, area = left.area(); i < area; ++i) {
    left_smaller |= left.cells[i] - right.cells[i];
    right_smaller |= right.cells[i] - left.cells[i];
  }
  return {left_smaller >= 0, right_smaller >= 0};
}

LOCKSIM_WIDE void grow_to_hull(Bound* cells, ZoneView other) {
  for (std::size_t i = 0, area = other.area(); i < area; ++i) {
    cells[i] = std::max(cells[i], other.cells[i]);
  }
}

bool may_meet(ZoneView left, ZoneView right) {
  for (Instant i = 0; i < left.size; ++i) {
    for (Instant j = 0; j < left.size; ++j) {
      if (plus(left.at(i, j), right.at(j, i)) < 0) return false;
    }
  }
  return true;
}

void widen(Bound* cells, ZoneView other) {
  for (std::size_t i = 0, area = other.area(); i < area; ++i) {
    if (other.cells[i] > cells[i]) cells[i] = unbounded;
  }
}

bool union_is_convex(ZoneView left, ZoneView right) {
  struct Face {
    Instant row, column;
    Bound bound;
  };
  // The hull has a point outside both zones exactly when it can cross a face of each at once.
  const auto crosses_both = [&](const Face& one, const Face& other) {
    const auto hull = [&](Instant row, Instant column) {
      return Millis{std::max(left.at(row, column), right.at(row, column))};
    };
    return Millis{one.bound} + other.bound + 2 <=
           hull(one.row, other.column) + hull(other.row, one.column);
  };
  boost::container::small_vector<Face, 128> faces[2];
  for (Instant i = 0; i < left.size; ++i) {
    for (Instant j = 0; j < left.size; ++j) {
      if (left.at(i, j) == right.at(i, j)) continue;
      const bool of_left = left.at(i, j) < right.at(i, j);
      const Face face{i, j, std::min(left.at(i, j), right.at(i, j))};
      for (const Face& other : faces[of_left ? 1 : 0]) {
        if (crosses_both(face, other)) return false;
      }
      faces[of_left ? 0 : 1].push_back(face);
    }
  }
  return true;
}

void Zone::reserve(std::uint32_t size) {
  if (size <= stride_) return;
  const std::uint32_t stride = padded(size + lanes);
  std::vector<Bound> cells(std::size_t{stride} * stride);
  for (Instant i = 0; i < size_; ++i) std::copy_n(row(i), size_, &cells[std::size_t{i} * stride]);
  cells_ = std::move(cells);
  stride_ = stride;
}

void Zone::assign(ZoneView view) {
  size_ = 0;
  reserve(view.size);
  size_ = view.size;
  for (Instant i = 0; i < size_; ++i)
    std::copy_n(&view.cells[std::size_t{i} * size_], size_, row(i));
}

void Zone::assign(const Zone& other) {
  size_ = 0;
  reserve(other.size_);
  size_ = other.size_;
  for (Instant i = 0; i < size_; ++i) std::copy_n(other.row(i), size_, row(i));
}

Instant Zone::add() {
  reserve(size_ + 1);
  const Instant added = size_++;
  for (Instant i = 0; i < added; ++i) row(i)[added] = row(added)[i] = unbounded;
  row(added)[added] = 0;
  return added;
}

Instant Zone::add(Instant from, Range delay) {
  reserve(size_ + 1);
  const Instant added = size_++;
  const Bound latest = to_bound(delay.max);
  const Bound earliest = to_bound(-delay.min);
  for (Instant i = 0; i < added; ++i) {
    row(added)[i] = plus(latest, row(from)[i]);
    row(i)[added] = plus(row(i)[from], earliest);
  }
  row(added)[added] = 0;
  return added;
}

bool Zone::constrain(Instant left, Instant right, Millis limit) {
  if (at(right, left) != unbounded && at(right, left) + limit < 0) return false;
  const Bound bound = to_bound(limit);
  if (bound >= at(left, right)) return true;
  scratch_.assign(padded(size_), unbounded);
  for (Instant j = 0; j < size_; ++j) scratch_[j] = plus(bound, at(right, j));
  relax(cells_.data(), cells_.data(), size_, stride_, left, scratch_.data());
  return true;
}

bool Zone::intersect(std::span<const Instant> instants, ZoneView other) {
  for (Instant i = 0; i < other.size; ++i) {
    for (Instant j = 0; j < other.size; ++j) {
      Bound& bound = row(instants[i])[instants[j]];
      bound = std::min(bound, other.at(i, j));
    }
  }
  return close();
}

bool Zone::close() {
  scratch_.assign(padded(size_), unbounded);
  for (Instant via = 0; via < size_; ++via) {
    std::copy_n(row(via), size_, scratch_.begin());
    relax(cells_.data(), cells_.data(), size_, stride_, via, scratch_.data());
    for (Instant i = 0; i < size_; ++i) {
      if (at(i, i) < 0) return false;
    }
  }
  return true;
}

bool Zone::is_closed() const {
  bool closed = true;
  for (Instant i = 0; i < size_; ++i) {
    for (Instant j = 0; j < size_; ++j) {
      if (at(i, j) != unbounded && std::abs(at(i, j)) > largest_bound / 2) return true;
      closed = closed && at(i, i) == 0;
      for (Instant via = 0; via < size_; ++via) {
        closed = closed && at(i, j) <= plus(at(i, via), at(via, j));
      }
    }
  }
  return closed;
}

void Zone::find_slack(std::span<const Instant> pending, std::vector<Bound>& slack) const {
  assert(is_closed());
  slack.assign(padded(size_), unbounded);
  for (const Instant event : pending) {
    for (Instant j = 0; j < size_; ++j) slack[j] = std::min(slack[j], at(event, j));
  }
}

void Zone::assign_with_first(const Zone& zone, Instant first, const std::vector<Bound>& slack) {
  if (stride_ == zone.stride_) {
    size_ = zone.size_;
    relax(zone.cells_.data(), cells_.data(), size_, stride_, first, slack.data());
  } else {
    assign(zone);
    relax(cells_.data(), cells_.data(), size_, stride_, first, slack.data());
  }
}

bool Zone::extrapolate(Instant past, Instant now, Bound horizon) {
  if (at(now, past) <= horizon) return false;
  bool changed = false;
  for (Instant j = 0; j < size_; ++j) {
    // Against an instant that is itself far ahead, the same margin is kept as against now.
    const Bound ahead = at(j, now) == unbounded ? 0 : std::max(at(j, now), 0);
    if (at(j, past) != unbounded && at(j, past) > horizon + ahead) {
      row(j)[past] = unbounded;
      changed = true;
    }
    if (at(past, j) < -horizon - std::max(-at(now, j), 0)) {
      row(past)[j] = -horizon - std::max(-at(now, j), 0);
      changed = true;
    }
  }
  if (changed) close();
  return changed;
}

ZoneView Zone::project(std::span<const Instant> instants, std::vector<Bound>& cells) const {
  assert(is_closed());
  const auto size = static_cast<std::uint32_t>(instants.size());
  if (cells.size() < std::size_t{size} * size) cells.resize(std::size_t{size} * size);
  Bound* out = cells.data();
  for (const Instant i : instants) {
    const Bound* from = row(i);
    for (const Instant j : instants) *out++ = from[j];
  }
  drop_huge_bounds(cells.data(), std::size_t{size} * size);
  return {cells.data(), size};
}

}  // namespace locksim::sim
