// Sanitizer builds of the program use malloc, so the pool is called directly here.
#ifdef __linux__

#include "cli/allocator.hpp"

#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <thread>
#include <vector>

#include "support/catch.hpp"

namespace mergelint::cli {
namespace {

struct Block {
  char* bytes;
  size_t size;
  char filler;
};

/// One of each size up to well past the largest that is pooled, which takes several chunks.
void allocate_every_size(std::vector<Block>& blocks) {
  for (size_t size = 0; size < 3000; ++size) {
    const Block block{static_cast<char*>(pool_allocate(size)), size, static_cast<char>(blocks.size())};
    std::memset(block.bytes, block.filler, size);
    blocks.push_back(block);
  }
}

bool is_intact(const Block& block) {
  return reinterpret_cast<uintptr_t>(block.bytes) % __STDCPP_DEFAULT_NEW_ALIGNMENT__ == 0 &&
         std::string_view(block.bytes, block.size).find_first_not_of(block.filler) == std::string_view::npos;
}

TEST_CASE("pooled blocks are aligned and do not overlap, when threads end and free each other's") {
  std::vector<Block> blocks;
  size_t damaged = 0;
  const auto free_every = [&](size_t step) {
    std::vector<Block> kept;
    for (size_t at = 0; at < blocks.size(); ++at) {
      if (!is_intact(blocks[at])) ++damaged;
      if (at % step == 0) {
        pool_free(blocks[at].bytes);
      } else {
        kept.push_back(blocks[at]);
      }
    }
    blocks = kept;
  };
  for (int round = 0; round < 4; ++round) {
    std::thread([&] {
      allocate_every_size(blocks);
      free_every(2);
      allocate_every_size(blocks);
    }).join();
  }
  free_every(1);
  CHECK(damaged == 0);
}

TEST_CASE("a freed block is used again, and a size that cannot be had throws") {
  void* const first = pool_allocate(40);
  pool_free(first);
  void* const second = pool_allocate(40);
  CHECK(second == first);
  pool_free(second);
  pool_free(nullptr);
  CHECK_THROWS_AS(pool_allocate(SIZE_MAX), std::bad_alloc);
}

}  // namespace
}  // namespace mergelint::cli

#endif
