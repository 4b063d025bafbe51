#include "engine/executor.hpp"

#include <unordered_map>

#include "engine/write/merger.hpp"
#include "engine/write/writer.hpp"
#include "plan/walk.hpp"

namespace mergelint::engine {
namespace {

Runner make_runner(Planner& planner, const plan::Insert& insert) {
  Writer writer(planner, insert.target, insert.returning);
  planner.need(insert.assignments);
  Operator rows = insert.rows ? planner.build(*insert.rows) : nullptr;
  return [&insert, writer = std::move(writer), rows = std::move(rows)](Context& context, Result& result,
                                                                       MergeTrace*) mutable {
    writer.start(context, result);
    if (insert.overwrite) writer.remove_all();
    const auto insert_row = [&] { writer.insert(context, insert.assignments); };
    if (rows) {
      drain(context, rows, insert_row);
    } else {
      insert_row();
    }
    return writer.finish(context);
  };
}

Runner make_runner(Planner& planner, const plan::Query& query) {
  planner.need(query.rows->columns);
  return [&query, rows = planner.build(*query.rows)](Context& context, Result& result, MergeTrace*) {
    collect(context, rows, query.rows->columns, result.rows);
    return nullptr;
  };
}

Runner make_runner(Planner& planner, const plan::Evaluate& set) {
  planner.need(set.values);
  return [&set](Context& context, Result& result, MergeTrace*) {
    result.rows = Rows(set.values.size(), 1);
    for (size_t i = 0; i < set.values.size(); ++i) {
      if (set.values[i]) result.rows.edit(0)[i] = context.evaluate(*set.values[i]);
    }
    return nullptr;
  };
}

Budget budget_of(const Environment& environment) {
  return {environment.step_budget, environment.memory_budget, &environment.progress};
}

SessionTimeZone zone_of(const Context& context) {
  return {context.environment().time_zone.value_or(TimeZone()), context.dialect()};
}

template <class Work>
auto within_budget(const Context& context, const Work& work) {
  const Budget budget = budget_of(context.environment());
  const SessionTimeZone zone = zone_of(context);
  try {
    return work();
  } catch (SqlError& error) {
    context.locate(error, budget);
    throw;
  }
}

}  // namespace

struct PreparedStatement::State {
  Context context;
  Runner runner;
  std::vector<std::string> consumed_streams;

  State(const plan::Statement& statement, Probe* probe) : context(statement, probe) {
    Planner planner(context);
    runner = std::visit([&](const auto& node) { return make_runner(planner, node); }, statement.node);
    planner.finish();
    if (!plan::target_of(statement)) return;
    for (const catalog::TablePtr& table : statement.tables) {
      if (table->kind == catalog::Table::Kind::Stream) consumed_streams.push_back(table->id);
    }
  }
};

PreparedStatement::PreparedStatement(const plan::Statement& statement, Probe* probe)
    : state_(std::make_unique<State>(statement, probe)) {}
PreparedStatement::PreparedStatement(PreparedStatement&&) noexcept = default;
PreparedStatement& PreparedStatement::operator=(PreparedStatement&&) noexcept = default;
PreparedStatement::~PreparedStatement() = default;

Result PreparedStatement::run(Database& database, const Environment& environment, Chooser& chooser, MergeTrace* trace) {
  Context& context = state_->context;
  context.start(database, environment, chooser);
  Result result;
  VersionPtr written;
  {
    const Budget budget = budget_of(environment);
    const SessionTimeZone zone = zone_of(context);
    try {
      written = state_->runner(context, result, trace);
    } catch (SqlError& error) {
      context.locate(error, budget);
      if (!result.error) result.error = error;
    }
    result.steps = budget.steps();
  }
  if (result.error) return result;

  // Advance the streams before storing the change, so that a stream on the target still sees it.
  for (const std::string& stream : state_->consumed_streams) database.consume(stream);
  if (written) database.put(std::move(written));
  for (const auto& [sequence, count] : context.draws()) database.set_drawn(sequence, count);
  return result;
}

struct PreparedRel::State {
  Context context;
  const Columns& columns;
  Operator query;

  State(const plan::Statement& statement, const plan::Rel& rel) : context(statement), columns(rel.columns) {
    Planner planner(context);
    planner.need(columns);
    query = planner.build(rel);
    planner.finish();
  }
};

PreparedRel::PreparedRel(const plan::Statement& statement, const plan::Rel& rel)
    : state_(std::make_unique<State>(statement, rel)) {}
PreparedRel::PreparedRel(PreparedRel&&) noexcept = default;
PreparedRel& PreparedRel::operator=(PreparedRel&&) noexcept = default;
PreparedRel::~PreparedRel() = default;

Rows PreparedRel::rows(const Database& database, const Environment& environment, Chooser& chooser) {
  state_->context.start(database, environment, chooser);
  Rows rows;
  within_budget(state_->context, [&] { collect(state_->context, state_->query, state_->columns, rows); });
  return rows;
}

struct PreparedExprs::State {
  /// Which of the two rows holds a column, and where. A column of neither has an index past the end, and is NULL.
  struct Place {
    plan::ColumnId column = 0;
    bool in_second = false;
    size_t index = SIZE_MAX;
  };

  Context context;
  Chooser chooser;
  /// Indexed by column id.
  std::vector<Place> places;
  std::unordered_map<const plan::Expr*, std::vector<Place>> reads;

  explicit State(const plan::Statement& statement) : context(statement), places(statement.columns.size()) {
    for (plan::ColumnId column = 0; column < places.size(); ++column) places[column].column = column;
  }

  const std::vector<Place>& prepare(const plan::Expr& expr) {
    const auto [read, is_new] = reads.try_emplace(&expr);
    if (!is_new) return read->second;
    Planner planner(context);
    planner.need(&expr);
    planner.finish();
    for (const plan::ColumnId column : plan::columns_read(expr)) read->second.push_back(places[column]);
    return read->second;
  }
};

PreparedExprs::PreparedExprs(const plan::Statement& statement, std::span<const plan::ColumnId> first,
                             std::span<const plan::ColumnId> second)
    : state_(std::make_unique<State>(statement)) {
  for (size_t i = 0; i < first.size(); ++i) state_->places[first[i]] = {first[i], false, i};
  for (size_t i = 0; i < second.size(); ++i) state_->places[second[i]] = {second[i], true, i};
}
PreparedExprs::PreparedExprs(PreparedExprs&&) noexcept = default;
PreparedExprs& PreparedExprs::operator=(PreparedExprs&&) noexcept = default;
PreparedExprs::~PreparedExprs() = default;

Value PreparedExprs::value(const plan::Expr& expr, Row first, Row second, const Database& database,
                           const Environment& environment) {
  Context& context = state_->context;
  for (const State::Place& place : state_->prepare(expr)) {
    const Row row = place.in_second ? second : first;
    context[place.column] = place.index < row.size() ? row[place.index] : Value();
  }
  state_->chooser.reset();
  context.start(database, environment, state_->chooser);
  return within_budget(context, [&] {
    take_steps(2);
    return context.evaluate(expr);
  });
}

}  // namespace mergelint::engine
