#include "engine/executor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/write/merger.hpp"
#include "plan/merge_validity.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::engine {
namespace {

/// The work of one kind of statement.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  /// The next version of the table that it writes, or null.
  virtual VersionPtr run(Context& context, Result& result, MergeTrace* trace) = 0;
};

class MergeRunner final : public Runner {
 public:
  MergeRunner(Planner& planner, plan::Merge merge, Merger::Statement statement)
      : merge_(std::move(merge)), merger_(planner, merge_, statement) {}

  VersionPtr run(Context& context, Result& result, MergeTrace* trace) override {
    return merger_.run(context, result, trace);
  }

 private:
  plan::Merge merge_;
  Merger merger_;
};

class InsertRunner final : public Runner {
 public:
  InsertRunner(Planner& planner, const plan::Insert& insert)
      : insert_(insert), writer_(planner, insert.target, insert.returning) {
    for (const plan::Assignment& assignment : insert.assignments) planner.need(assignment.value.get());
    if (insert.rows) rows_ = planner.build(*insert.rows);
  }

  VersionPtr run(Context& context, Result& result, MergeTrace* /*trace*/) override {
    writer_.start(context, result);
    if (insert_.overwrite) writer_.remove_all();
    const auto insert_row = [&] { writer_.insert(context, insert_.assignments); };
    if (rows_) {
      rows_->drain(context, insert_row);
    } else {
      insert_row();
    }
    return writer_.finish(context);
  }

 private:
  const plan::Insert& insert_;
  Writer writer_;
  OperatorPtr rows_;
};

class QueryRunner final : public Runner {
 public:
  QueryRunner(Planner& planner, const plan::Rel& rel) : columns_(rel.columns) {
    planner.need(columns_);
    rows_ = planner.build(rel);
  }

  VersionPtr run(Context& context, Result& result, MergeTrace* /*trace*/) override {
    rows_->collect(context, columns_, result.rows);
    return nullptr;
  }

 private:
  const Columns& columns_;
  OperatorPtr rows_;
};

class SetRunner final : public Runner {
 public:
  SetRunner(Planner& planner, const plan::Evaluate& set) : values_(set.values) { planner.need(values_); }

  VersionPtr run(Context& context, Result& result, MergeTrace* /*trace*/) override {
    result.rows.reset(values_.size());
    const std::span<Value> row = result.rows.add();
    for (size_t i = 0; i < values_.size(); ++i) {
      if (values_[i]) row[i] = context.evaluate(*values_[i]);
    }
    return nullptr;
  }

 private:
  const std::vector<plan::ExprPtr>& values_;
};

struct MakeRunner {
  using Made = std::unique_ptr<Runner>;
  Planner& planner;

  Made merging(plan::Merge merge, Merger::Statement statement) const {
    return std::make_unique<MergeRunner>(planner, std::move(merge), statement);
  }
  Made operator()(const plan::Merge& node) const { return merging(node, Merger::Statement::Merge); }
  Made operator()(const plan::Update& node) const { return merging(as_merge(node), Merger::Statement::UpdateOrDelete); }
  Made operator()(const plan::Delete& node) const { return merging(as_merge(node), Merger::Statement::UpdateOrDelete); }
  Made operator()(const plan::Insert& node) const { return std::make_unique<InsertRunner>(planner, node); }
  Made operator()(const plan::Query& node) const { return std::make_unique<QueryRunner>(planner, *node.rows); }
  Made operator()(const plan::Evaluate& node) const { return std::make_unique<SetRunner>(planner, node); }
};

bool is_system_table(const catalog::Table& table) {
  return table.id.starts_with("pg_") || table.id.starts_with("sys.") ||
         table.id.find("information_schema.") != std::string::npos;
}

bool is_system_column(std::string_view reference) {
  const std::string name = to_lower(reference.substr(reference.rfind('.') + 1));
  return name == "ctid" || name == "tableoid" || name == "xmin" || name == "xmax" || name == "cmin" || name == "cmax" ||
         name == "rowid";
}

}  // namespace

