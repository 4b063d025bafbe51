#include "verify/harness.hpp"

#include <algorithm>

#include "plan/walk.hpp"
#include "text/ranges.hpp"

namespace mergelint::verify {

namespace {

void add_tables(InputSpace& space, std::span<const Program> programs) {
  // Add the targets first, so that examples show them first.
  const std::vector<const plan::Statement*> statements = statements_of(programs);
  for (const plan::Statement* statement : statements) {
    if (const plan::Target* target = plan::target_of(*statement)) space.add_table(target->table);
  }
  for (const plan::Statement* statement : statements) {
    for (const catalog::TablePtr& table : statement->tables) space.add_table(table);
  }
  // A table starts empty only if every program that uses it creates it.
  for (size_t i = 0; i < space.inputs().size(); ++i) {
    Input& input = space.input(i);
    input.created = std::ranges::all_of(programs, [&](const Program& program) {
      const auto uses = [&](const plan::Statement* statement) {
        return std::ranges::any_of(statement->tables, [&](const auto& table) { return table->id == input.name; });
      };
      return std::ranges::count(program.created, input.name) > 0 || std::ranges::none_of(program.statements(), uses);
    });
  }
}

Constraints survey_all(InputSpace& space, InputAnalysis& analysis, std::span<const Program> programs,
                       const Premises& premises, std::span<const plan::ExprPtr> about) {
  add_tables(space, programs);
  for (const Program& program : programs) {
    for (const Program::Step& step : program.steps) {
      if (step.statement) analysis.add(*step.statement, step.names);
    }
  }
  const std::vector<const plan::Statement*> statements = statements_of(programs);
  for (const plan::ExprPtr& expr : about) analysis.add(*statements[0], *expr);
  Constraints constraints(space, analysis, statements, premises);
  space.settle();
  return constraints;
}

}  // namespace

std::vector<const plan::Statement*> statements_of(std::span<const Program> programs) {
  std::vector<const plan::Statement*> statements;
  for (const Program& program : programs) std::ranges::copy(program.statements(), std::back_inserter(statements));
  return statements;
}

Dialect first_dialect(std::span<const Program> programs) {
  const std::vector<const plan::Statement*> statements = statements_of(programs);
  return statements.empty() ? default_dialect : statements[0]->dialect;
}

std::optional<Doubt> unmodelled(const plan::Statement& statement) {
  if (!statement.problems.empty()) return Doubt{statement.problems[0].message, statement.problems[0].span};
  const auto* merge = statement.as<plan::Merge>();
  for (const plan::Clause& clause : merge != nullptr ? merge->clauses : std::span<const plan::Clause>()) {
    const bool needs_row = clause.action == plan::Action::Update || clause.action == plan::Action::Delete;
    if (needs_row && clause.match == plan::Match::NotMatched)
      return Doubt{"this clause has no row to change", statement.span};
  }
  return std::nullopt;
}

std::optional<Doubt> unsearchable(const plan::Statement& statement) {
  const auto lacks_column = [](const plan::Problem& problem) {
    return problem.lacking_table &&
           (problem.kind == plan::Problem::Kind::MaybeInvalid || problem.lacking_table->unversioned);
  };
  if (!statement.problems.empty() && std::ranges::all_of(statement.problems, lacks_column)) return std::nullopt;
  return unmodelled(statement);
}

Harness::Harness(std::span<const Program> programs, const Premises& premises, std::span<const plan::ExprPtr> about)
    : space(first_dialect(programs)),
      analysis(space, premises.environment),
      constraints(survey_all(space, analysis, programs, premises, about)),
      domains(space, premises.environment.clock),
      sandbox(space, analysis, domains, premises.environment),
      coverage(analysis) {}

bool Harness::repair(Case& values, Rng& rng) {
  if (admit(values)) return true;
  // One repair may undo another, so the case must still pass a check that repairs nothing.
  constraints.enforce(values, sandbox, domains, &rng);
  return admit(values);
}

std::vector<Value> Harness::plain_row(size_t input, size_t rank) {
  const Input& owner = space.inputs()[input];
  std::vector<Value> row = transformed(owner.columns, [&](SlotId id) { return domains.plain(id, rank); });
  if (owner.changes && owner.changes->is_update) row[*owner.changes->is_update] = Value::boolean(false);
  return row;
}

Case Harness::plain_case() {
  Case values = space.empty_case();
  for (size_t i = 0; i < values.size(); ++i) {
    if (!space.inputs()[i].created) values[i].add(plain_row(i, 0));
  }
  return values;
}

bool Harness::holds_for_other_functions(const std::function<bool()>& holds) {
  if (std::ranges::none_of(space.inputs(), [](const Input& input) { return input.kind == Input::Kind::Function; }))
    return true;
  sandbox.choose_functions(FunctionChoice::Injective);
  const bool held = holds();
  sandbox.choose_functions(FunctionChoice::FromCase);
  return held;
}

Slots Harness::key_slots(std::span<const plan::Statement* const> statements) const {
  constexpr size_t few = 4;
  Slots all;
  for (const plan::Statement* statement : statements) {
    const auto* merge = statement->as<plan::Merge>();
    Slots own;
    for (const plan::ExprPtr& test : plan::conjuncts(merge ? merge->on : nullptr)) {
      plan::for_each_operand(*test, [&](const plan::ExprPtr& side) {
        if (analysis.flow(*side).carriers.size() <= few) unite(own, analysis.flow(*side).carriers);
      });
    }
    if (own.size() <= few * few) unite(all, own);
  }
  return all;
}

Case Harness::case_of(const engine::Database& database) {
  Case values = plain_case();
  for (size_t i = 0; i < values.size(); ++i) {
    const Input& input = space.inputs()[i];
    if (input.has_free_rows()) values[i] = rows_of(database, *input.table);
  }
  return values;
}

}  // namespace mergelint::verify
