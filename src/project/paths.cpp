#include "project/paths.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "text/error.hpp"

namespace mergelint::project {

namespace fs = std::filesystem;

std::string working_folder() {
  std::error_code error;
  std::string folder = fs::current_path(error).string();
  if (error) throw InputError("the working folder: " + error.message());
  return folder;
}

std::string absolute_path(const std::string& path, const std::string& base) {
  const fs::path whole = fs::path(base) / path;
  // After a symbolic link, `..` cannot be resolved from the text alone.
  std::string result = whole.string().find("/..") != std::string::npos
                           ? (fs::path(real_path(whole.parent_path().string())) / whole.filename()).lexically_normal()
                           : whole.lexically_normal();
  if (result.size() > 1 && result.back() == '/') result.pop_back();
  return result;
}

std::string relative_path(const std::string& path, const std::string& base) {
  if (const auto under = path_under(base, path)) return std::string(*under);
  return fs::path(path).lexically_relative(base).string();
}

std::string join_path(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

std::string_view parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos || path.size() == 1) return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::optional<std::string_view> path_under(std::string_view folder, std::string_view path) {
  if (folder.ends_with('/')) folder.remove_suffix(1);
  if (path.size() <= folder.size() + 1 || !path.starts_with(folder) || path[folder.size()] != '/') return std::nullopt;
  return path.substr(folder.size() + 1);
}

bool is_within(std::string_view folder, std::string_view path) { return folder == path || path_under(folder, path); }

PathKind kind_of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return PathKind::Missing;
  if (S_ISDIR(status.st_mode)) return PathKind::Folder;
  return S_ISREG(status.st_mode) ? PathKind::File : PathKind::Other;
}

bool holds(std::string_view folder, std::string_view name) {
  return kind_of(join_path(folder, name)) != PathKind::Missing;
}

std::string_view nearest_holding(std::string_view folder, std::string_view name) {
  while (!folder.empty() && !holds(folder, name)) folder = parent_of(folder);
  return folder;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real.string();
}

}  // namespace mergelint::project
