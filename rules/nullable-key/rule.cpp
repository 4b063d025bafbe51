#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/names.hpp"
#include "analysis/nullability.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/new_sql.hpp"
#include "lint/row_faults.hpp"
#include "lint/script_rows.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::nullable_key {
namespace {

using analysis::KeyPair;
using Kind = analysis::Nullness::Kind;

struct Suspect {
  const KeyPair* pair = nullptr;
  size_t insert = 0;
  /// Why it may well be NULL; empty where only the script's rows could show that.
  lint::Finding::Note cause;
  /// The cause is only a missing NOT NULL, on a table that does not hold the incoming rows for good.
  bool is_omission = false;
};

class Examiner {
 public:
  explicit Examiner(const lint::Context& context) : context_(context) {}

  std::vector<Suspect> suspects() const {
    std::vector<Suspect> found;
    for (const KeyPair& pair : keys_) {
      if (pair.null_safe || nullability_.of(*pair.source).never() || nullability_.of(*pair.target).never()) continue;
      lint::Finding::Note cause = cause_of(pair);
      if (cause.text.empty() && !may_know_rows()) continue;
      for (const size_t insert : analysis::insert_clauses(merge_)) {
        if (!inserts_null(pair, insert)) continue;
        const bool is_omission = !cause.text.empty() && !comes_with_nulls(pair);
        found.push_back({&pair, insert, std::move(cause), is_omission});
        break;
      }
    }
    std::ranges::stable_partition(found, [](const Suspect& each) { return !each.is_omission; });
    return found;
  }

 private:
  /// Whether the script itself may fill the source, which needs DDL for all its tables.
  bool may_know_rows() const {
    const auto is_defined = [](const plan::Rel* scan) { return scan->as<plan::Scan>()->table->defined; };
    const std::vector<const plan::Rel*>& scans = context_.source_scans();
    return !scans.empty() && std::ranges::all_of(scans, is_defined);
  }

  /// Whether the INSERT stores the nullable key. One that is not stored is NULL on purpose, as a merge key is.
  bool inserts_null(const KeyPair& pair, size_t insert) const {
    const plan::ExprPtr stored = analysis::on_inserted_row(merge_, merge_.clauses[insert], pair.target);
    if (!stored || !analysis::same_value(lineage_, *stored, *pair.source)) return false;
    if (analysis::comes_from_target(lineage_, *pair.source)) return false;
    analysis::Conditions conditions = lint::conditions_in_clause(context_, insert);
    conditions.push_back(analysis::null_test(pair.source, false));
    return analysis::can_hold(conditions, context_.dialect());
  }

  /// The table's column that the value is a plain copy of.
  std::optional<analysis::Origin> column_behind(const plan::Expr& value) const {
    const std::optional<analysis::Origin> column = lineage_.sole_column(value);
    return column && !column->table->uncertain ? column : std::nullopt;
  }

  /// The first NOT NULL column of the table on this side of the key; else null.
  const catalog::Column* required_part(const catalog::Table& table, plan::ExprPtr KeyPair::* side) const {
    for (const KeyPair& pair : keys_) {
      const std::optional<analysis::Origin> part = column_behind(*(pair.*side));
      if (part && part->table == &table && part->column().not_null) return &part->column();
    }
    return nullptr;
  }

  /// A note if the DDL says NOT NULL of another part of the key but not of this one, which suggests real NULLs.
  lint::Finding::Note left_nullable(const KeyPair& pair, plan::ExprPtr KeyPair::* side) const {
    const std::optional<analysis::Origin> own = column_behind(*(pair.*side));
    if (!own || nullability_.of(*(pair.*side)).kind != Kind::Allowed) return {};
    const auto [entry, is_new] = required_parts_.try_emplace({own->table, side == &KeyPair::source});
    if (is_new) entry->second = required_part(*own->table, side);
    if (!entry->second) return {};
    const catalog::Column& column = own->column();
    return {fmt::format("{} may be NULL in {}, while {} may not", column.name, own->table->name, entry->second->name),
            column.origin};
  }

  /// Whether the source makes the NULL itself, or the DDL of a lasting table of its own provides for one.
  bool comes_with_nulls(const KeyPair& pair) const {
    if (nullability_.of(*pair.source).kind > Kind::Allowed) return true;
    if (left_nullable(pair, &KeyPair::source).text.empty()) return false;
    const catalog::Table& table = *column_behind(*pair.source)->table;
    return !table.temporary && required_part(table, &KeyPair::source)->not_null != catalog::Trust::Declared;
  }

