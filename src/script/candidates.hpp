#pragma once

#include <vector>

#include "catalog/catalog.hpp"
#include "script/library.hpp"

/// Choosing among the definitions that a project has for one name.
namespace mergelint::script {

/// How well a defined name fits a wanted one: the number of parts that are equal, or 0 if it cannot be the same. One
/// that surely is the same gets `exact_fit`.
size_t closeness(const catalog::Path& defined, const catalog::Path& wanted, Dialect dialect);
inline constexpr size_t exact_fit = 100;

/// For a table that was found under a name which only nearly fits.
void mark_inexact(catalog::Table& table, const catalog::Path& defined, const catalog::Path& wanted);

/// The one definition if they all agree. Else what they share, as an open and uncertain table.
catalog::Table reconcile(const std::vector<catalog::Table>& definitions);

/// What the exports say of the table that fits the name best; nullopt if none fits, or several do.
std::optional<catalog::Table> exported_table(const std::vector<Library::Exported>& exports, const catalog::Path& wanted,
                                             Dialect dialect);

/// An export shows the table as it is, so its layout outweighs DDL's.
void add_exported_facts(catalog::Table& table, const catalog::Table& exported);

/// Sets Table::uncertain, and lowers the trust of its enforced constraints.
void mark_uncertain(catalog::Table& table);

/// Removes the keys, NOT NULLs and contents that the user has not declared.
void keep_only_declared(catalog::Table& table);

}  // namespace mergelint::script
