#include "script/migration.hpp"

#include <charconv>

#include "text/ascii.hpp"

namespace mergelint::script {
namespace {

/// Takes numbers joined by dots or single underscores off the front of `name`.
Version take_numbers(std::string_view& name) {
  Version version;
  while (true) {
    unsigned long long number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    if (error != std::errc()) return {};
    version.push_back(number);
    name.remove_prefix(static_cast<size_t>(end - name.data()));
    if (name.size() < 2 || (name[0] != '.' && name[0] != '_') || !is_digit(name[1])) return version;
    name.remove_prefix(1);
  }
}

}  // namespace

std::optional<Version> migration_version(std::string_view path) {
  const std::string lower = "/" + to_lower(path);
  std::string_view folder = std::string_view(lower).substr(0, lower.rfind('/'));
  std::string_view name = std::string_view(lower).substr(folder.size() + 1);
  if (name.ends_with("down.sql")) return std::nullopt;

  if (name.starts_with('v')) {
    name.remove_prefix(1);
    Version version = take_numbers(name);
    return !version.empty() && name.starts_with("__") ? std::optional(version) : std::nullopt;
  }
  // People number ordinary scripts too, so a bare number counts only where the path speaks of migrations.
  if (!name.ends_with(".up.sql") && lower.find("migrat") == std::string::npos) return std::nullopt;
  if (name == "up.sql" || name == "migration.sql") name = folder.substr(folder.rfind('/') + 1);
  Version version = take_numbers(name);
  return version.empty() ? std::nullopt : std::optional(version);
}

bool is_repeatable_migration(std::string_view path) { return path.substr(path.rfind('/') + 1).starts_with("R__"); }

}  // namespace mergelint::script
