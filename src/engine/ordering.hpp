#pragma once

#include <span>
#include <vector>

#include "engine/callback.hpp"
#include "engine/context.hpp"

namespace mergelint::engine {

/// Row numbers, in some order.
using Order = Counted<uint32_t>;

/// Evaluates the keys on the row in the registers, so that they compare without their collations.
void evaluate_keys(Context& context, std::span<const plan::SortKey> keys, std::span<Value> values);
/// Reads only as many values as there are keys.
int compare_keys(std::span<const plan::SortKey> keys, Row a, Row b);
/// Rows that tie stay in the order of their numbers. `values` begin with what evaluate_keys() gave.
void sort_rows(std::span<uint32_t> order, std::span<const plan::SortKey> keys, const Rows& values);
/// The same for all the rows.
void sort_all_rows(Order& order, std::span<const plan::SortKey> keys, const Rows& values);

/// Calls `visit` with the first position and the length of each longest run of neighbours that tie on the keys.
void for_each_tie(std::span<const uint32_t> order, std::span<const plan::SortKey> keys, const Rows& values,
                  Callback<void(size_t, size_t)> visit);

/// Lets the chooser order the first `places` of some rows that tie. Identical rows need no choice.
void break_tie(Chooser& chooser, std::span<uint32_t> tied, const Rows& rows, size_t places = SIZE_MAX);

}  // namespace mergelint::engine
