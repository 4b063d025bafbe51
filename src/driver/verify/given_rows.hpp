#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/session.hpp"
#include "plan/statement.hpp"

namespace mergelint::driver {

/// The rows that a script's set-up and the user's files give to the tables of some statements.
class GivenRows {
 public:
  /// Runs the script's statements before `setup_end`, then loads each `NAME=FILE`. Throws InputError for a bad file.
  GivenRows(const script::Script& script, size_t setup_end, std::span<const plan::Statement> statements,
            const std::vector<std::string>& files, const engine::Environment& environment);

  /// Null if there are no rows, or they are not known.
  const engine::Session* session() const { return has_rows_ ? &session_ : nullptr; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void load(const std::string& argument, Dialect dialect, std::span<const catalog::TablePtr> tables);

  engine::Session session_;
  bool has_rows_ = false;
  std::vector<std::string> notes_;
};

}  // namespace mergelint::driver
