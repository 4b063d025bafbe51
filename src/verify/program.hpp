#pragma once

#include <string>
#include <vector>

#include "plan/statement.hpp"

namespace mergelint::verify {

/// Bound statements that run one after another. They must outlive it.
struct Program {
  struct Step {
    enum class Kind { Run, Drop, Begin, Commit, Rollback } kind = Kind::Run;
    const plan::Statement* statement = nullptr;
    /// The variables that a SET gives values to, or the ids of the tables to drop.
    std::vector<std::string> names;
    /// The session has turned off the check for duplicate matches.
    bool skips_duplicate_check = false;
  };
  std::vector<Step> steps;
  /// Ids of the tables that it creates, and whose earlier rows it therefore never reads.
  std::vector<std::string> created;
  /// Those of them that do not outlast it: they are no part of its outcome.
  std::vector<std::string> scratch;
  /// It runs in a transaction that it does not begin, and that is committed for it if it succeeds.
  bool is_atomic = false;
  /// Its last transaction is still open when it ends, and so is rolled back.
  bool forgets_commit = false;

  static Program of(const plan::Statement& statement) { return {.steps = {{.statement = &statement}}}; }
  std::vector<const plan::Statement*> statements() const {
    std::vector<const plan::Statement*> all;
    for (const Step& step : steps) {
      if (step.statement) all.push_back(step.statement);
    }
    return all;
  }
};

}  // namespace mergelint::verify
