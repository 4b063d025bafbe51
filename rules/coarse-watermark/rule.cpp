#include <fmt/format.h>

#include <algorithm>

#include "analysis/conditions.hpp"
#include "analysis/expression.hpp"
#include "analysis/source_shape.hpp"
#include "lint/replay.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "value/function.hpp"

namespace mergelint::rules::coarse_watermark {
namespace {

/// Whether the source may leave out the unit that is still running, as `day < CURRENT_DATE` does.
bool has_upper_bound(const lint::Context& context, const analysis::Slice& slice) {
  const auto may_bound = [&](const plan::Expr& condition) {
    return &condition != slice.condition.get() &&
           (analysis::reads_clock(condition) || plan::has_node<plan::Parameter>(condition));
  };
  // A calendar that ends before today bounds whatever is joined to it.
  const auto ends_by_clock = [](const plan::ExprPtr& condition) {
    const std::optional<analysis::Bound> bound = analysis::as_bound(*condition);
    return bound && bound->op == plan::CompareOp::Less && analysis::reads_clock(*bound->values[0]);
  };
  return analysis::is_filtered_by(context.lineage(), *slice.subject, may_bound) ||
         plan::has_node<plan::Filter>(*context.merge().source, [&](const plan::Filter& filter) {
           return std::ranges::any_of(plan::conjuncts(filter.condition), ends_by_clock);
         });
}

/// Whether the bound is moved from the watermark, as by a look-back that reads the last units again.
bool is_moved(const plan::Expr& bound) {
  return plan::any_expr(bound, [](const plan::Expr& part) {
    return part.calls(Fn::DateAdd, Fn::AddInterval, Fn::SubtractInterval, Fn::AddDays, Fn::SubtractDays, Fn::AddMonths,
                      Fn::Subtract) &&
           (!plan::columns_read(part).empty() || plan::has_node<plan::Subquery>(part));
  });
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.merge().form == LoadForm::Snapshot || context.found().is_approximate()) return;
  for (const analysis::Slice& slice : context.slices().all()) {
    if (slice.is_permanent || !slice.reads_target || slice.op != plan::CompareOp::Greater || !slice.time.is_truncated ||
        !slice.time.grain || slice.has_alternatives || is_moved(*slice.bound) || has_upper_bound(context, slice)) {
      continue;
    }
    if (lint::may_be_cleared(context)) return;
    lint::Replayed replayed = lint::replay(context, {.drift = verify::Drift::Any, .budget = 200});
    if (!replayed.witness || replayed.search.incremental.size() > replayed.search.full.size()) return;
    const std::string_view unit = analysis::grain_name(*slice.time.grain);
    lint::Finding& finding = findings.emplace_back(lint::Finding{
        .message = fmt::format("the rest of the last stored {} never reaches {}", unit, lint::target_name(context)),
        .span = slice.condition->span,
        .label = fmt::format("skips a {} as soon as one of its rows is stored", unit),
        .help = fmt::format("compare by >= and replace that {0}'s rows, or leave out the {0} that is still running",
                            unit)});
    return lint::show_drift(std::move(replayed), "The later row is never loaded.", finding);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "coarse-watermark",
    .summary = "a watermark of whole days skips the rest of the last day that was stored",
    .check = check,
    .yields_to = "partial-aggregate partial-replace overlapping-append",
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::coarse_watermark
