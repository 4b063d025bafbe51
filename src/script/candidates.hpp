#pragma once

#include <vector>

#include "catalog/catalog.hpp"
#include "script/library.hpp"

/// Choosing among the definitions that a project has for one name.
namespace mergelint::script {

/// How well a defined name fits a wanted one: the number of parts that are equal, or 0 if it cannot be the same.
size_t closeness(const catalog::Path& defined, const catalog::Path& wanted);

/// The one definition if they all agree. Else what they share, as an open and doubtful table.
catalog::Table reconcile(const std::vector<catalog::Table>& definitions);

/// What the exports say of the table that fits the name best; nullopt if none fits, or several do.
std::optional<catalog::Table> exported_table(const std::vector<Library::Exported>& exports,
                                             const catalog::Path& wanted);

/// An export shows the table as it is, so its layout outweighs DDL's.
void add_exported_facts(catalog::Table& table, const catalog::Table& exported);

/// Nothing about a doubtful table counts as enforced.
void cast_doubt(catalog::Table& table);

}  // namespace mergelint::script
