#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"
#include "text/span.hpp"

namespace mergelint::project {

class FileSet;

struct DialectChoice {
  Dialect dialect = default_dialect;
  /// False for a guess from the syntax, and for the default.
  bool stated = false;
  /// Such as "from --dialect".
  std::string reason;
  /// See duplicate_policy().
  bool older_runtime = false;
};

/// From a `mergelint: dialect NAME` comment, or sqlfluff's `sqlfluff:dialect:NAME`. Throws InputError, with the place,
/// if the former names no dialect.
std::optional<DialectChoice> dialect_in_comment(const SourceFile& file);

/// From the configuration of sqlfluff or dbt in this very folder.
std::optional<DialectChoice> dialect_of_other_tools(const FileSet& files, std::string_view folder);

/// A guess for a Python program or a notebook that uses one engine's library.
std::optional<DialectChoice> dialect_of_imports(std::string_view program);

}  // namespace mergelint::project
