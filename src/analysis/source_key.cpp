#include "analysis/source_key.hpp"

#include <algorithm>

#include "analysis/deduplication.hpp"
#include "analysis/keys/solver.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/binding.hpp"
#include "dialect/builtin_names.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::analysis {
namespace {

using catalog::Trust;

bool leaves_something_out(const plan::Statement& statement) {
  return std::ranges::any_of(statement.problems, [](const plan::Problem& problem) {
    return problem.kind == plan::Problem::Kind::Unmodelled && !problem.plan_is_sound;
  });
}

/// Whether a select list of the source calls a function that may give several rows for one.
bool may_return_sets(const plan::Statement& statement) {
  if (!binding_facts(statement.dialect).functions_return_sets) return false;
  const auto is_users = [](const plan::Expr& part) {
    const auto* call = part.as<plan::Opaque>();
    return call != nullptr && !call->deterministic && !is_scalar_builtin(call->name) && part.span &&
           part.span.text().ends_with(')');
  };
  return plan::has_node<plan::Project>(*statement.as<plan::Merge>()->source, [&](const plan::Project& project) {
    return std::ranges::any_of(project.values,
                               [&](const plan::ExprPtr& value) { return plan::any_expr(*value, is_users); });
  });
}

/// Whether any table has a key or NOT NULL of this trust, so that solving again with it could prove more.
bool has_fact_of(const plan::Statement& statement, Trust trust) {
  const auto has = [&](const catalog::TablePtr& table) {
    return (table->uncertain || table->stream_of || !table->dependencies.empty() ||
            std::ranges::count(table->keys, trust, &catalog::Key::trust) > 0 ||
            std::ranges::count(table->columns, std::optional(trust), &catalog::Column::not_null) > 0);
  };
  return std::ranges::any_of(statement.tables, has);
}

std::optional<SourceKey> prove(const Lineage& lineage, std::span<const plan::ExprPtr> guards, Trust least_trust) {
  keys::Solver solver(lineage, keys::Mode::Proof, least_trust);
  const keys::Block block = keys::make_merge_block(lineage.statement(), solver.terms(), guards);
  const keys::Outcome& outcome = solver.solve(block, {});
  if (!outcome.same_row) return std::nullopt;
  SourceKey key{least_trust == Trust::Enforced ? KeyVerdict::Proven : KeyVerdict::Declared};
  if (outcome.impossible) {
    key.facts.push_back({"no source row can match", lineage.merge().on->span});
    return key;
  }
  for (const KeyFact* reason : outcome.reasons) key.facts.push_back(*reason);
  return key;
}

/// Whether, by the names, the table holds the children of the target's rows: `tally_id` is its key, and ON compares
/// `bin_id` of `bin`. In any other case what ON compares may be a second key.
bool is_child_table(const plan::Statement& statement, const OnCondition& on, const KeyEvidence& evidence) {
  const std::string& target = statement.as<plan::Merge>()->target.table->name;
  const auto is_parents = [&](const KeyPair& pair) {
    const std::string name = name_of(statement, *pair.source);
    return names_key_of(name_of(statement, *pair.target), target) && !names_key_of(name, evidence.name);
  };
  return evidence.parts.size() == 1 && to_lower(evidence.parts[0]) != "id" &&
         names_key_of(evidence.parts[0], evidence.name) && std::ranges::any_of(on.keys, is_parents);
}

/// Whether ON compares a column of each of these names. The source has then computed the table's column again.
bool are_recomputed(const plan::Statement& statement, const OnCondition& on, const KeyEvidence& evidence) {
  return std::ranges::all_of(evidence.parts, [&](const std::string& part) {
    return std::ranges::any_of(
        on.keys, [&](const KeyPair& pair) { return equals_ignoring_case(name_of(statement, *pair.source), part); });
  });
}

/// The FLATTEN or UNNEST whose whole element the value is, apart from casts and functions of it alone; else null.
const plan::Rel* expansion_behind(const Lineage& lineage, const plan::Expr& value, int depth = 0) {
  constexpr size_t flattened_value = 4;
  constexpr int deepest = 8;
  const std::vector<Origin> origins = lineage.origins(value);
  if (origins.size() != 1 || origins[0].kind != Origin::Kind::Computed || depth > deepest) return nullptr;
  if (const plan::Expr* computed = origins[0].value) {
    const auto* call = computed->as<plan::Call>();
    return call && call->arguments.size() == 1 ? expansion_behind(lineage, *call->arguments[0], depth + 1) : nullptr;
  }
  const auto* expand = origins[0].rel->as<plan::Expand>();
  const bool is_element = expand && (expand->kind == plan::Expand::Kind::Flatten
                                         ? origins[0].position == flattened_value
                                         : expand->kind == plan::Expand::Kind::Unnest && origins[0].position == 0);
  return is_element && lineage.known_columns(*expand->arguments[0]).size() == 1 ? origins[0].rel : nullptr;
}

std::optional<KeyEvidence> shared_elements(const Lineage& lineage, const OnCondition& on) {
  const plan::Rel& source = *lineage.merge().source;
  const plan::Rel* expansion = on.keys.size() == 1 ? expansion_behind(lineage, *on.keys[0].source) : nullptr;
  if (!expansion || plan::has_node<plan::Group>(source) || plan::has_node<plan::Distinct>(source) ||
      plan::has_node<plan::Window>(source) || plan::has_node<plan::SetOperation>(source))
    return std::nullopt;
  const bool flattens = expansion->as<plan::Expand>()->kind == plan::Expand::Kind::Flatten;
  return KeyEvidence{.kind = KeyEvidence::Kind::ElementValue,
                     .span = expansion->span,
                     .name = flattens ? "FLATTEN" : "UNNEST",
                     .rel = expansion};
}

std::optional<KeyEvidence> find_evidence(const Lineage& lineage, std::span<const plan::ExprPtr> guards) {
  const plan::Statement& statement = lineage.statement();
  const plan::Merge& merge = *statement.as<plan::Merge>();
  const OnCondition on = read_on(merge, statement.dialect);
  const auto unclear = [&](const plan::ExprPtr& condition) { return side_of(*condition, merge) == Side::Unknown; };
  if (on.keys.empty() || std::ranges::any_of(on.rest, unclear)) return std::nullopt;

  keys::Solver solver(lineage, keys::Mode::Evidence, Trust::Unenforced);
  const keys::Block block = keys::make_merge_block(statement, solver.terms(), guards);
  const keys::Outcome& outcome = solver.solve(block, {});
  const std::optional<UnrelatedDeduplication> unrelated =
      outcome.same_row ? std::nullopt : unrelated_deduplication(lineage, deduplications(lineage), on);
  if (!unrelated) {
    if (!outcome.evidence) return shared_elements(lineage, on);
    const KeyEvidence& evidence = *outcome.evidence;
    const bool is_other_key =
        evidence.kind == KeyEvidence::Kind::TableKey &&
        (evidence.is_weak ? !is_child_table(statement, on, evidence) : are_recomputed(statement, on, evidence));
    return is_other_key ? std::nullopt : outcome.evidence;
  }
  const plan::WindowCall& call = *unrelated->deduplication.call;
  return KeyEvidence{.kind = KeyEvidence::Kind::UnrelatedPartition,
                     .span = call.span,
                     .parts = names_of(statement, call.partition_by),
                     .rel = unrelated->deduplication.window};
}

}  // namespace

