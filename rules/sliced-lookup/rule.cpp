#include <fmt/format.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/source_shape.hpp"
#include "lint/key_finding.hpp"
#include "lint/replay.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::sliced_lookup {
namespace {

/// Each search takes many runs, and one finding says all.
constexpr size_t most_searches = 3;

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
  const analysis::Lineage& lineage = context.lineage();
  const std::vector<analysis::Origin> own = lineage.known_columns(*joined.front());
  const auto is_element = [](const analysis::Origin& origin) { return origin.rel && origin.rel->as<plan::Expand>(); };
  const auto is_other_column = [&](const analysis::Origin& column) {
    const auto is_joined = [&](const plan::ExprPtr& key) {
      return std::ranges::count(lineage.known_columns(*key), column) > 0;
    };
    return std::ranges::count(own, column.rel, &analysis::Origin::rel) > 0 && std::ranges::none_of(joined, is_joined);
  };
  return std::ranges::any_of(context.on().source_key(), [&](const plan::ExprPtr& part) {
    const std::vector<analysis::Origin> columns = lineage.known_columns(*part);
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
  const analysis::Slices& slices = context.slices();
  std::vector<const analysis::Slice*> found = slices.of(side);
  for (const analysis::Slice& slice : slices.all()) {
    const auto* filter = slice.rel->as<plan::Filter>();
    if (filter && filter->input->as<plan::Join>() == &join && !slice.is_permanent && reads_only(slice.subject, side))
      found.push_back(&slice);
  }
  const auto cuts_anywhere = [&](const analysis::Slice* slice) {
    return !slice->has_alternatives &&
           analysis::bucket_of(context.lineage(), slice->time, keys) == analysis::Grain::Instant;
  };
  return !found.empty() && std::ranges::all_of(found, cuts_anywhere) ? found.front() : nullptr;
}

/// Either side of an inner join may be the one that is looked up.
std::vector<Suspect> suspects_in(const lint::Context& context, const plan::Join& join, const plan::Join::Step& step) {
  if (step.kind != plan::Join::Kind::Inner && step.kind != plan::Join::Kind::Left) return {};
  Suspect suspect{.step = &step};
  std::vector<plan::ExprPtr> own_keys;
  for (const plan::ExprPtr& condition : plan::conjuncts(step.condition)) {
    if (reads_only(condition, *step.right) || reads_only(condition, *join.first)) continue;
    std::optional<analysis::Equality> pair = analysis::as_equality(*condition);
    if (pair && reads_only(pair->left, *step.right)) std::swap(pair->left, pair->right);
    // Any other test, such as a range, may keep the two rows close in time.
    if (!pair || !reads_only(pair->left, *join.first) || !reads_only(pair->right, *step.right)) return {};
    own_keys.push_back(pair->left);
    suspect.keys.push_back(pair->right);
  }
  if (suspect.keys.empty()) return {};
  const analysis::Slice* own = slice_of(context, join, *join.first, own_keys);
  suspect.slice = slice_of(context, join, *step.right, suspect.keys);
  // One slice on both sides is an aggregate of it, which is partial-aggregate's to judge.
  if (!own || !suspect.slice || own == suspect.slice) return {};
  suspect.loads_events = loads_events(context, own_keys);
  if (step.kind != plan::Join::Kind::Inner) return {suspect};
  const Suspect mirrored{&step, own, own_keys, loads_events(context, suspect.keys)};
  if (!mirrored.loads_events) return {suspect};
  return suspect.loads_events ? std::vector{suspect, mirrored} : std::vector{mirrored, suspect};
}

/// The test, within the filter, that keeps only the rows whose key some of the new rows have; else null.
const plan::Expr* limit_to_batch(const lint::Context& context, const plan::Filter& filter,
                                 const analysis::Origin& key) {
  for (const plan::ExprPtr& condition : plan::conjuncts(filter.condition)) {
    const auto* among = condition->as<plan::Subquery>();
    if (!among || among->kind != plan::Subquery::Kind::Any || among->operands.size() != 1) continue;
    const analysis::Origin tested = context.lineage().origins(*among->operands[0]).front();
    if (tested.rel != key.rel || tested.position != key.position) continue;
    const auto is_sliced = [&](const analysis::Slice& slice) {
      return !slice.is_permanent && plan::has_node<plan::Filter>(*among->query, [&](const plan::Filter& each) {
        return &each == slice.rel->as<plan::Filter>();
      });
    };
    if (std::ranges::any_of(context.slices().all(), is_sliced)) return condition.get();
  }
  return nullptr;
}

/// A lookup that is cut to the keys of the new rows is read for one fixed key, which they need not have.
void check_fixed_keys(const lint::Context& context, lint::Findings& findings) {
  const plan::Expr* limit = nullptr;
  plan::ExprPtr test;
  const auto examine = [&](const plan::Rel& input, const plan::ExprPtr& conditions) {
    for (const plan::ExprPtr& condition : plan::conjuncts(conditions)) {
      const std::optional<analysis::Equality> pair = analysis::as_equality(*condition);
      if (limit || !pair || !analysis::without_casts(*pair->right).as<plan::Constant>()) continue;
      const std::optional<analysis::Origin> key = context.lineage().sole_column(*pair->left);
      if (!key) continue;
      test = condition;
      for (const plan::Rel* inner : analysis::rels_of<plan::Filter>(input)) {
        if (!limit) limit = limit_to_batch(context, *inner->as<plan::Filter>(), *key);
      }
    }
  };
  plan::walk(*context.merge().source, {.rel = [&](const plan::Rel& rel) {
    if (const auto* filter = rel.as<plan::Filter>()) examine(*filter->input, filter->condition);
    if (const auto* join = rel.as<plan::Join>()) {
      for (const plan::Join::Step& step : join->steps) examine(*step.right, step.condition);
    }
  }});
  if (!limit) return;
  lint::Replayed replayed = lint::replay(context, {.drift = verify::Drift::OtherValues}, {&limit->span, 1});
  if (!replayed.witness) return;
  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message =
          fmt::format("a value that {} looks up is missing in each run whose new rows do not ask for it themselves",
                      lint::target_name(context)),
      .span = test->span,
      .label = "found only if one of the new rows has this key",
      .notes = {{"the table is cut to the keys of the new rows here", limit->span}},
      .help = "let this key through that filter too"});
  lint::show_drift(std::move(replayed), "The second run stores another value than a full refresh does.", finding);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const analysis::Slices& slices = context.slices();
  if (slices.all().empty() || slices.looks_up_target() || context.found().is_approximate()) return;
  check_fixed_keys(context, findings);
  std::vector<Suspect> suspects;
  for (const plan::Rel* rel : analysis::rels_of<plan::Join>(*context.merge().source)) {
    const plan::Join& join = *rel->as<plan::Join>();
    for (const plan::Join::Step& step : join.steps)
      std::ranges::move(suspects_in(context, join, step), std::back_inserter(suspects));
  }
  if (suspects.size() > most_searches) suspects.resize(most_searches);
  for (const Suspect& suspect : suspects) {
    const bool drops = suspect.step->kind == plan::Join::Kind::Inner;
    std::vector<Span> causes;
    for (const analysis::Slice& slice : slices.all()) {
      if (slice.rel == suspect.slice->rel && slice.time.columns == suspect.slice->time.columns)
        causes.push_back(slice.condition->span);
    }
    lint::Replayed replayed =
        lint::replay(context, {.drift = drops ? verify::Drift::MissingRows : verify::Drift::OtherValues}, causes);
    if (!replayed.witness) continue;
    const std::string keys = lint::listed_names(context, suspect.keys);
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
