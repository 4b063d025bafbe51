#pragma once

#include <optional>

#include "engine/callback.hpp"
#include "engine/session/state.hpp"
#include "syntax/ast/statement.hpp"

namespace mergelint::engine {

/// Carries out single statements, all or nothing, within transactions.
class Interpreter {
 public:
  Interpreter(Dialect dialect, Environment environment) : state_{dialect, std::move(environment)} {}

  SessionState& state() { return state_; }
  const SessionState& state() const { return state_; }

  /// A statement of a kind that the parser takes. Throws SqlError.
  Executed execute(const script::Script& script, size_t index);

  /// Runs `work`. If that throws SqlError, undoes it and throws the error on.
  Executed atomically(Callback<Executed()> work);

  /// Applies the consequences of a failed statement: an aborted transaction, or tables whose rows are now unknown.
  void note_failure(const script::Script& script, size_t index, const SqlError& error);

 private:
  Executed execute(const ast::Statement& statement, const script::Script& script, size_t index);
  Executed control(ast::Transaction::Kind kind);

  SessionState state_;
  /// The state at BEGIN, while a transaction is open.
  std::optional<SessionState> start_;
  bool aborted_ = false;
  int inner_transactions_ = 0;
};

}  // namespace mergelint::engine
