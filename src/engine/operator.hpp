#pragma once

#include <memory>

#include "engine/callback.hpp"
#include "engine/context.hpp"

namespace mergelint::engine {

/// Called with a row in the registers, which it leaves as they are. Returns whether more rows are wanted.
using Sink = Callback<bool()>;

/// Produces the rows of one plan::Rel.
class Operator {
 public:
  Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  /// Returns false if the sink did.
  virtual bool run(Context& context, Sink sink) = 0;

  /// As run(), for a reader that evaluates expressions on the rows: it keeps Context::ordinal.
  template <class Take>
  bool feed(Context& context, const Take& take) {
    const int64_t outer = context.ordinal;
    int64_t next = 0;
    const bool finished = run(context, [&] {
      context.ordinal = next++;
      return take();
    });
    context.ordinal = outer;
    return finished;
  }

  /// Calls `visit` for every row.
  template <class Visit>
  void drain(Context& context, const Visit& visit) {
    feed(context, [&] {
      visit();
      return true;
    });
  }

  /// Replaces `rows` with these columns of every row.
  void collect(Context& context, const Columns& columns, Rows& rows) {
    rows.reset(columns.size());
    drain(context, [&] { context.save(columns, rows.add()); });
  }
};
using OperatorPtr = std::unique_ptr<Operator>;

/// Gives each of the rows to the sink, in these columns.
inline bool replay(Context& context, const Columns& columns, const Rows& rows, Sink sink) {
  for (size_t row = 0; row < rows.size(); ++row) {
    take_steps();
    context.load(columns, rows[row]);
    if (!sink()) return false;
  }
  return true;
}

}  // namespace mergelint::engine
