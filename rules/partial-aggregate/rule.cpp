#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "lint/key_finding.hpp"
#include "lint/replay.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"

namespace mergelint::rules::partial_aggregate {
namespace {

using analysis::Cut;
using analysis::Grain;
using WindowKind = plan::WindowCall::Kind;

/// Each search takes many runs, and one finding says all.
constexpr size_t most_searches = 3;

/// An aggregate or a window that sees only part of a group, and the target's columns that its result is stored in.
struct Suspect {
  Cut cut;
  const plan::AggregateCall* call = nullptr;
  std::vector<plan::ExprPtr> keys;
  std::vector<std::string> columns;
  enum class Kind { Aggregate, Window, FirstRow } kind{};
};

/// Adds the columns of aggregates and windows from which the value is computed.
void add_calls_behind(const analysis::Lineage& lineage, const plan::Expr& value,
                      std::unordered_set<const plan::Expr*>& seen, std::vector<plan::ColumnId>& calls) {
  if (!seen.insert(&value).second) return;
  const auto follow = [&](const plan::ExprPtr& operand) { add_calls_behind(lineage, *operand, seen, calls); };
  for (const analysis::Origin& origin : lineage.origins(value)) {
    if (origin.kind != analysis::Origin::Kind::Computed) continue;
    if (origin.value != nullptr) {
      plan::for_each_operand(*origin.value, follow);
    } else if (const plan::AggregateCall* call = lineage.call_of(origin)) {
      calls.push_back(origin.rel->columns[origin.position]);
      const size_t own = calls.size();
      std::ranges::for_each(call->arguments, follow);
      // Only the first row of the slice lacks its neighbour, which hardly shows in an aggregate of many.
      const auto looks_beside = [&](plan::ColumnId id) {
        const plan::WindowCall* window = lineage.window_call_of(id);
        return window && (window->kind == WindowKind::Lag || window->kind == WindowKind::Lead);
      };
      if (origin.rel->as<plan::Group>())
        calls.erase(std::remove_if(calls.begin() + static_cast<ptrdiff_t>(own), calls.end(), looks_beside),
                    calls.end());
    }
  }
}

std::vector<plan::ColumnId> calls_behind(const analysis::Lineage& lineage, const plan::Expr& value) {
  std::unordered_set<const plan::Expr*> seen;
  std::vector<plan::ColumnId> calls;
  add_calls_behind(lineage, value, seen, calls);
  return calls;
}

/// Whether the rows are each thing's creation: by the table's name, or by a filter such as `type = 'CREATE'`.
bool reads_creations(const analysis::Slice& slice) {
  const auto says_create = [](const plan::Constant& word) {
    return word.value.kind() == TypeKind::Text && to_lower(word.value.as_text()).starts_with("create");
  };
  return analysis::names_creations(slice.time.columns.front().table->name) ||
         plan::has_node<plan::Constant>(*slice.rel, says_create);
}

/// Whether a group's newest rows are enough for the call. MIN and MAX of an attribute mostly just pick its one value.
bool needs_older_rows(const analysis::Lineage& lineage, const plan::AggregateCall& call, const Cut& cut) {
  if (call.function == nullptr) return call.name != "arbitrary";
  if (call.function->is(Agg::AnyValue, Agg::MaxBy, Agg::ArgMax)) return false;
  if (!call.function->is(Agg::Min, Agg::Max)) return true;
  const analysis::TimeValue time = analysis::time_value(lineage, *call.arguments.front());
  const std::string name = analysis::name_of(lineage.statement(), *call.arguments.front());
  const bool rises = analysis::names_version(name) || analysis::names_event(name);
  if (time.is_time || rises || time.shares_column(cut.slice->time))
    return call.function->is(Agg::Min) && !reads_creations(*cut.slice);
  return cut.bucket != Grain::Instant;
}

class Finder {
 public:
  explicit Finder(const lint::Context& context) : context_(context) {}

  std::vector<Suspect> suspects() {
    for (const plan::Clause& clause : merge_.clauses) {
      for (const plan::Assignment& set : clause.assignments) read(clause, set);
    }
    if (overwrites()) std::ranges::for_each(context_.deduplications(), [this](const auto& each) { read(each); });
    return transformed(found_, [](const auto& each) { return each.second; });
  }

