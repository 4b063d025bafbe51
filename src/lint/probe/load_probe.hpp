#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/measurements.hpp"
#include "lint/probe/load_sql.hpp"

namespace mergelint::lint {

/// What can be measured of one load. Its trees outlive the context, but not the load's script.
struct LoadProbe {
  struct Part {
    ast::QueryPtr rows;
    /// Equal for parts that give the same measurement, such as two loads' counts of one target.
    std::string identity;
    /// Each table or view that it reads, once for each time. A clustering report reads none.
    std::vector<std::string> reads;
  };
  std::vector<Part> parts;
  /// Those of the tables that are streams, and those that the load's own script fills.
  std::vector<std::string> streams;
  std::vector<std::string> staged;
  /// The load's CTEs and their names, if the engine takes them only before the whole query.
  ast::With outer_with;
  std::vector<std::string> outer_names;
  /// For each obstacle, what it kept from being measured: "the source's key".
  std::map<std::string, std::vector<std::string>> left_out;
};

/// `file` labels its rows.
LoadProbe probe_load(const Context& context, const std::string& file, const TableNamer& namer = {});

}  // namespace mergelint::lint
