#include "verify/compare/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "dialect/quirks.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "verify/compare/blind_spots.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t max_passes = 48;

/// A month and 30 days compare equal, but move a date differently.
std::multiset<std::pair<int32_t, int32_t>> interval_parts(const engine::Rows& rows) {
  std::multiset<std::pair<int32_t, int32_t>> parts;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const Value& cell : rows[row]) {
      if (cell.kind() == TypeKind::Interval) parts.emplace(cell.as_interval().months, cell.as_interval().days);
    }
  }
  return parts;
}

bool same_outcome(const Outcome& a, const Outcome& b, bool keeps_parts) {
  const auto same_table = [&](const engine::Rows& x, const engine::Rows& y) {
    return engine::same_rows(x, y) && (!keeps_parts || interval_parts(x) == interval_parts(y));
  };
  return a.error.has_value() == b.error.has_value() && std::ranges::equal(a.tables, b.tables, same_table) &&
         std::ranges::equal(a.returned, b.returned, engine::same_rows);
}

/// Replaces generated values (UUIDs, sequence numbers) with numbers in row order, so that two runs compare equal.
void rename_fresh(engine::Rows& rows, const engine::Rows& before, const std::vector<size_t>& columns) {
  engine::Rows masked = rows;
  std::vector<std::vector<size_t>> fresh(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (const size_t column : columns) {
      bool known = rows[row][column].is_null();
      for (size_t old = 0; old < before.size() && !known; ++old) known = before[old][column] == rows[row][column];
      if (known) continue;
      fresh[row].push_back(column);
      masked.edit(row)[column] = Value();
    }
  }
  std::vector<size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) {
    const int by_values = engine::compare_rows(masked[a], masked[b]);
    return by_values != 0 ? by_values < 0 : a < b;
  });
  std::vector<Value> drawn;
  for (const size_t row : order) {
    for (const size_t column : fresh[row]) {
      Value& cell = rows.edit(row)[column];
      const auto number = static_cast<size_t>(std::ranges::find(drawn, cell) - drawn.begin());
      if (number == drawn.size()) drawn.push_back(cell);
      cell = Value::text(fmt::format("(new {})", number + 1));
    }
  }
}

bool changes_nothing_by_design(const Harness& harness, const plan::Statement& statement) {
  plan::ExprPtr where;
  if (const auto* update = statement.as<plan::Update>()) where = update->where;
  if (const auto* removal = statement.as<plan::Delete>()) where = removal->where;
  if (where) return harness.analysis.flow(*where).constant;
  // Nothing is left to delete from a table that the program has just made.
  return statement.as<plan::Delete>() &&
         harness.space.inputs()[harness.space.table(plan::target_of(statement)->table->id)].created;
}

}  // namespace

bool OutcomeSet::has(const Outcome& outcome) const {
  return std::ranges::any_of(outcomes, [&](const Outcome& own) { return same_outcome(own, outcome, has_intervals); });
}

bool OutcomeSet::can_succeed() const {
  return std::ranges::any_of(outcomes, [](const Outcome& outcome) { return !outcome.error; });
}

Runner::Runner(Harness& harness, const Program& program, std::vector<size_t> observed,
               std::vector<std::vector<size_t>> fresh_columns, engine::Probe* probe)
    : harness_(harness), program_(program), observed_(std::move(observed)), fresh_columns_(std::move(fresh_columns)) {
  has_intervals_ =
      quirks(harness.space.dialect()).splits_intervals &&
      std::ranges::any_of(harness.space.slots(), [](const Slot& slot) { return slot.type.kind == TypeKind::Interval; });
  steps_.reserve(program.steps.size());
  for (const Program::Step& step : program.steps) {
    Step& added = steps_.emplace_back(Step{.step = &step});
    if (!step.statement) continue;
    added.prepared.emplace(*step.statement, probe);
    added.merge = step.statement->as<plan::Merge>();
    if (plan::target_of(*step.statement)) added.has_acted.resize(added.merge ? added.merge->clauses.size() : 1);
  }
}

OutcomeSet Runner::run(Feedback* feedback) {
  OutcomeSet ends{.has_intervals = has_intervals_};
  engine::Chooser chooser;
  size_t passes = 0;
  do {
    engine::Database database = harness_.sandbox.database();
    Outcome outcome = run_pass(database, chooser);
    if (feedback && outcome.error) feedback->failure = outcome.error->span;
    if (outcome.error && outcome.error->is_unmodelled()) return {.unknown = outcome.error};
    if (feedback && passes == 0) {
      tell(*feedback);
      if (!outcome.error) feedback->after = std::move(database);
    }
    if (!ends.has(outcome)) ends.outcomes.push_back(std::move(outcome));
    if (++passes > max_passes || !chooser.exhaustive()) {
      return {.unknown = SqlError(ErrorCode::Limit, "there are too many possible outcomes to list")};
    }
  } while (chooser.next());
  return ends;
}

