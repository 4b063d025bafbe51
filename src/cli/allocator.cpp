// The program's operator new. Checking makes millions of small objects that die young. With malloc a large file takes a
// fifth longer, and jemalloc, tcmalloc and mimalloc start later; docs/design.md has the figures.
//
// Each thread keeps a list of free blocks for each small size. Their memory is used again, and never given back.

#include "cli/allocator.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

namespace mergelint::cli {
namespace {

constexpr size_t alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
/// The word before an object holds the size of its block in units of `alignment`; 0 if it came from malloc.
constexpr size_t header = sizeof(size_t);
constexpr size_t largest_units = 128;
constexpr size_t largest_object = largest_units * alignment - header;
constexpr size_t first_chunk = size_t{128} << 10;
constexpr size_t huge_page = size_t{2} << 20;

struct FreeBlock {
  FreeBlock* next;
};

struct Pool {
  std::array<FreeBlock*, largest_units + 1> free{};
  /// The rest of the latest chunk.
  char* next = nullptr;
  char* end = nullptr;
  size_t chunk = 0;
  /// Among the pools of threads that have ended.
  Pool* next_idle = nullptr;
};

constinit thread_local Pool pool;
std::mutex idle_mutex;
Pool* idle_pools = nullptr;

/// Takes over the pool of a thread that has ended, and leaves this thread's to a later one.
struct Lease {
  Lease() {
    const std::lock_guard lock(idle_mutex);
    if (idle_pools == nullptr) return;
    pool = *idle_pools;
    std::free(std::exchange(idle_pools, pool.next_idle));
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() {
    void* const place = std::malloc(sizeof(Pool));
    if (place == nullptr) return;
    const std::lock_guard lock(idle_mutex);
    pool.next_idle = idle_pools;
    idle_pools = new (place) Pool(std::exchange(pool, {}));
  }
};

size_t& units_of(void* object) { return static_cast<size_t*>(object)[-1]; }

char* map(size_t size, int flags) {
  void* const pages = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(pages);
}

/// A fault for each page would cost more than all the work that is done on it.
char* map_chunk(size_t size) {
  if (size < huge_page) return map(size, MAP_POPULATE);
  char* const pages = map(2 * huge_page, 0);
  const size_t before = -reinterpret_cast<uintptr_t>(pages) % huge_page;
  if (before > 0) ::munmap(pages, before);
  ::munmap(pages + before + huge_page, huge_page - before);
  ::madvise(pages + before, huge_page, MADV_HUGEPAGE);
  return pages + before;
}

[[gnu::noinline]] void* new_block(size_t units) {
  const size_t size = units * alignment;
  if (static_cast<size_t>(pool.end - pool.next) < size) {
    thread_local const Lease lease;
    if (static_cast<size_t>(pool.end - pool.next) < size) {
      pool.chunk = std::clamp(2 * pool.chunk, first_chunk, huge_page);
      char* const chunk = map_chunk(pool.chunk);
      pool.next = chunk + alignment;
      pool.end = chunk + pool.chunk;
    }
  }
  void* const object = std::exchange(pool.next, pool.next + size);
  units_of(object) = units;
  return object;
}

[[gnu::noinline]] void* new_large(size_t size) {
  auto* const block = static_cast<char*>(size < SIZE_MAX - alignment ? std::malloc(size + alignment) : nullptr);
  if (block == nullptr) throw std::bad_alloc();
  units_of(block + alignment) = 0;
  return block + alignment;
}

}  // namespace

void* pool_allocate(size_t size) {
  if (size > largest_object) return new_large(size);
  const size_t units = (size + header + alignment - 1) / alignment;
  FreeBlock* const block = pool.free[units];
  if (block == nullptr) return new_block(units);
  pool.free[units] = block->next;
  return block;
}

void pool_free(void* object) noexcept {
  if (object == nullptr) return;
  const size_t units = units_of(object);
  if (units == 0) return std::free(static_cast<char*>(object) - alignment);
  pool.free[units] = new (object) FreeBlock{pool.free[units]};
}

}  // namespace mergelint::cli

// The library's forms for arrays and without exceptions call these.
#ifndef MERGELINT_POOL_ONLY
[[gnu::flatten]] void* operator new(size_t size) { return mergelint::cli::pool_allocate(size); }
[[gnu::flatten]] void operator delete(void* object) noexcept { mergelint::cli::pool_free(object); }
[[gnu::flatten]] void operator delete(void* object, size_t /*size*/) noexcept { mergelint::cli::pool_free(object); }
#endif
