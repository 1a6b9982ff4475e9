#include "sim/arena.hpp"

namespace locksim::sim {

void Arena::open_block(std::size_t bytes) {
  constexpr std::size_t smallest = std::size_t{16} << 10U;
  constexpr std::size_t largest = std::size_t{4} << 20U;
  while (used_.blocks < blocks_.size() && blocks_[used_.blocks].size < bytes) ++used_.blocks;
  if (used_.blocks == blocks_.size()) {
    const std::size_t size = std::max(bytes, std::clamp(bytes_, smallest, largest));
    blocks_.push_back({std::make_unique_for_overwrite<std::byte[]>(size), size});
    bytes_ += size;
  }
  const Block& block = blocks_[used_.blocks++];
  used_.next = block.memory.get();
  used_.end = used_.next + block.size;
}

}  // namespace locksim::sim
