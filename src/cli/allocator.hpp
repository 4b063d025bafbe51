#pragma once

#include <cstddef>

/// What an optimised program's operator new and delete call. Any thread may free a block. Linux only.
namespace mergelint::cli {

void* pool_allocate(size_t size);
void pool_free(void* object) noexcept;

}  // namespace mergelint::cli