Outcome Runner::run_pass(engine::Database& database, engine::Chooser& chooser) {
  Outcome outcome;
  environment_.reset();
  for (Step& step : steps_) step.acts.clear();
  for (Step& step : steps_) {
    if (program_.is_atomic && steps_.size() > 1) database.begin();
    engine::Result result = run_step(step, database, chooser);
    if (result.error) {
      // A clause whose action is to raise an error counts as having fired.
      for (size_t i = 0; step.merge && result.error->code == ErrorCode::Raised && i < step.acts.size(); ++i) {
        if (step.acts[i] && step.merge->clauses[i].action == plan::Action::Error) step.has_acted[i] = true;
      }
      if (!step.failure || result.error->code != ErrorCode::MultiMatch) step.failure = result.error;
      // The script stops here, and its session ends.
      database.rollback();
      return {result.error, result.error->is_unmodelled() ? std::vector<engine::Rows>() : observe(database)};
    }
    if (result.rows.width() > 0) outcome.returned.push_back(std::move(result.rows));
  }
  if (program_.forgets_commit) database.rollback();
  database.commit();
  for (Step& step : steps_) {
    for (size_t i = 0; i < step.acts.size(); ++i) step.has_acted[i] = step.has_acted[i] || step.acts[i];
  }
  outcome.tables = observe(database);
  return outcome;
}

engine::Result Runner::run_step(Step& step, engine::Database& database, engine::Chooser& chooser) {
  switch (step.step->kind) {
    case Program::Step::Kind::Begin: database.begin(); return {};
    case Program::Step::Kind::Commit: database.commit(); return {};
    case Program::Step::Kind::Rollback: database.rollback(); return {};
    case Program::Step::Kind::Drop:
      for (const std::string& id : step.step->names) database.drop(id);
      return {};
    case Program::Step::Kind::Run: break;
  }
  const plan::Statement& statement = *step.step->statement;
  if (step.step->skips_duplicate_check && !environment_) environment_ = harness_.sandbox.environment();
  if (environment_)
    environment_->checks_duplicates =
        harness_.sandbox.environment().checks_duplicates && !step.step->skips_duplicate_check;
  const engine::Environment& environment = environment_ ? *environment_ : harness_.sandbox.environment();
  engine::Result result = step.prepared->run(database, environment, chooser, step.merge ? &step.trace : nullptr);
  if (step.merge) {
    step.acts = step.trace.fired;
  } else if (!step.has_acted.empty()) {
    step.acts = {result.inserted + result.updated + result.deleted > 0};
  }
  if (const auto* set = statement.as<plan::Evaluate>(); set && !result.error) {
    if (!environment_) environment_ = harness_.sandbox.environment();
    for (size_t i = 0; i < set->values.size(); ++i) environment_->parameters[step.step->names[i]] = result.rows[0][i];
    return {};
  }
  return result;
}

void Runner::tell(Feedback& feedback) const {
  for (const Step& step : steps_) {
    if (step.acts.empty()) continue;
    if (step.merge) {
      feedback.add(step.trace);
    } else {
      feedback.add(static_cast<bool>(step.acts[0]));
    }
  }
}

std::vector<engine::Rows> Runner::observe(const engine::Database& database) const {
  return transformed(observed_, [&](size_t input) {
    const Input& table = harness_.space.inputs()[input];
    engine::Rows rows = rows_of(database, *table.table);
    if (!fresh_columns_[input].empty())
      rename_fresh(rows, harness_.sandbox.database().rows(table.name), fresh_columns_[input]);
    return rows;
  });
}

std::optional<Doubt> Runner::idle_part() const {
  const Step* failed = find_or_null(
      steps_, [](const Step& step) { return step.failure && step.failure->code != ErrorCode::MultiMatch; });
  const std::string cause = failed ? fmt::format(" without a failure (one was: {})", failed->failure->what()) : "";
  for (const Step& step : steps_) {
    for (size_t i = 0; i < step.has_acted.size(); ++i) {
      if (step.has_acted[i]) continue;
      const plan::Statement& statement = *step.step->statement;
      if (step.merge ? is_plainly_unreachable(harness_, statement, i) : changes_nothing_by_design(harness_, statement))
        continue;
      const Span span = step.merge ? step.merge->clauses[i].span : statement.span;
      return Doubt{fmt::format("no case made {} act{}", excerpt(span), cause), span};
    }
  }
  return std::nullopt;
}

}  // namespace mergelint::verify
