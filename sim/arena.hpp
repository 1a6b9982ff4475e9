#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace locksim::sim {

/// Memory that is handed out in order and given back all at once. No destructor is run.
class Arena {
 public:
  struct Mark {
    std::size_t blocks = 0;
    std::byte* next = nullptr;
    std::byte* end = nullptr;
  };

  template <class Item>
  Item* allocate(std::size_t count) {
    const std::size_t bytes = (count * sizeof(Item) + alignment - 1) / alignment * alignment;
    if (bytes > static_cast<std::size_t>(used_.end - used_.next)) open_block(bytes);
    auto* items = reinterpret_cast<Item*>(used_.next);
    used_.next += bytes;
    return items;
  }

  template <class Item>
  Item* make(const Item& item) {
    return new (allocate<Item>(1)) Item(item);
  }

  template <class Item>
  Item* copy(const Item* items, std::size_t count) {
    Item* copied = allocate<Item>(count);
    std::copy_n(items, count, copied);
    return copied;
  }

  [[nodiscard]] Mark mark() const { return used_; }
  /// Takes back all that was handed out since the mark, and keeps it for reuse.
  void release_to(Mark mark) { used_ = mark; }
  void clear() { used_ = {}; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::size_t alignment = 8;
  struct Free {
    void operator()(std::byte* memory) const;
  };
  struct Block {
    std::unique_ptr<std::byte, Free> memory;
    std::size_t size = 0;
  };

  void open_block(std::size_t bytes);

  std::vector<Block> blocks_;
  Mark used_;
  std::size_t bytes_ = 0;
};

}  // namespace locksim::sim
