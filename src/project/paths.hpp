#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Paths inside project/ are absolute, with no `.`, `..` or trailing slash. Messages show them relative.
namespace mergelint::project {

std::string working_folder();
/// `base` is the folder that a relative path starts from.
std::string absolute_path(const std::string& path, const std::string& base);
std::string relative_path(const std::string& path, const std::string& base);

std::string join_path(std::string_view folder, std::string_view name);
/// Empty for the root of the file system.
std::string_view parent_of(std::string_view path);
std::string_view name_of(std::string_view path);
/// What follows `folder/`; nullopt if the path is not under the folder.
std::optional<std::string_view> path_under(std::string_view folder, std::string_view path);
/// Whether the path is the folder, or under it.
bool is_within(std::string_view folder, std::string_view path);

/// Links are followed. Other is a pipe or a device.
enum class PathKind { Missing, File, Folder, Other };
PathKind kind_of(const std::string& path);
bool holds(std::string_view folder, std::string_view name);
/// The nearest of `folder` and the folders above it that holds `name`; empty if none does.
std::string_view nearest_holding(std::string_view folder, std::string_view name);
/// With every link resolved, as far as the path exists.
std::string real_path(const std::string& path);

}  // namespace mergelint::project
