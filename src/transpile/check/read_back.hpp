#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "plan/bind.hpp"
#include "transpile/job.hpp"

namespace mergelint::transpile {

/// A statement's translation, read back in the new dialect and bound to the tables that the original was bound to, so
/// that both can run on the same rows.
class Counterpart {
 public:
  /// With `minds_case`, no text column of the translation ignores case. Throws SqlError if it does not parse.
  Counterpart(Job& job, const plan::Statement& original, std::span<const std::string> translation, bool minds_case);

  const verify::Program& program() const { return program_; }
  /// The first reason for which the new engine would reject it.
  std::optional<plan::Problem> fault() const;

 private:
  class Names;

  std::shared_ptr<Names> names_;
  std::vector<std::unique_ptr<ast::Statement>> trees_;
  std::deque<plan::Statement> statements_;
  verify::Program program_;
};

}  // namespace mergelint::transpile
