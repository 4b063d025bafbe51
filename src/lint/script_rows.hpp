#pragma once

#include <optional>

#include "engine/database.hpp"
#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

namespace mergelint::lint {

/// Whether the table's DDL is in the MERGE's own file.
bool is_defined_in_file(const Context& context, const catalog::Table& table);

/// The rows that a MERGE finds when its script is run from the top. For Context::shared.
class ScriptRows {
 public:
  explicit ScriptRows(const Context& context);

  /// Not found also where the script does not create and fill all that the source reads. A target that it does not
  /// create counts as empty.
  verify::Search search(const verify::Goal& goal) const;

 private:
  const Context& context_;
  std::optional<engine::Database> database_;
  engine::Environment environment_;
};

}  // namespace mergelint::lint
