#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/clustering.hpp"
#include "engine/session.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

struct RunStatement {
  engine::Executed executed;
  Dialect dialect = default_dialect;
  /// The target's clustering after the statement.
  std::optional<engine::Clustering> clustering;
  /// Given where the user asked for it.
  std::optional<double> milliseconds;
};

/// Empty for a statement that has nothing to show, such as most DDL. Shows at most `most_rows` of a result.
std::string render_run_text(const RunStatement& statement, size_t most_rows, const Palette& palette);

std::string render_run_json(const std::vector<RunStatement>& statements, Dialect dialect);

/// One line, without its end: the statement `done` of `total` is under way.
std::string render_progress(size_t done, size_t total, uint64_t steps);

}  // namespace mergelint::report
