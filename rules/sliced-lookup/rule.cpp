#include <fmt/format.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/replay.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::sliced_lookup {
namespace {

/// Each search takes many runs, and one finding says all.
constexpr size_t most_searches = 2;

/// A join of two tables that are each cut to their newest rows, on values that do not put a pair into one run.
struct Suspect {
  const plan::Join::Step* step = nullptr;
  const analysis::Slice* slice = nullptr;
  std::vector<plan::ExprPtr> keys;
  bool loads_events = false;
};

/// Whether the load's key tells apart rows of the first table that agree on what is joined, so that many of them look
/// one thing up over time. The elements of an array come all at once.
bool loads_events(const lint::Context& context, const std::vector<plan::ExprPtr>& joined) {
  const analysis::Lineage& lineage = lint::lineage_of(context);
  const auto columns_of = [&](const plan::ExprPtr& value) {
    return lineage.table_columns(*value).value_or(std::vector<analysis::Origin>());
  };
  const std::vector<analysis::Origin> own = columns_of(joined.front());
  const auto is_element = [](const analysis::Origin& origin) { return origin.rel && origin.rel->as<plan::Expand>(); };
  const auto is_other_column = [&](const analysis::Origin& column) {
    const auto is_joined = [&](const plan::ExprPtr& key) {
      return std::ranges::any_of(columns_of(key), [&](const analysis::Origin& each) {
        return each.rel == column.rel && each.position == column.position;
      });
    };
    return std::ranges::count(own, column.rel, &analysis::Origin::rel) > 0 && std::ranges::none_of(joined, is_joined);
  };
  return std::ranges::any_of(lint::on_of(context).source_key(), [&](const plan::ExprPtr& part) {
    const std::vector<analysis::Origin> columns = columns_of(part);
    return !analysis::time_value(lineage, *part).is_time && std::ranges::none_of(lineage.origins(*part), is_element) &&
           !columns.empty() && std::ranges::all_of(columns, is_other_column);
  });
}

bool reads_only(const plan::ExprPtr& value, const plan::Rel& side) {
  const std::vector<plan::ColumnId> read = plan::columns_read(*value);
  return !read.empty() && std::ranges::all_of(read, [&](plan::ColumnId id) {
    return plan::find_position(side.columns, id).has_value();
  });
}

/// The slice, within one side of the join or in the WHERE above it, that leaves out rows of any age with these keys.
const analysis::Slice* slice_of(const lint::Context& context, const plan::Join& join, const plan::Rel& side,
                                const std::vector<plan::ExprPtr>& keys) {
  const analysis::Slices& slices = lint::slices_of(context);
  std::vector<const analysis::Slice*> found = slices.of(side);
  for (const analysis::Slice& slice : slices.all()) {
    const auto* filter = slice.rel->as<plan::Filter>();
    if (filter && filter->input->as<plan::Join>() == &join && !slice.is_permanent && reads_only(slice.subject, side))
      found.push_back(&slice);
  }
  const auto cuts_anywhere = [&](const analysis::Slice* slice) {
    return !slice->has_alternatives &&
           analysis::bucket_of(lint::lineage_of(context), slice->time, keys) == analysis::Grain::Instant;
  };
  return !found.empty() && std::ranges::all_of(found, cuts_anywhere) ? found.front() : nullptr;
}

std::optional<Suspect> suspect_in(const lint::Context& context, const plan::Join& join, const plan::Join::Step& step) {
  if (step.kind != plan::Join::Kind::Inner && step.kind != plan::Join::Kind::Left) return std::nullopt;
  Suspect suspect{.step = &step};
  std::vector<plan::ExprPtr> own_keys;
  for (const plan::ExprPtr& condition : plan::conjuncts(step.condition)) {
    if (reads_only(condition, *step.right) || reads_only(condition, *join.first)) continue;
    std::optional<analysis::Equality> pair = analysis::as_equality(*condition);
    if (pair && reads_only(pair->left, *step.right)) std::swap(pair->left, pair->right);
    // Any other test, such as a range, may keep the two rows close in time.
    if (!pair || !reads_only(pair->left, *join.first) || !reads_only(pair->right, *step.right)) return std::nullopt;
    own_keys.push_back(pair->left);
    suspect.keys.push_back(pair->right);
  }
  if (suspect.keys.empty()) return std::nullopt;
  const analysis::Slice* own = slice_of(context, join, *join.first, own_keys);
  suspect.slice = slice_of(context, join, *step.right, suspect.keys);
  // One slice on both sides is an aggregate of it, which is partial-aggregate's to judge.
  if (!own || !suspect.slice || own == suspect.slice) return std::nullopt;
  suspect.loads_events = loads_events(context, own_keys);
  return suspect;
}

void check(const lint::Context& context, lint::Findings& findings) {
  const analysis::Slices& slices = lint::slices_of(context);
  if (slices.all().size() < 2 || slices.looks_up_target() || context.found().is_approximate()) return;
  std::vector<Suspect> suspects;
  plan::walk(*context.merge().source, {.rel = [&](const plan::Rel& rel) {
    const auto* join = rel.as<plan::Join>();
    if (!join) return;
    for (const plan::Join::Step& step : join->steps) {
      if (std::optional<Suspect> suspect = suspect_in(context, *join, step)) suspects.push_back(std::move(*suspect));
    }
  }});
  if (suspects.size() > most_searches) suspects.resize(most_searches);
  for (const Suspect& suspect : suspects) {
    const bool drops = suspect.step->kind == plan::Join::Kind::Inner;
    lint::Replayed replayed =
        lint::replay(context, {.drift = drops ? verify::Drift::MissingRows : verify::Drift::OtherValues});
    if (!replayed.witness) continue;
    const std::string keys = analysis::listed(analysis::names_of(context.statement(), suspect.keys));
    lint::Finding& finding = findings.emplace_back(lint::Finding{
        .message = fmt::format("a row of {} {} if the two sides of its join on {} arrive in different runs",
                               lint::target_name(context), drops ? "is lost" : "gets NULLs", keys),
        .span = suspect.slice->condition->span,
        .label = "hides the older rows from the join",
        .notes = {{"the other side is cut to its new rows too", suspect.step->span}},
        .help = fmt::format("find each {} that has new rows on either side, and read all of its rows on both", keys)});
    if (!suspect.loads_events) lint::excuse("the two sides may record one event, and so arrive together", finding);
    lint::show_drift(std::move(replayed),
                     drops ? "The second run lacks a row that a full refresh has."
                           : "The second run stores another value than a full refresh does.",
                     finding);
    return;
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "sliced-lookup",
    .summary = "both sides of a join are cut to their newest rows, and nothing makes a pair arrive together",
    .check = check,
    .yields_to = "partial-aggregate",
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::sliced_lookup
