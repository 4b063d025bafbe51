#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace mergelint::script {

/// The version of a migration, from its path: `V2.10__x.sql`, `0042_x.up.sql`, `20240101120000_x/migration.sql`.
/// Versions compare in the order in which they are applied.
using Version = std::vector<unsigned long long>;
std::optional<Version> migration_version(std::string_view path);

/// A file that takes a migration back: `0042_x.down.sql`, or Flyway's `U2__x.sql`.
bool is_undo_migration(std::string_view path);
/// Whether the comment starts the part of a migration that takes it back, or the part that applies it; else nullopt.
std::optional<bool> starts_undoing(std::string_view comment);

/// Flyway's and schemachange's `R__x.sql`, which has no version and is applied again whenever it changes.
bool is_repeatable_migration(std::string_view path);

}  // namespace mergelint::script