  lint::Finding::Note cause_of(const KeyPair& pair) const {
    const analysis::Nullness nullness = nullability_.of(*pair.source);
    const auto name = [&] { return analysis::name_of(context_.statement(), *pair.source); };
    if (nullness.kind == Kind::OuterJoin) return {fmt::format("this can leave {} NULL", name()), nullness.origin};
    if (nullness.kind == Kind::Written) return {fmt::format("{} is NULL here", name()), nullness.origin};
    lint::Finding::Note note = left_nullable(pair, &KeyPair::source);
    return note.text.empty() ? left_nullable(pair, &KeyPair::target) : note;
  }

  const lint::Context& context_;
  const plan::Merge& merge_ = context_.merge();
  const analysis::Lineage& lineage_ = context_.lineage();
  const analysis::Nullability& nullability_ = context_.nullability();
  const std::vector<KeyPair>& keys_ = context_.on().keys;
  /// Caches required_part() by table, and by whether the side is the source.
  mutable std::map<std::pair<const catalog::Table*, bool>, const catalog::Column*> required_parts_;
};

/// Where the source makes the NULL itself, the rows must show that, and so hold no NULL in the key's own columns.
verify::Goal goal_for(const lint::Context& context, const Suspect& suspect) {
  const plan::ExprPtr key = suspect.pair->source;
  std::vector<analysis::Origin> filled;
  if (context.nullability().of(*key).kind > Kind::Allowed) filled = context.lineage().known_columns(*key);
  verify::Goal goal = lint::inserted_again_goal(context, suspect.insert, {key}, [=](const lint::TrialRow& row) {
    return row.value(*key).is_null() && lint::is_filled_in(row.trial, filled);
  });
  goal.values = {Value()};
  return goal;
}

/// Whether a select list tests what the outer join left NULL, so that the author expects it to find no row at times.
bool expects_misses(const lint::Context& context, Span join) {
  const auto tests_miss = [&](const plan::IsNull& test) {
    return context.nullability().of(*test.operand).origin == join;
  };
  const auto has_test = [&](const plan::ExprPtr& value) { return plan::has_node<plan::IsNull>(*value, tests_miss); };
  return plan::has_node<plan::Project>(
      *context.merge().source, [&](const plan::Project& list) { return std::ranges::any_of(list.values, has_test); });
}

/// Whether the outer join leads back to tables that its rows came from, and so is likely always to match.
bool joins_back(const lint::Context& context, Span cause) {
  const auto tables_of = [](const plan::Rel& rel) {
    std::set<std::string> ids;
    for (const plan::Rel* scan : analysis::rels_of<plan::Scan>(rel)) ids.insert(scan->as<plan::Scan>()->table->id);
    return ids;
  };
  return plan::has_node<plan::Join>(*context.merge().source, [&](const plan::Join& join) {
    const auto step = std::ranges::find(join.steps, cause, &plan::Join::Step::span);
    if (step == join.steps.end() || step->kind != plan::Join::Kind::Left || step->right->as<plan::Scan>()) return false;
    const std::set<std::string> own = tables_of(*step->right);
    return !own.empty() && std::ranges::includes(tables_of(*join.first), own);
  });
}

/// Whether the NULL is the result of a WHEN that cleans a value, which the CASE otherwise passes on.
bool cleans_value(const lint::Context& context, Span null) {
  return plan::has_node<plan::Case>(*context.merge().source, [&](const plan::Case& choice) {
    return !analysis::is_fixed(*choice.otherwise) &&
           std::ranges::any_of(choice.arms, [&](const plan::Case::Arm& arm) { return arm.then->span == null; });
  });
}

/// Whether the NULL is the missing ELSE of a CASE that lists several values.
bool ends_a_list(const lint::Context& context, Span null) {
  return plan::any_expr(*context.merge().source, [&](const plan::Expr& part) {
    const auto* choice = part.as<plan::Case>();
    return choice && part.span == null && choice->arms.size() > 1 && !choice->otherwise->span;
  });
}

/// Whether a NULL that the source may make is likely to come about. Most outer joins always match, and most CASEs
/// without ELSE cover all that gets to them.
bool is_likely(const lint::Context& context, const Suspect& suspect, const verify::Search& search) {
  const analysis::Nullness nullness = context.nullability().of(*suspect.pair->source);
  if (nullness.kind == Kind::OuterJoin)
    return expects_misses(context, nullness.origin) || (search.found() && !joins_back(context, nullness.origin));
  if (nullness.kind == Kind::Written &&
      (cleans_value(context, nullness.origin) || ends_a_list(context, nullness.origin)))
    return false;
  if (nullness.kind != Kind::Written || search.found()) return true;
  const auto tests_null = [](const plan::Expr& condition) { return plan::has_node<plan::IsNull>(condition); };
  if (analysis::is_filtered_by(context.lineage(), *suspect.pair->source, tests_null)) return false;
  const auto only_moves_on = [&](const analysis::Slice& slice) {
    return slice.reads_target && slice.op == plan::CompareOp::Greater &&
           std::ranges::any_of(context.on().keys, [&](const KeyPair& pair) {
             return analysis::same_value(context.lineage(), *pair.source, *slice.subject);
           });
  };
  return equals_ignoring_case(nullness.origin.text(), "null") &&
         std::ranges::none_of(context.slices().all(), only_moves_on);
}

/// Why the rows may not pile up after all; else empty.
std::string_view excuse_for(const lint::Context& context) {
  const plan::Merge& merge = context.merge();
  const auto empties_target = [&](const syntax::FoundStatement& earlier) {
    return earlier.kind == syntax::StatementKind::Truncate && !earlier.objects.empty() &&
           analysis::may_name(earlier.objects[0], context.target());
  };
  if (std::ranges::any_of(context.script().statements() | std::views::take(context.index()), empties_target))
    return "the script empties the table first";
  const auto deletes_unmatched = [](const plan::Clause& clause) {
    return clause.match == plan::Match::NotMatchedBySource && clause.action == plan::Action::Delete && !clause.guard;
  };
  if (merge.form == LoadForm::Merge && std::ranges::any_of(merge.clauses, deletes_unmatched))
    return "NOT MATCHED BY SOURCE deletes the earlier copy";
  if (merge.conflict && !plan::has_node<plan::Scan>(*merge.source)) return "the NULL is written by hand";
  return context.target().kind == catalog::Table::Kind::View ? "the table behind this view may refuse a NULL" : "";
}

verify::Search search_for(const lint::Context& context, const Suspect& suspect) {
  const verify::Goal goal = goal_for(context, suspect);
  return suspect.cause.text.empty() ? context.shared<lint::ScriptRows>().search(goal)
                                    : lint::find_witness(context, goal);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const Examiner examiner(context);
  std::optional<verify::Search> shown;
  std::vector<std::string> names;
  std::vector<Replacement> fix;
  lint::Finding finding;
  for (const Suspect& suspect : examiner.suspects()) {
    const bool has_cause = !suspect.cause.text.empty();
    if (!shown || !has_cause) {
      verify::Search search = search_for(context, suspect);
      if (has_cause ? lint::is_refuted(search) : !search.found()) continue;
      if (!shown) shown = std::move(search);
    }
    if (names.empty()) {
      const bool is_weak =
          suspect.is_omission && !context.shared<lint::ScriptRows>().search(goal_for(context, suspect)).found();
      if (is_weak || !is_likely(context, suspect, *shown)) finding.severity = lint::Severity::Info;
      finding.span = suspect.pair->condition->span;
      if (suspect.cause.span) finding.notes.push_back(suspect.cause);
    }
    names.push_back(analysis::name_of(context.statement(), *suspect.pair->target));
    std::ranges::copy(lint::make_null_safe(context, *suspect.pair->condition), std::back_inserter(fix));
  }
  if (!shown) return;

  const std::string parts = analysis::listed(names);
  finding.message = fmt::format("a row whose {} is NULL never matches, and is added to {} each time", names[0],
                                lint::target_name(context));
  finding.label = "NULL = NULL is not true";
  finding.help = lint::in_own_terms(
      context, fmt::format("compare {} in a way that matches two NULLs, or keep those rows out of the source", parts),
      fmt::format("give {} a value with COALESCE in the model, or leave those rows out", parts));
  if (context.merge().conflict)
    finding.help = fmt::format("give {} a value with COALESCE, or leave those rows out", parts);
  if (const std::string_view reason = excuse_for(context); !reason.empty()) lint::excuse(reason, finding);
  if (finding.severity != lint::Severity::Info && !shown->found() && analysis::source_reads_target(context.merge()) &&
      !context.found().derived)
    lint::excuse("the source looks at the target, and may leave out the rows that are there", finding);
  finding.witness = lint::inserted_again_witness(context, *shown);
  // A stream is empty on a second run, so the witness rows cannot show what the fix changes.
  lint::offer_fix(context, analysis::consumes_stream(context.merge()) ? verify::Search() : *shown,
                  fmt::format("let two NULLs match in {}", parts), std::move(fix), finding);
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "nullable-key",
    .summary = "a key that may well be NULL is compared with =, so its row is inserted on every run",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::nullable_key
