#pragma once

#include <memory>
#include <string>

#include "dialect/dialect.hpp"
#include "syntax/ast/name.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {

/// What `--table NAME=FILE` gives.
struct TableFile {
  ast::QualifiedName name;
  std::shared_ptr<const SourceFile> file;
};

/// Throws InputError if the value is malformed, or its file cannot be read.
TableFile read_table_file(const std::string& value, Dialect dialect);

}  // namespace mergelint::project
