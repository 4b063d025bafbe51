#include "script/migration.hpp"

#include <algorithm>
#include <array>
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
  if (is_undo_migration(path)) return std::nullopt;

  if (name.starts_with('v')) {
    name.remove_prefix(1);
    Version version = take_numbers(name);
    return !version.empty() && name.starts_with("__") ? std::optional(version) : std::nullopt;
  }
  // It may be an undo or not, so it has no place in the order.
  if (name.ends_with("_down.sql") || name.ends_with("-down.sql")) return std::nullopt;
  // People number ordinary scripts too, so a bare number counts only where the path speaks of migrations.
  if (!name.ends_with(".up.sql") && lower.find("migrat") == std::string::npos) return std::nullopt;
  if (name == "up.sql" || name == "migration.sql") name = folder.substr(folder.rfind('/') + 1);
  Version version = take_numbers(name);
  return version.empty() ? std::nullopt : std::optional(version);
}

bool is_undo_migration(std::string_view path) {
  const std::string lower = to_lower(path.substr(path.rfind('/') + 1));
  std::string_view name = lower;
  if (name == "down.sql" || name.ends_with(".down.sql")) return true;
  if (!name.starts_with('u')) return false;
  name.remove_prefix(1);
  return !take_numbers(name).empty() && name.starts_with("__");
}

std::optional<bool> starts_undoing(std::string_view comment) {
  comment.remove_prefix(std::min(comment.find_first_not_of("-# \t"), comment.size()));
  const auto starts = [&](std::string_view mark) { return equals_ignoring_case(comment.substr(0, mark.size()), mark); };
  // The marks of goose, dbmate, sql-migrate, Play and MyBatis.
  if (std::ranges::any_of(std::array{"+goose down", "migrate:down", "+migrate down", "!downs", "//@undo"}, starts))
    return true;
  if (std::ranges::any_of(std::array{"+goose up", "migrate:up", "+migrate up", "!ups"}, starts)) return false;
  return std::nullopt;
}

bool is_repeatable_migration(std::string_view path) { return path.substr(path.rfind('/') + 1).starts_with("R__"); }

}  // namespace mergelint::script
