#include "catalog/catalog.hpp"

#include <algorithm>

namespace mergelint::catalog {

Path path_of(const ast::QualifiedName& name) {
  Path path;
  path.reserve(name.parts.size());
  for (const ast::Name& part : name.parts) path.push_back(part.placeholder ? "?" + part.key : part.key);
  return path;
}

std::string id_of(const Path& path) {
  std::string id;
  for (const std::string& part : path) {
    if (&part != &path.front()) id += '.';
    id += part;
  }
  return id;
}

bool may_be_same(const Path& a, const Path& b) {
  if (a.empty() || b.empty() || a.back() != b.back()) return false;
  const auto is_free = [](const std::string& part) { return part.empty() || part.front() == '?'; };
  for (size_t back = 2; back <= std::min(a.size(), b.size()); ++back) {
    const std::string& x = a[a.size() - back];
    const std::string& y = b[b.size() - back];
    if (x != y && !is_free(x) && !is_free(y)) return false;
  }
  return true;
}

Path SearchPath::complete(const ast::QualifiedName& name) const {
  Path path = path_of(name);
  if (path.size() == 1 && !schema.empty()) path.insert(path.begin(), schema);
  if (path.size() == 2 && !database.empty()) path.insert(path.begin(), database);
  return path;
}

Table undefined_table(const ast::QualifiedName& name, const Path& path) {
  Table table;
  table.id = id_of(path);
  table.name = written_name(name);
  return table;
}

std::string written_name(const ast::QualifiedName& name) {
  if (name.span) return std::string(name.span.text());
  Path parts;
  for (const ast::Name& part : name.parts) parts.push_back(part.text);
  return id_of(parts);
}

}  // namespace mergelint::catalog
