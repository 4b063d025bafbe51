#pragma once

#include <vector>

#include "script/name_index.hpp"

/// Which table a declaration is about: the one with exactly its name, or failing that, the only one whose name can
/// match it.
namespace mergelint::script {

enum class Fit { None, Near, Exact };

/// Whether a declaration under the name `declared` is about the table that a statement names `used`.
Fit fit_of(const catalog::Path& declared, const catalog::Path& used, const NameIndex& names, Dialect dialect);

/// The tables that the name can mean: none, one, or two of several. With several the declaration is refused.
std::vector<catalog::Path> meanings_of(const catalog::Path& declared, const NameIndex& names, Dialect dialect);

}  // namespace mergelint::script
