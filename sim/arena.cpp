#include "sim/arena.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstdlib>

namespace locksim::sim {
namespace {

constexpr std::size_t smallest_block = std::size_t{16} << 10U;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

// A large search reads its states at random, which is much quicker from huge pages.
std::byte* allocate_block(std::size_t size) {
  void* memory = std::aligned_alloc(size < huge_page ? alignof(std::max_align_t) : huge_page, size);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (size >= huge_page) madvise(memory, size, MADV_HUGEPAGE);
#endif
  return static_cast<std::byte*>(memory);
}

}  // namespace

void Arena::Free::operator()(std::byte* memory) const { std::free(memory); }

void Arena::open_block(std::size_t bytes) {
  while (used_.blocks < blocks_.size() && blocks_[used_.blocks].size < bytes) ++used_.blocks;
  if (used_.blocks == blocks_.size()) {
    const std::size_t size =
        std::bit_ceil(std::max(bytes, std::clamp(bytes_ / 4, smallest_block, 4 * huge_page)));
    blocks_.push_back({std::unique_ptr<std::byte, Free>(allocate_block(size)), size});
    bytes_ += size;
  }
  const Block& block = blocks_[used_.blocks++];
  used_.next = block.memory.get();
  used_.end = used_.next + block.size;
}

}  // namespace locksim::sim
