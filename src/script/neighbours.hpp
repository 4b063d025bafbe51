#pragma once

#include "script/library.hpp"

namespace mergelint::script {

/// The project's scripts that may hold the word, with `own` last in place of the project's copy of it.
std::vector<const Script*> project_with(const Library& library, std::string_view word, const Script& own);
/// The same, after those of the schema paths.
std::vector<const Script*> scripts_holding(const Library& library, std::string_view word, const Script& own);

}  // namespace mergelint::script
