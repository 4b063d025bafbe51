#pragma once

#include <string>
#include <vector>

#include "engine/session.hpp"
#include "syntax/ast/name.hpp"
#include "text/source_file.hpp"

namespace mergelint::engine {

struct Loaded {
  catalog::TablePtr table;
  size_t rows = 0;
  /// What the user should know, each with its place: a title row or a column that was passed over.
  std::vector<std::string> notes;
};

/// Adds the rows of a CSV or JSON Lines file to a table. Columns are matched by name; a table that the session does
/// not define is created, with the types that the values have. Throws InputError, naming the line, and then loads
/// nothing.
Loaded load_data_file(Session& session, Dialect dialect, const ast::QualifiedName& name, const SourceFile& file);

}  // namespace mergelint::engine
