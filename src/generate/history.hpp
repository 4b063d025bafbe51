#pragma once

#include "generate/origins.hpp"

/// Targets that keep a row for each version: slowly changing dimensions of type 2.
namespace mergelint::generate {

/// Finds the columns that say when a version holds, by their flags or their names. Throws Refusal.
void assign_history_roles(const Request& request, const NamedTable& target, Load& load);

/// Chooses what a version's start comes from, once the revision and the feed are known.
void date_versions(Origins& origins, Load& load);

}  // namespace mergelint::generate
