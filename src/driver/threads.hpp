#pragma once

#include <cstddef>
#include <functional>

namespace mergelint::driver {

/// Runs `work` on a stack that holds the deepest statement within the limits, and waits. Rethrows what it throws.
void run_on_deep_stack(const std::function<void()>& work);

/// Calls `work` once for each index below `count`, on up to `jobs` threads (0: one for each core). The calling thread
/// is one of them, and the others have deep stacks. If calls throw, the one with the lowest index is rethrown.
void for_each_index(size_t count, size_t jobs, const std::function<void(size_t)>& work);

}  // namespace mergelint::driver
