#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <boost/unordered/unordered_flat_set.hpp>
#include <string_view>

namespace locksim::sim {

struct StateKey {
  std::string_view bytes;
  std::uint64_t hash = 0;

  static StateKey of(std::string_view bytes) {
    return {bytes, XXH3_64bits(bytes.data(), bytes.size())};
  }
  bool operator==(const StateKey& other) const {
    return hash == other.hash && bytes == other.bytes;
  }
};

/// Finds entries, which have a `key`, by the whole of their state.
template <class Entry>
class StateTable {
 public:
  [[nodiscard]] Entry* find(const StateKey& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : *found;
  }
  void insert(Entry* entry) { entries_.insert(entry); }
  [[nodiscard]] std::size_t bytes() const { return entries_.bucket_count() * (sizeof(Entry*) + 1); }

 private:
  struct ByKey {
    using is_transparent = void;
    using is_avalanching = void;
    static const StateKey& key(const StateKey& key) { return key; }
    static const StateKey& key(const Entry* entry) { return entry->key; }
    std::size_t operator()(const auto& item) const { return key(item).hash; }
    bool operator()(const auto& left, const auto& right) const { return key(left) == key(right); }
  };
  boost::unordered_flat_set<Entry*, ByKey, ByKey> entries_;
};

}  // namespace locksim::sim
