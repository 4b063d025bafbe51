#include "catalog/path.hpp"

#include <algorithm>

#include "dialect/binding.hpp"
#include "syntax/print/style.hpp"
#include "text/ranges.hpp"

namespace mergelint::catalog {

Path path_of(const ast::QualifiedName& name) {
  return transformed(name.parts, [](const ast::Name& part) { return part.placeholder ? "?" + part.key : part.key; });
}

std::string id_of(const Path& path) {
  std::string id;
  for (const std::string& part : path) {
    if (&part != &path.front()) id += '.';
    id += part;
  }
  return id;
}

std::string path_sql(const Path& path, Dialect dialect) {
  if (std::ranges::any_of(path, is_unknown_part)) return {};
  Path parts;
  for (const std::string& key : path)
    parts.push_back(syntax::spell_name(key.starts_with('"') ? key.substr(1) : key, key, dialect));
  return id_of(parts);
}

bool is_unknown_part(const std::string& part) { return part.empty() || part.front() == '?'; }

bool may_be_same(const Path& a, const Path& b) {
  if (a.empty() || b.empty() || a.back() != b.back()) return false;
  for (size_t back = 2; back <= std::min(a.size(), b.size()); ++back) {
    const std::string& x = a[a.size() - back];
    const std::string& y = b[b.size() - back];
    if (x != y && !is_unknown_part(x) && !is_unknown_part(y)) return false;
  }
  return true;
}

bool is_same(const Path& a, const Path& b, Dialect dialect) {
  if (a == b) return true;
  const BindingFacts& facts = binding_facts(dialect);
  const auto spelled_out = [&](Path path) {
    if (path.size() == 1 && facts.starts_in_default_schema) path.insert(path.begin(), std::string());
    if (path.size() > 1 && path[path.size() - 2].empty()) path[path.size() - 2] = facts.default_schema;
    return path;
  };
  return spelled_out(a) == spelled_out(b);
}

Path SearchPath::complete(const ast::QualifiedName& name) const {
  Path path = path_of(name);
  if (path.size() == 1 && !(schema.empty() && database.empty())) path.insert(path.begin(), schema);
  if (path.size() == 2 && !database.empty()) path.insert(path.begin(), database);
  return path;
}

}  // namespace mergelint::catalog
