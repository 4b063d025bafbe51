#pragma once

#include <functional>

#include "engine/callback.hpp"
#include "engine/context.hpp"

namespace mergelint::engine {

/// Called with a row in the registers, which it leaves as they are. Returns whether more rows are wanted.
using Sink = Callback<bool()>;

/// Gives each row of one plan::Rel to the sink, and returns false if the sink did. It owns its inputs and its working
/// memory, so move it rather than copy it.
using Operator = std::function<bool(Context&, Sink)>;

/// Runs `input` for a reader that evaluates expressions on the rows: it keeps Context::ordinal.
template <class Take>
bool feed(Context& context, const Operator& input, const Take& take) {
  const int64_t outer = context.ordinal;
  int64_t next = 0;
  const bool finished = input(context, [&] {
    context.ordinal = next++;
    return take();
  });
  context.ordinal = outer;
  return finished;
}

/// Calls `visit` for every row.
template <class Visit>
void drain(Context& context, const Operator& input, const Visit& visit) {
  feed(context, input, [&] {
    visit();
    return true;
  });
}

/// Replaces `rows` with these columns of every row.
inline void collect(Context& context, const Operator& input, const Columns& columns, Rows& rows) {
  rows.reset(columns.size());
  drain(context, input, [&] { context.save(columns, rows.add()); });
}

}  // namespace mergelint::engine