 private:
  bool overwrites() const { return analysis::has_clause(merge_, plan::Match::Matched); }

  /// A group that is made by numbering the rows is a batch of this run.
  bool is_numbered(const plan::Expr& key) const {
    return std::ranges::any_of(calls_behind(lineage_, key), [&](plan::ColumnId id) {
      return lineage_.window_call_of(id) && lineage_.window_call_of(id)->kind == WindowKind::RowNumber;
    });
  }

  /// SQL that was written by hand may mean a rolling total, unless it has a watermark or groups by time.
  std::optional<Cut> cut_of(const plan::Rel& input, const std::vector<plan::ExprPtr>& keys,
                            analysis::KeyNames names = analysis::KeyNames::Trusted) const {
    if (std::ranges::any_of(keys, [&](const plan::ExprPtr& key) { return is_numbered(*key); })) return std::nullopt;
    const std::optional<Cut> cut = slices_.cut(input, keys, names);
    if (!cut || cut->bucket != Grain::Instant) return cut;
    return context_.found().full_build || cut->slice->reads_target ? cut : std::nullopt;
  }

  void read(const plan::Clause& clause, const plan::Assignment& set) {
    const std::vector<plan::ColumnId> calls = calls_behind(lineage_, *set.value);
    // A value that builds on the stored one is meant to come from the new rows alone.
    if (calls.empty() || analysis::comes_from_target(lineage_, *set.value)) return;
    const bool replaces = clause.action == plan::Action::Update || merge_.inserts_matched;
    for (const plan::ColumnId id : calls) {
      Suspect suspect{.call = lineage_.call_of(id)};
      const plan::Rel* rel = lineage_.producer(id).rel;
      std::optional<Cut> cut;
      if (const auto* window = rel->as<plan::Window>()) {
        const plan::WindowCall& call = *lineage_.window_call_of(id);
        if (std::ranges::count(context_.deduplications(), &call, &analysis::Deduplication::call) > 0) continue;
        suspect.kind = Suspect::Kind::Window;
        suspect.keys = call.partition_by;
        cut = cut_of(*window->input, suspect.keys,
                     call.order_by.empty() ? analysis::KeyNames::Trusted : analysis::KeyNames::Doubted);
      } else {
        suspect.keys = rel->as<plan::Group>()->keys;
        cut = cut_of(*rel->as<plan::Group>()->input, suspect.keys);
        if (cut && !replaces && (overwrites() || cut->bucket == Grain::Instant)) continue;
      }
      if (!cut || !needs_older_rows(lineage_, *suspect.call, *cut)) continue;
      suspect.cut = *cut;
      // The aggregates of one GROUP BY go wrong together.
      const plan::ColumnId place = rel->as<plan::Group>() ? rel->columns.back() : id;
      std::vector<std::string>& columns = found_.try_emplace(place, std::move(suspect)).first->second.columns;
      const std::string& column = context_.target_column(set.column).key;
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }

  /// One that keeps each key's earliest row finds another one in each slice.
  void read(const analysis::Deduplication& deduplication) {
    const plan::WindowCall& call = *deduplication.call;
    const std::optional<Cut> cut = cut_of(*deduplication.window->as<plan::Window>()->input, call.partition_by);
    if (!cut || call.partition_by.empty() || call.order_by.empty() || call.order_by.front().descending ||
        !analysis::time_value(lineage_, *call.order_by.front().value).shares_column(cut->slice->time)) {
      return;
    }
    found_.try_emplace(deduplication.window->columns[deduplication.position],
                       Suspect{*cut, &call.call, call.partition_by, {}, Suspect::Kind::FirstRow});
  }

  const lint::Context& context_;
  const plan::Merge& merge_ = context_.merge();
  const analysis::Lineage& lineage_ = context_.lineage();
  const analysis::Slices& slices_ = context_.slices();
  std::map<plan::ColumnId, Suspect> found_;
};

std::string help_for(const Suspect& suspect, const std::string& group) {
  const analysis::Slice& slice = *suspect.cut.slice;
  const std::string_view unit = analysis::grain_name(suspect.cut.bucket);
  if (suspect.cut.bucket != Grain::Instant)
    return fmt::format("read whole {0}s: compare {1} by >= with the start of a {0}", unit, slice.column_name());
  if (suspect.keys.empty()) return "compute it from all the rows, and filter afterwards";
  return fmt::format("find each {} that has new rows, and read all of its rows", group);
}

lint::Finding describe(const lint::Context& context, const Suspect& suspect) {
  const catalog::Table& target = context.target();
  std::vector<plan::ExprPtr> varying = suspect.keys;
  std::erase_if(varying, [](const plan::ExprPtr& key) { return analysis::is_fixed(*key); });
  const bool has_names =
      std::ranges::all_of(varying, [](const plan::ExprPtr& key) { return key->as<plan::ColumnRef>() != nullptr; });
  const std::string keys = has_names ? lint::listed_names(context, varying) : "group";
  const std::string group =
      suspect.cut.bucket != Grain::Instant ? std::string(analysis::grain_name(suspect.cut.bucket)) : keys;
  const std::string rows = group.empty() ? "the rows" : fmt::format("the rows of each {}", group);
  const std::vector<std::string> columns = transformed(
      suspect.columns, [&](const std::string& key) { return target.columns[*target.find_column(key)].name; });
  lint::Finding finding{.span = suspect.cut.slice->condition->span,
                        .label = fmt::format("lets through only the newest of {}", rows),
                        .help = help_for(suspect, keys)};
  if (suspect.kind == Suspect::Kind::FirstRow) {
    finding.message = fmt::format("the first row of a {} in {} is overwritten by a later one", group, target.name);
    finding.notes.push_back({"this finds the first of the new rows only", suspect.call->span});
  } else {
    finding.message = fmt::format("{} of {} {} computed from only part of {}", analysis::listed(columns), target.name,
                                  columns.size() == 1 ? "is" : "are", rows);
    finding.notes.push_back({"this needs the earlier rows too", suspect.call->span});
  }
  return finding;
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.merge().form == LoadForm::Snapshot || context.slices().all().empty() || context.found().is_approximate())
    return;
  const auto is_of_run = [&](const plan::ExprPtr& key) {
    return std::ranges::any_of(context.lineage().origins(*key), [](const analysis::Origin& origin) {
      return origin.value && analysis::reads_clock(*origin.value);
    });
  };
  std::vector<Suspect> suspects = Finder(context).suspects();
  if (suspects.size() > most_searches) suspects.resize(most_searches);
  for (const Suspect& suspect : suspects) {
    lint::Replayed replayed = lint::replay(context, {.drift = verify::Drift::OtherValues, .columns = suspect.columns});
    // Without rows to show, only a bound that is known to lie inside a unit of time is evidence enough.
    const bool is_plain = suspect.cut.bucket != Grain::Instant && !suspect.cut.slice->has_alternatives &&
                          suspect.kind == Suspect::Kind::Aggregate && !context.slices().looks_up_target();
    if (!replayed.witness && (replayed.is_refuted() || !is_plain)) continue;
    lint::Finding& finding = findings.emplace_back(describe(context, suspect));
    const auto is_made_up = [&](const plan::ExprPtr& key) {
      return analysis::names_surrogate_key(analysis::name_of(context.statement(), *key));
    };
    if (replayed.is_of_views && std::ranges::any_of(suspect.keys, is_made_up))
      lint::excuse("a view makes the group's key, and may give each key one time", finding);
    lint::show_drift(std::move(replayed), "The second run stores another value than a full refresh does.", finding);
    if (std::ranges::any_of(context.on().source_key(), is_of_run))
      lint::excuse("the key holds the time of the run, so each run may be meant to add rows for its part", finding);
    if (analysis::is_call_of(suspect.call, Agg::Min) && context.slices().looks_up_target())
      lint::excuse("the load looks at what is stored, as one does that keeps the first that it saw", finding);
    return;
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "partial-aggregate",
    .summary = "an aggregate or a window sees only the newest rows of a group, and its result is stored for the whole",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::partial_aggregate