SourceKey source_key(const Lineage& lineage, std::span<const plan::ExprPtr> guards) {
  if (leaves_something_out(lineage.statement())) return {};
  try {
    for (const Trust trust : {Trust::Enforced, Trust::Declared, Trust::Unenforced}) {
      if (trust != Trust::Enforced && !has_fact_of(lineage.statement(), trust)) continue;
      if (std::optional<SourceKey> key = prove(lineage, guards, trust))
        return may_return_sets(lineage.statement()) ? SourceKey() : std::move(*key);
    }
    std::optional<KeyEvidence> evidence = find_evidence(lineage, guards);
    return {evidence ? KeyVerdict::Evidence : KeyVerdict::Unknown, {}, std::move(evidence)};
  } catch (const keys::OutOfBudget&) {
    return {};
  }
}

Agreement agreement(const Lineage& lineage, const plan::Rel& rel, std::span<const plan::ExprPtr> given,
                    std::span<const plan::ExprPtr> asked, Certainty certainty) {
  const bool likely = certainty == Certainty::Likely;
  Agreement result{likely, std::vector<bool>(asked.size(), likely)};
  if (leaves_something_out(lineage.statement())) return result;

  std::vector<plan::ExprPtr> values(asked.begin(), asked.end());
  values.insert(values.end(), given.begin(), given.end());
  keys::Solver solver(lineage, likely ? keys::Mode::Evidence : keys::Mode::Proof, Trust::Unenforced);
  const keys::Block block = keys::make_block(lineage.statement(), solver.terms(), rel, values);
  keys::Premises premises;
  for (const keys::TermId term : std::span(block.outputs).subspan(asked.size())) premises[term].alike = true;
  try {
    const keys::Outcome& outcome = solver.solve(block, premises);
    result.same_row = outcome.same_row;
    for (size_t i = 0; i < asked.size(); ++i) result.agrees[i] = outcome.same_row || outcome.columns[i].alike;
    return result;
  } catch (const keys::OutOfBudget&) {
    return result;
  }
}

bool is_unique_on(const Lineage& lineage, const plan::Rel& rel, std::span<const plan::ExprPtr> key,
                  Certainty certainty) {
  return agreement(lineage, rel, key, {}, certainty).same_row;
}

}  // namespace mergelint::analysis
