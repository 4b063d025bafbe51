#include "project/table_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "syntax/scan/scanner.hpp"
#include "text/error.hpp"

namespace mergelint::project {

TableFile read_table_file(const std::string& value, Dialect dialect) {
  const size_t equals = value.find('=');
  ast::QualifiedName name = syntax::parse_name(value.substr(0, equals), dialect);
  if (name.empty() || equals == std::string::npos || equals + 1 == value.size()) {
    throw InputError(fmt::format("--table needs NAME=FILE, such as orders=orders.csv, not '{}'", value));
  }
  return {std::move(name), SourceFile::read(value.substr(equals + 1))};
}

}  // namespace mergelint::project
