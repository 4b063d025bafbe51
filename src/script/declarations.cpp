#include "script/declarations.hpp"

#include <algorithm>

namespace mergelint::script {
namespace {

using catalog::Path;

/// Two of the paths that cannot name the same table; if there are none, just the first path.
std::vector<Path> rivals_among(const std::vector<Path>& paths) {
  for (const Path& a : paths) {
    for (const Path& b : paths) {
      if (!catalog::may_be_same(a, b)) return {a, b};
    }
  }
  return paths.empty() ? paths : std::vector<Path>(1, paths.front());
}

bool has_rival_definitions(const Path& path, const NameIndex& names, Dialect dialect) {
  return !names.is_defined(path, dialect) && rivals_among(names.defined(path)).size() > 1;
}

bool is_used(const Path& path, const NameIndex& names, Dialect dialect) {
  return std::ranges::any_of(names.uses(path),
                             [&](const NameIndex::Uses* uses) { return catalog::is_same(uses->first, path, dialect); });
}

}  // namespace

std::vector<Path> meanings_of(const Path& declared, const NameIndex& names, Dialect dialect) {
  if (names.is_defined(declared, dialect)) return {declared};
  std::vector<Path> paths = names.defined(declared);
  if (rivals_among(paths).size() < 2 && is_used(declared, names, dialect)) return {declared};
  for (const NameIndex::Uses* uses : names.uses(declared)) paths.push_back(uses->first);
  return rivals_among(paths);
}

Fit fit_of(const Path& declared, const Path& used, const NameIndex& names, Dialect dialect) {
  if (!catalog::may_be_same(declared, used)) return Fit::None;
  if (catalog::is_same(declared, used, dialect))
    return has_rival_definitions(declared, names, dialect) ? Fit::None : Fit::Exact;
  const bool says_less = declared.size() < used.size();
  if (!says_less && (names.is_defined(used, dialect) || has_rival_definitions(used, names, dialect))) return Fit::None;
  if (names.is_defined(declared, dialect)) return says_less ? Fit::None : Fit::Near;
  if (is_used(declared, names, dialect) || meanings_of(declared, names, dialect).size() > 1) return Fit::None;
  return says_less && names.uses(declared).size() <= 1 ? Fit::Exact : Fit::Near;
}

}  // namespace mergelint::script
