#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project/workspace.hpp"

namespace mergelint::driver {

/// One query that measures what the findings about some loads must otherwise assume.
struct Probe {
  Dialect dialect = default_dialect;
  /// Empty if nothing can be measured.
  std::string sql;
  size_t loads = 0;
  /// How many times it reads each table or view.
  std::map<std::string, size_t> reads;
  /// Those of them that are streams, and that a load's own script fills.
  std::set<std::string> streams;
  std::set<std::string> staged;
  /// Some loads are a build tool's models.
  bool has_models = false;

  struct Gap {
    /// "path:line"
    std::string load;
    /// Empty for all of it.
    std::vector<std::string> what;
    std::string reason;
  };
  std::vector<Gap> gaps;
  /// Files that could not be read, each with its cause.
  std::vector<std::string> failures;
};

/// In the dialect that most of the loads have. With `as_template`, dbt's models and sources are named as dbt does.
Probe probe(const project::Workspace::Selection& selection, bool as_template);

}  // namespace mergelint::driver
