#include "lint/duplicates.hpp"

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/duplicates.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_key.hpp"
#include "dialect/binding.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "lint/row_faults.hpp"
#include "lint/script_rows.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ranges.hpp"

namespace mergelint::lint {
namespace {

using analysis::KeyEvidence;
using analysis::KeyVerdict;
using Harm = Duplicates::Harm;

bool inserts(const plan::Merge& merge) { return !analysis::insert_clauses(merge).empty(); }

/// Whether ON compares a key at all. If not, duplicates are ON's fault and not the source's.
bool compares_a_key(const Context& context) {
  const analysis::OnCondition& on = context.on();
  const auto links = [](const plan::ExprPtr& condition) { return !condition->as<plan::Logical>(); };
  return !on.keys.empty() || std::ranges::any_of(on.rest, links);
}

/// Whether duplicates do harm only where they bring different values.
bool picks_any_row(const Context& context) {
  const LoadForm form = context.merge().form;
  return form == LoadForm::UpdateFrom && duplicate_policy(context.dialect(), false, form).rule == DuplicateRule::Never;
}

/// Whether an UPDATE stores anything of the source but the key that it joins on.
bool stores_source_values(const Context& context) {
  const plan::Merge& merge = context.merge();
  const std::vector<plan::ExprPtr> key = context.on().source_key();
  const auto varies = [&](plan::ColumnId id) {
    const auto is_it = [&](const plan::ExprPtr& part) {
      return part->as<plan::ColumnRef>() && part->as<plan::ColumnRef>()->id == id;
    };
    return plan::find_position(merge.source->columns, id) && std::ranges::none_of(key, is_it);
  };
  return std::ranges::any_of(merge.clauses.front().assignments, [&](const plan::Assignment& each) {
    return std::ranges::any_of(plan::columns_read(*each.value), varies);
  });
}

verify::Goal goal_for(const Context& context, Harm harm) {
  if (harm != Harm::MultiMatch) return verify::duplicate_insert_goal(context.merge(), context.on().source_key());
  verify::Goal goal = verify::multi_match_goal();
  const bool is_silent = duplicate_policy(context.dialect(), false, context.merge().form).message.empty();
  if (is_silent || !environment_of(context).checks_duplicates) goal.about = written_value(context);
  return picks_any_row(context) ? with_several_outcomes(std::move(goal)) : goal;
}

/// Narrows a goal to witnesses that show the reported cause: only the tables behind the blamed values may have two
/// rows, and in one of them two rows must differ in such a value, or tie on it. Nullopt if no value is blamed.
std::optional<verify::Goal> with_cause(const Context& context, verify::Goal goal, const KeyEvidence& evidence) {
  if (evidence.kind == KeyEvidence::Kind::Expansion) {
    // The elements of one row must do it.
    goal.about.push_back(evidence.rel->as<plan::Expand>()->arguments[0]);
    goal.holds = [fault = std::move(goal.holds)](verify::Trial& trial) {
      return has_one_row_each(trial, {}) && fault(trial);
    };
    return goal;
  }
  std::vector<analysis::Origin> blamed;
  for (const plan::ExprPtr& value : evidence.values)
    std::ranges::copy(context.lineage().known_columns(*value), std::back_inserter(blamed));
  if (blamed.empty()) return std::nullopt;
  const bool ties = evidence.kind == KeyEvidence::Kind::RankTies || evidence.kind == KeyEvidence::Kind::ExtremeTies;
  goal.about.insert(goal.about.end(), evidence.values.begin(), evidence.values.end());
  const auto tables = transformed(blamed, [](const analysis::Origin& origin) { return origin.table->id; });
  goal.holds = [fault = std::move(goal.holds), blamed, tables, ties](verify::Trial& trial) {
    const auto shows_cause = [&](const analysis::Origin& origin) {
      const engine::Rows& rows = trial.table(origin.table->id);
      return rows.size() > 1 && (rows[0][origin.position] == rows[1][origin.position]) == ties;
    };
    return has_one_row_each(trial, tables) && std::ranges::any_of(blamed, shows_cause) && fault(trial);
  };
  return goal;
}

/// Whether two different clauses can both act on one target row without an error, which is the worse fault to show.
bool can_write_twice(const plan::Merge& merge, DuplicateRule rule) {
  return rule == DuplicateRule::SameClause && analysis::update_clauses(merge).size() > 1;
}

verify::Goal without_error(verify::Goal goal, const plan::Merge& merge) {
  // Two rows of one key must pass two guards at once, which takes a longer search, among the guards' own constants.
  constexpr size_t patience = 4;
  goal.budget *= patience;
  for (const plan::Clause& clause : merge.clauses) {
    if (!clause.guard || clause.match != plan::Match::Matched) continue;
    for (const plan::Expr* constant : analysis::exprs_of<plan::Constant>(*clause.guard))
      goal.values.push_back(constant->as<plan::Constant>()->value);
  }
  goal.holds = [fault = std::move(goal.holds)](verify::Trial& trial) {
    return !trial.first().result.error && fault(trial);
  };
  return goal;
}

/// Whether a search that finds nothing is convincing. It tries the statement's constants and their neighbours, which
/// covers plain comparisons over a few tables, but not patterns, functions or long chains of joins.
bool is_searched_through(const plan::Statement& statement) {
  constexpr size_t most_scans = 4;
  const plan::Merge& merge = *statement.as<plan::Merge>();
  const plan::Rel& source = *merge.source;
  const auto computes = [](const plan::ExprPtr& condition) {
    return plan::has_node<plan::Call>(*condition) || plan::has_node<plan::Opaque>(*condition) ||
           plan::has_node<plan::Cast>(*condition);
  };
  // The search may miss the one key that a VALUES list or a UNION repeats.
  const auto is_list = [](const plan::Values& values) { return values.rows.size() != 1; };
  return !computes(merge.on) && std::ranges::none_of(analysis::conditions_in(source), computes) &&
         !plan::has_node<plan::Expand>(source) && !plan::has_node<plan::SetOperation>(source) &&
         !plan::has_node<plan::Values>(source, is_list) && analysis::rels_of<plan::Scan>(source).size() <= most_scans;
}

/// Every case runs the whole statement, and nobody would read the witness.
bool is_too_large_to_search(const plan::Statement& statement) {
  constexpr size_t most_bytes = 100'000;
  constexpr size_t most_tables = 64;
  return statement.span.end - statement.span.begin > most_bytes || statement.tables.size() > most_tables;
}

bool has_own_rule(const analysis::SourceKey& key) {
  return key.evidence && (key.evidence->kind == KeyEvidence::Kind::StreamRows ||
                          key.evidence->kind == KeyEvidence::Kind::UnrelatedPartition);
}

/// Whether two matches of one row do harm. They do not where only those that act count, and ON rules out every guard.
bool duplicate_matches_matter(const Context& context, DuplicateRule rule) {
  const plan::Merge& merge = context.merge();
  const auto can_act = [&](const plan::Clause& clause) {
    return clause.match == plan::Match::Matched &&
           (!clause.guard || analysis::can_hold({merge.on, clause.guard}, context.dialect()));
  };
  return analysis::duplicate_matches_matter(merge, rule) &&
         (analysis::matching_guards(merge, rule).empty() || std::ranges::any_of(merge.clauses, can_act));
}

/// Checks the source's key for matched rows and for inserted rows, whose guards differ. The weaker verdict wins.
void analyse(const Context& context, Duplicates& duplicates) {
  const plan::Merge& merge = context.merge();
  const bool matter = duplicate_matches_matter(context, duplicates.policy.rule);
  if (merge.conflict) {
    // Two new rows of one key meet too, whatever the WHERE says. DO NOTHING is meant to take them.
    duplicates.key = analysis::source_key(context.lineage());
    duplicates.harm = matter ? Harm::MultiMatch : Harm::None;
    return;
  }
  const std::vector<plan::ExprPtr> matching = analysis::matching_guards(merge, duplicates.policy.rule);
  const std::vector<plan::ExprPtr> inserting = analysis::inserting_guards(merge);
  std::optional<analysis::SourceKey> inserted;
  if (inserts(merge) && !(matter && matching.empty())) inserted = analysis::source_key(context.lineage(), inserting);
  if (matter && inserted && inserting.empty() && inserted->verdict == KeyVerdict::Proven) {
    // What is proven of all rows holds of those that pass a guard.
    duplicates.key = std::move(*inserted);
    duplicates.harm = Harm::MultiMatch;
    return;
  }
  if (matter || !inserts(merge)) {
    duplicates.key = analysis::source_key(context.lineage(), matching);
    duplicates.harm = matter ? Harm::MultiMatch : Harm::None;
  }
  if (!inserted || (matter && inserted->verdict >= duplicates.key.verdict)) return;
  duplicates.key = std::move(*inserted);
  duplicates.harm = Harm::DuplicateInsert;
}

void prove_by_exact_names(const Context& context, Duplicates& duplicates) {
  std::vector<catalog::TablePtr> inexact;
  std::ranges::copy_if(context.statement().named, std::back_inserter(inexact), &catalog::Table::inexact);
  if (inexact.empty()) return;
  const script::Timeline& timeline = context.timeline();
  analyse({timeline, context.index(), timeline.bind(context.index(), script::DdlTrust::Exact), context.dialect_stated(),
           context.older_runtime()},
          duplicates);
  if (duplicates.key.verdict >= KeyVerdict::Declared) return;
  duplicates.key = {};
  const auto source = std::ranges::find_if(inexact, [&](const auto& each) { return each->id != context.target().id; });
  duplicates.nearly_proven_by = source != inexact.end() ? *source : inexact.front();
}

/// What holds of the source's key whatever each `env_var` is, where the context has taken their defaults.
analysis::SourceKey key_for_any_environment(const Context& context) {
  const Context* open = without_defaults(context);
  if (open == nullptr || open == &context) return {};
  const analysis::SourceKey& key = open->shared<Duplicates>().key;
  return key.verdict >= KeyVerdict::Declared ? key : analysis::SourceKey();
}

bool try_script_rows(const Context& context, Duplicates& duplicates) {
  const ScriptRows& rows = context.shared<ScriptRows>();
  const bool matter = duplicate_matches_matter(context, duplicates.policy.rule);
  verify::Search search = matter ? rows.search(verify::multi_match_goal()) : verify::Search{};
  if (search.found()) {
    duplicates.harm = Harm::MultiMatch;
  } else if (inserts(context.merge()) && !context.merge().conflict) {
    search = rows.search(goal_for(context, Harm::DuplicateInsert));
  }
  if (!search.found()) {
    const auto matches_twice = [](verify::Trial& trial) { return matches_a_row_twice(trial.first()); };
    duplicates.guarded = duplicates.key.verdict == KeyVerdict::Unknown && rows.search({matches_twice}).found();
    return false;
  }
  duplicates.search = std::move(search);
  duplicates.by_script = true;
  if (!duplicates.key.evidence) {
    const KeyEvidence evidence{.kind = KeyEvidence::Kind::ScriptRows, .span = context.merge().source_span};
    duplicates.key = {KeyVerdict::Evidence, std::move(duplicates.key.facts), evidence};
  }
  return true;
}

}  // namespace

Duplicates::Duplicates(const Context& context)
    : policy(duplicate_policy(context.dialect(), context.older_runtime(), context.merge().form)) {
  analyse(context, *this);
  if (key.verdict >= KeyVerdict::Declared) prove_by_exact_names(context, *this);
  const std::string_view collation = binding_facts(context.dialect()).collation_setting;
  if (!key.evidence && !collation.empty() && context.timeline().setting(context.index(), collation)) key = {};
  as_expanded = key.verdict;
  if (context.found().is_approximate() || (context.found().one_of_several() && !key.evidence))
    key = key.verdict >= KeyVerdict::Declared ? key_for_any_environment(context) : analysis::SourceKey();
  // A snapshot inserts both rows of a key. Delete+insert is meant to take several, unless it compares a whole key.
  if (const plan::Merge& merge = context.merge(); merge.inserts_matched) {
    const bool takes_one = merge.form == LoadForm::Snapshot || (merge.deletion && compares_target_key(context));
    harm = takes_one ? Harm::DuplicateInsert : Harm::None;
  }
  if (!compares_a_key(context) || (picks_any_row(context) && !stores_source_values(context))) harm = Harm::None;
  if (harm == Harm::None && key.evidence && key.evidence->needs_witness) key = {};
  if (key.verdict == KeyVerdict::Proven || harm == Harm::None || has_own_rule(key)) return;
  if (try_script_rows(context, *this) || !key.evidence) return;

  if (is_too_large_to_search(context.statement())) {
    if (key.evidence->needs_witness) key = {};
    return;
  }
  const std::optional<verify::Goal> focused = with_cause(context, goal_for(context, harm), *key.evidence);
  if (harm == Harm::MultiMatch && can_write_twice(context.merge(), policy.rule)) {
    search = find_witness(context, without_error(focused.value_or(goal_for(context, harm)), context.merge()));
  }
  if (focused && !search.found()) search = find_witness(context, *focused);
  if (search.found()) return;
  const bool can_refute = is_searched_through(context.statement()) && !context.statement().has_guesses;
  const bool is_of_use = !focused || can_refute || key.evidence->needs_witness;
  search = is_of_use ? find_witness(context, goal_for(context, harm)) : verify::Search();
  const bool refuted = is_refuted(search) && can_refute;
  if (refuted || (key.evidence->needs_witness && !search.found())) key = {};
  // Drop a witness that shows a cause other than the reported one.
  if (focused) search = {};
}

verify::Goal with_several_outcomes(verify::Goal goal) {
  goal.holds = [fault = goal.holds](verify::Trial& trial) { return fault(trial) && trial.outcomes().size() > 1; };
  return goal;
}

bool matches_a_row_twice(const verify::Run& run) {
  return std::ranges::adjacent_find(run.trace.pairs, {}, &engine::MergeTrace::Pair::target_row) !=
         run.trace.pairs.end();
}

bool Duplicates::is_reported_as(Harm fault) const { return harm == fault && key.evidence && !has_own_rule(key); }

}  // namespace mergelint::lint
