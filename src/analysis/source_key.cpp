#include "analysis/source_key.hpp"

#include <algorithm>

#include "analysis/deduplication.hpp"
#include "analysis/keys/solver.hpp"
#include "analysis/names.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/binding.hpp"
#include "dialect/builtin_names.hpp"
#include "plan/walk.hpp"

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
    return (table->uncertain || table->stream_of || std::ranges::count(table->keys, trust, &catalog::Key::trust) > 0 ||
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
    key.facts.push_back({"no source row can match", lineage.statement().as<plan::Merge>()->on->span});
    return key;
  }
  for (const KeyFact* reason : outcome.reasons) key.facts.push_back(*reason);
  return key;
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
  if (!unrelated) return outcome.evidence;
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

}  // namespace mergelint::analysis
