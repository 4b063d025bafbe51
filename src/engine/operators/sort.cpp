#include <algorithm>

#include "engine/ordering.hpp"
#include "engine/planner.hpp"
#include "text/error.hpp"

namespace mergelint::engine {
namespace {

size_t row_count(Context& context, const plan::ExprPtr& expr, size_t otherwise) {
  const auto count = expr ? context.evaluate_integer(*expr) : std::nullopt;
  if (count && *count < 0) throw SqlError(ErrorCode::Invalid, "a number of rows cannot be negative", expr->span);
  return count ? static_cast<size_t>(*count) : otherwise;
}

class Sort {
 public:
  Sort(Planner& planner, const plan::Rel& rel, const plan::Sort& node)
      : node_(node), columns_(planner.needed_of(rel.columns)) {
    planner.need(node.keys);
    planner.need(node.limit);
    planner.need(node.offset);
    input_ = planner.build(*node.input);
  }

  bool operator()(Context& context, Sink sink) {
    const size_t offset = row_count(context, node_.offset, 0);
    const size_t limit = row_count(context, node_.limit, SIZE_MAX);
    if (limit == 0) return true;
    read(context);
    const size_t begin = std::min(offset, order_.size());
    size_t end = begin + std::min(limit, order_.size() - begin);
    while (node_.with_ties && end < order_.size() && tie(order_[end - 1], order_[end])) ++end;
    if (begin > 0 || end < order_.size()) break_ties(context.chooser(), begin, end);

    for (size_t i = begin; i < end; ++i) {
      take_steps();
      context.load(columns_, rows_[order_[i]]);
      if (!sink()) return false;
    }
    return true;
  }

 private:
  void read(Context& context) {
    rows_.reset(columns_.size());
    keys_.reset(node_.keys.size());
    drain(context, input_, [&] {
      context.save(columns_, rows_.add());
      evaluate_keys(context, node_.keys, keys_.add());
    });
    sort_all_rows(order_, node_.keys, keys_);
  }

  bool tie(uint32_t a, uint32_t b) const { return compare_keys(node_.keys, keys_[a], keys_[b]) == 0; }

  /// Lets the chooser order the ties that straddle OFFSET or LIMIT. Other ties do not change which rows are kept.
  void break_ties(Chooser& chooser, size_t begin, size_t end) {
    for_each_tie(order_, node_.keys, keys_, [&](size_t first, size_t count) {
      const auto cuts = [&](size_t position) { return first < position && position < first + count; };
      if (begin == end || (!cuts(begin) && !cuts(end))) return;
      break_tie(chooser, std::span(order_).subspan(first, count), rows_, (cuts(end) ? end : begin) - first);
    });
  }

  const plan::Sort& node_;
  Columns columns_;
  Operator input_;
  Rows rows_;
  Rows keys_;
  Order order_;
};

}  // namespace

Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Sort& node) {
  return Sort(planner, rel, node);
}

}  // namespace mergelint::engine
