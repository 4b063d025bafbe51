#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generate/load.hpp"
#include "syntax/ast/ast.hpp"

namespace mergelint::generate {

/// The query that gives each of the load's fields under its name. Null where the source does that as it is.
ast::QueryPtr source_query(const Load& load);
/// Load::event_key and Load::event_revision of each event that is flattened, though it has no element.
ast::QueryPtr newest_events(const Load& load);

/// The names of the fields that the MERGE reads, each once.
std::vector<std::string> merged_names(const Load& load);

/// A load holds its names as SQL. The alias may be empty.
ast::ExprPtr column_of(std::string_view alias, std::string_view name);
ast::RelationPtr table_of(std::string_view name, std::string_view alias = {});

/// Whether the row with this alias is a delete, or is not one.
ast::ExprPtr is_delete(const Load::Deletes& deletes, std::string_view alias);
ast::ExprPtr is_no_delete(const Load::Deletes& deletes, std::string_view alias);

}  // namespace mergelint::generate
