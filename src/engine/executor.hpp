#pragma once

#include <memory>
#include <span>

#include "engine/chooser.hpp"
#include "engine/database.hpp"
#include "engine/environment.hpp"
#include "engine/probe.hpp"
#include "engine/result.hpp"
#include "plan/statement.hpp"

/// Plans made ready to run many times. Each keeps its working memory between runs, so it serves one thread. The
/// plan must outlive it. None looks at the plan's problems: see refusal().
namespace mergelint::engine {

class PreparedStatement {
 public:
  explicit PreparedStatement(const plan::Statement& statement, Probe* probe = nullptr);
  PreparedStatement(PreparedStatement&&) noexcept;
  PreparedStatement& operator=(PreparedStatement&&) noexcept;
  ~PreparedStatement();

  /// Never throws SqlError. Only constraints whose trust is Enforced are checked. A MERGE fills `trace`, if given.
  Result run(Database& database, const Environment& environment, Chooser& chooser, MergeTrace* trace = nullptr);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Any relation of a statement that reads no outer row.
class PreparedRel {
 public:
  PreparedRel(const plan::Statement& statement, const plan::Rel& rel);
  PreparedRel(PreparedRel&&) noexcept;
  PreparedRel& operator=(PreparedRel&&) noexcept;
  ~PreparedRel();

  /// Parallel to the relation's columns. Throws SqlError.
  Rows rows(const Database& database, const Environment& environment, Chooser& chooser);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Any expressions of a statement, over one row or two. Each is made ready at its first use, and must outlive this.
class PreparedExprs {
 public:
  /// The columns of the two rows. All others are NULL.
  PreparedExprs(const plan::Statement& statement, std::span<const plan::ColumnId> first,
                std::span<const plan::ColumnId> second = {});
  PreparedExprs(PreparedExprs&&) noexcept;
  PreparedExprs& operator=(PreparedExprs&&) noexcept;
  ~PreparedExprs();

  /// An empty row is all NULL. Choices take their first option. Throws SqlError.
  Value value(const plan::Expr& expr, Row first, Row second, const Database& database, const Environment& environment);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Why running the statement would not show what the engine does: its first problem, or a table without DDL.
std::optional<SqlError> refusal(const plan::Statement& statement);

}  // namespace mergelint::engine