struct PreparedStatement::State {
  Context context;
  std::unique_ptr<Runner> runner;
  std::vector<std::string> consumed_streams;

  State(const plan::Statement& statement, Probe* probe) : context(statement, probe) {
    Planner planner(context);
    runner = std::visit(MakeRunner{planner}, statement.node);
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
  try {
    written = state_->runner->run(context, result, trace);
  } catch (const SqlError& error) {
    if (!result.error) result.error = error;
  }
  result.steps = context.steps();
  if (result.error) return result;

  // A stream on the target must not pass this statement's own changes, so it moves first.
  for (const std::string& stream : state_->consumed_streams) database.consume(stream);
  if (written) database.put(std::move(written));
  for (const auto& [sequence, count] : context.draws()) database.set_drawn(sequence, count);
  return result;
}

struct PreparedRel::State {
  Context context;
  std::optional<QueryRunner> runner;

  State(const plan::Statement& statement, const plan::Rel& rel) : context(statement) {
    Planner planner(context);
    runner.emplace(planner, rel);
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
  Result result;
  state_->runner->run(state_->context, result, nullptr);
  return std::move(result.rows);
}

struct PreparedExpr::State {
  Context context;
  const plan::Expr& expr;
  Columns read;
  Chooser chooser;

  State(const plan::Statement& statement, const plan::Expr& root)
      : context(statement), expr(root), read(plan::columns_read(root)) {
    Planner planner(context);
    planner.need(&root);
    planner.finish();
  }
};

PreparedExpr::PreparedExpr(const plan::Statement& statement, const plan::Expr& expr)
    : state_(std::make_unique<State>(statement, expr)) {}
PreparedExpr::PreparedExpr(PreparedExpr&&) noexcept = default;
PreparedExpr& PreparedExpr::operator=(PreparedExpr&&) noexcept = default;
PreparedExpr::~PreparedExpr() = default;

Value PreparedExpr::value(std::span<const plan::ColumnId> columns, Row values, const Database& database,
                          const Environment& environment) {
  Context& context = state_->context;
  state_->chooser.reset();
  context.start(database, environment, state_->chooser);
  context.load_nulls(state_->read);
  context.load(columns, values);
  return context.evaluate(state_->expr);
}

std::optional<SqlError> refusal(const plan::Statement& statement) {
  if (const std::vector<plan::MergeFault> faults = plan::merge_faults(statement); !faults.empty()) {
    return SqlError(ErrorCode::Invalid, faults.front().message, faults.front().span);
  }
  using Kind = catalog::Table::Kind;
  for (const catalog::TablePtr& table : statement.tables) {
    if (table->kind == Kind::Unmodelled || (table->defined && table->kind != Kind::Stage)) continue;
    const auto mention = std::ranges::find(statement.table_mentions, table->id, &plan::TableMention::id);
    const Span span = mention != statement.table_mentions.end() ? mention->span : statement.span;
    if (table->kind == Kind::Stage) return SqlError(ErrorCode::Unsupported, "staged files cannot be read", span);
    if (table->name.find_first_of("({") != std::string::npos) {
      return SqlError(ErrorCode::Unsupported, fmt::format("the table that {} names is not known", table->name), span);
    }
    if (is_system_table(*table)) return SqlError(ErrorCode::Unsupported, "system tables are not modelled", span);
    return SqlError(ErrorCode::Invalid, fmt::format("table {} does not exist", table->name), span);
  }
  for (const plan::Problem& problem : statement.problems) {
    if (problem.span && is_system_column(problem.span.text())) {
      return SqlError(ErrorCode::Unsupported, "system columns are not modelled", problem.span);
    }
    if (problem.kind == plan::Problem::Kind::Unmodelled) {
      return SqlError(ErrorCode::Unsupported, problem.message, problem.span);
    }
  }
  if (statement.problems.empty()) return std::nullopt;
  return SqlError(ErrorCode::Invalid, statement.problems[0].message, statement.problems[0].span);
}

}  // namespace mergelint::engine
