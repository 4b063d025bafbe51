#include <fmt/format.h>

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/copies.hpp"
#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "lint/facts.hpp"
#include "lint/merge_edits.hpp"
#include "lint/row_faults.hpp"
#include "lint/source_key.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"

namespace mergelint::rules::key_bypassed {
namespace {

using analysis::Side;
using plan::Expr;
using plan::ExprPtr;

struct Bypass {
  lint::Finding finding;
  /// What ON was meant to require; null where that is not known.
  ExprPtr intended;
  /// The target's value that ON compares with itself, if any.
  ExprPtr repeated;
  std::string fix_summary;
  std::vector<Replacement> fix;
};

/// Whether the condition can be true only by comparing the two sides. A test of unknown side counts as such.
bool ties(const ExprPtr& condition, const plan::Merge& merge) {
  const auto operand_ties = [&](const ExprPtr& operand) { return ties(operand, merge); };
  const auto* logical = analysis::as_equality(*condition) ? nullptr : condition->as<plan::Logical>();
  if (!logical) {
    const Side side = analysis::side_of(*condition, merge);
    // A method, as in `s.site.STWithin(t.area)`, or a user's function may read more than its arguments.
    const auto may_read_more = [](const plan::Opaque& call) { return !call.deterministic; };
    return side == Side::Both || side == Side::Unknown || plan::has_node<plan::Opaque>(*condition, may_read_more);
  }
  return logical->op == plan::Logical::Op::And ? std::ranges::any_of(logical->operands, operand_ties)
                                               : std::ranges::all_of(logical->operands, operand_ties);
}

/// Whether an arm of the OR constrains every column of the key, as `t.k IS NULL AND s.k IS NULL` does.
bool pins_key(const ExprPtr& arm, const ExprPtr& key) {
  const std::vector<plan::ColumnId> read = plan::columns_read(*arm);
  return std::ranges::all_of(plan::conjuncts(key), [&](const ExprPtr& part) {
    const std::optional<analysis::Equality> equality = analysis::as_equality(*part);
    if (!equality || analysis::is_fixed(*equality->left) || analysis::is_fixed(*equality->right)) return true;
    return std::ranges::includes(read, plan::columns_read(*part));
  });
}

std::optional<Bypass> keyless_arm(const lint::Context& context, const plan::Logical& either) {
  const plan::Merge& merge = context.merge();
  const auto key = std::ranges::find_if(either.operands, [&](const ExprPtr& arm) { return ties(arm, merge); });
  if (key == either.operands.end()) return std::nullopt;
  const auto keyless = std::ranges::find_if(either.operands, [&](const ExprPtr& arm) {
    const bool switched = analysis::side_of(*arm, merge) == Side::Neither && plan::has_node<plan::Parameter>(*arm);
    return !ties(arm, merge) && !pins_key(arm, *key) && !switched && analysis::can_hold({arm}, context.dialect());
  });
  if (keyless == either.operands.end()) return std::nullopt;
  analysis::Conditions skipped = plan::conjuncts(*key);
  std::erase_if(skipped,
                [&](const ExprPtr& part) { return !ties(part, merge) || analysis::share_a_column(*part, **keyless); });
  Bypass bypass{.finding = {.span = (*keyless)->span, .label = "enough on its own: the key is not compared"},
                .intended = skipped.empty() ? *key : analysis::joined(plan::Logical::Op::And, skipped),
                .fix_summary = "put brackets around the OR",
                .fix = lint::bracket_ors_in_on(context)};
  bypass.finding.help = bypass.fix.empty() ? "compare the key in every arm of the OR"
                                           : "AND binds more tightly than OR: put brackets around the OR";
  return bypass;
}

/// Finds a comparison of a column with itself: `t.id = t.id`.
std::optional<Bypass> self_comparison(const lint::Context& context, const Expr& condition) {
  const plan::Merge& merge = context.merge();
  const std::optional<analysis::Equality> equality = analysis::as_equality(condition);
  if (!equality || !plan::same_expr(*equality->left, *equality->right)) return std::nullopt;
  const Side side = analysis::side_of(condition, merge);
  if (side != Side::Target && side != Side::Source) return std::nullopt;

  const bool of_target = side == Side::Target;
  Bypass bypass{.finding = {.span = condition.span,
                            .label = fmt::format("both sides read the {}", of_target ? "target" : "source"),
                            .help = fmt::format("read one side from the {}", of_target ? "source" : "target")}};
  if (of_target) bypass.repeated = equality->left;
  const auto* column = equality->left->as<plan::ColumnRef>();
  if (!column || !condition.as<plan::Compare>() || merge.source_qualifier.empty()) return bypass;
  const plan::Column& compared = context.column(column->id);
  for (const plan::ColumnId id : of_target ? merge.source->columns : merge.target.scan->columns) {
    if (context.column(id).key != compared.key) continue;
    bypass.intended =
        analysis::compared(plan::CompareOp::Equal, equality->left, analysis::reference_to(context.statement(), id));
  }
  const Span replaced = of_target ? equality->right->span : equality->left->span;
  const std::string_view written = replaced.text();
  const std::string other = lint::sql_text(
      context, build::column(build::verbatim_name(of_target ? merge.source_qualifier : merge.target_qualifier),
                             build::verbatim_name(written.substr(written.rfind('.') + 1))));
  bypass.fix_summary = fmt::format("compare with {}", other);
  bypass.fix = {{replaced, other}};
  return bypass;
}

/// Whether something shows that the source has several rows. A table without DDL may have one, as settings do.
bool has_many_rows(const lint::Context& context) {
  const auto* scan = context.merge().source->as<plan::Scan>();
  const bool keyed_table = scan && !scan->table->keys.empty();
  const auto is_per_key = [](const plan::Group& group) { return !group.keys.empty(); };
  const auto is_partitioned = [](const plan::Window& window) {
    return std::ranges::any_of(window.calls, [](const plan::WindowCall& call) { return !call.partition_by.empty(); });
  };
  const plan::Rel& source = *context.merge().source;
  // Settings are a few columns of one table.
  constexpr size_t whole_row = 4;
  const auto stores_whole_row = [&](const plan::Clause& clause) {
    return analysis::copies_in(context.lineage(), clause).size() >= whole_row;
  };
  if (plan::has_node<plan::Join>(source) && !context.on().source_filters.empty() &&
      std::ranges::any_of(context.merge().clauses, stores_whole_row))
    return true;
  return keyed_table || plan::has_node<plan::Group>(source, is_per_key) ||
         plan::has_node<plan::Window>(source, is_partitioned) ||
         lint::source_key(context).verdict == analysis::KeyVerdict::Evidence ||
         (scan && scan->table->defined && !analysis::insert_clauses(context.merge()).empty());
}

std::optional<Bypass> no_tie(const lint::Context& context) {
  const plan::Merge& merge = context.merge();
  for (const ExprPtr& condition : plan::conjuncts(merge.on)) {
    const auto* either = condition->as<plan::Logical>();
    if (!either || either->op != plan::Logical::Op::Or) continue;
    if (std::optional<Bypass> bypass = keyless_arm(context, *either)) return bypass;
  }
  const auto pairs_columns = [&](const ExprPtr& condition) {
    const std::optional<analysis::Equality> equality = analysis::as_equality(*condition);
    return equality && equality->left->as<plan::ColumnRef>() && equality->right->as<plan::ColumnRef>();
  };
  // `t.id = 1 AND s.id = 1` joins the sides too, without comparing them.
  const bool pinned = analysis::side_of(*merge.on, merge) == Side::Both;
  if (std::ranges::none_of(plan::conjuncts(merge.on), pairs_columns) && (pinned || !has_many_rows(context))) {
    return std::nullopt;
  }
  return Bypass{.finding = {.span = merge.on->span,
                            .label = "nothing here compares the source with the target",
                            .help = "compare the target's key with the source's in ON"}};
}

/// Whether the MERGE only deletes: the rows with the source's keys, and those that have no key.
bool purges_null_keys(const plan::Merge& merge) {
  const auto* either = merge.on->as<plan::Logical>();
  if (!either || either->op != plan::Logical::Op::Or || either->operands.size() != 2) return false;
  const auto is_purge = [&](const ExprPtr& key, const Expr& other) {
    const auto* test = other.as<plan::IsNull>();
    return test && !test->negated && analysis::side_of(other, merge) == Side::Target && ties(key, merge) &&
           analysis::share_a_column(other, *key);
  };
  const auto deletes = [](const plan::Clause& clause) { return clause.action == plan::Action::Delete; };
  return std::ranges::all_of(merge.clauses, deletes) &&
         (is_purge(either->operands[0], *either->operands[1]) || is_purge(either->operands[1], *either->operands[0]));
}

std::optional<Bypass> find_bypass(const lint::Context& context) {
  const plan::Merge& merge = context.merge();
  for (const ExprPtr& condition : plan::conjuncts(merge.on)) {
    if (std::optional<Bypass> bypass = self_comparison(context, *condition)) return bypass;
  }
  const auto guard_ties = [&](const plan::Clause& clause) {
    return clause.match == plan::Match::Matched && clause.guard &&
           plan::any_expr(*clause.guard, [&](const Expr& part) { return analysis::equates_sides(part, merge); });
  };
  if (ties(merge.on, merge) || std::ranges::any_of(merge.clauses, guard_ties)) return std::nullopt;
  return no_tie(context);
}

/// Looks for a match that the intended condition rejects; if that is unknown, for a source row with two matches.
verify::Goal stray_match_goal(const Bypass& bypass) {
  verify::Goal goal{};
  if (bypass.intended) goal.about = {bypass.intended};
  const bool failure_shows = !bypass.intended && bypass.fix.empty();
  goal.holds = [failure_shows, intended = bypass.intended, repeated = bypass.repeated](verify::Trial& trial) {
    const verify::Run& run = trial.first();
    const auto& pairs = run.trace.pairs;
    if (run.result.error) return failure_shows && run.failed_with(ErrorCode::MultiMatch);
    const bool changes_matches = analysis::has_clause(trial.merge(), plan::Match::Matched);
    return std::ranges::any_of(pairs, [&](const engine::MergeTrace::Pair& pair) {
      if (changes_matches && (!pair.clause || engine::same_rows(run.before, run.after))) return false;
      const auto is_other_match = [&](const engine::MergeTrace::Pair& other) {
        if (other.source_row != pair.source_row || other.target_row == pair.target_row) return false;
        return !repeated || trial.value(*repeated, run.before[other.target_row], {}) !=
                                trial.value(*repeated, run.before[pair.target_row], {});
      };
      if (!intended) return std::ranges::any_of(pairs, is_other_match);
      return trial.value(*intended, run.before[pair.target_row], run.trace.source[pair.source_row]) ==
             Value::boolean(false);
    });
  };
  return goal;
}

std::string deed_of(const engine::Result& result) {
  if (result.updated + result.deleted == 0) return "takes an unrelated row for a match, and inserts nothing.";
  return fmt::format("{} a row that has nothing to do with the source's.",
                     result.updated > 0 ? "overwrites" : "deletes");
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  if (!merge.has_on_condition || analysis::has_one_row_at_most(*merge.source) || purges_null_keys(merge)) return;
  std::optional<Bypass> bypass = find_bypass(context);
  if (!bypass || !analysis::can_hold({merge.on}, context.dialect())) return;
  const verify::Search search = lint::find_witness(context, stray_match_goal(*bypass));
  // A keyless arm is known to be satisfiable, so a short search that found no rows does not refute it.
  if (!bypass->intended && lint::is_refuted(search)) return;

  lint::Finding& finding = findings.emplace_back(std::move(bypass->finding));
  finding.severity = lint::Severity::Error;
  finding.message = fmt::format("{} lets a source row match unrelated rows of {}",
                                lint::in_own_terms(context, "ON", "a predicate"), lint::target_name(context));
  finding.witness =
      lint::make_witness(context, search, lint::outcome_of(context, search, deed_of(search.first.result)));
  lint::offer_fix(context, search, std::move(bypass->fix_summary), std::move(bypass->fix), finding);
}

}  // namespace

extern const lint::Rule rule{
    .name = "key-bypassed",
    .level = lint::Severity::Error,
    .summary = "ON can hold without comparing the key",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::key_bypassed
