#include "cli/shared_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <filesystem>

#include "driver/rules.hpp"
#include "project/spelling.hpp"

namespace mergelint::cli {

void SharedFlags::declare(Flags& flags, const std::vector<std::string_view>& formats) {
  const auto choose = [this](const std::string& name) {
    options.dialect = project::require_dialect(name);
    options.older_runtime = options.older_runtime || names_older_runtime(name);
  };
  flags.option("--dialect", "DIALECT", choose, fmt::format("{}", fmt::join(project::dialect_names(), ", ")));
  flags.flag("--older-runtime", options.older_runtime,
             "Treat duplicate matches as open-source Delta, Databricks before 16.1 or DuckDB 1.5 does");
  flags.repeated("--schema", "PATH", options.schema, "DDL files, folders or catalog exports; may be repeated");
  flags.option("--config", "FILE", options.config, "Use this file instead of the nearest mergelint.toml");
  flags.choice("--format", formats, format, "Output format");
  options.rule_names = driver::rule_names();
}

std::optional<int> take_line(std::string& path) {
  const size_t colon = path.rfind(':');
  std::error_code ignored;
  if (colon == std::string::npos || std::filesystem::exists(path, ignored)) return std::nullopt;
  int line = 0;
  const char* end = path.data() + path.size();
  const auto [stop, error] = std::from_chars(path.data() + colon + 1, end, line);
  if (error != std::errc() || stop != end) return std::nullopt;
  path.resize(colon);
  return line;
}

void declare_dialect(Flags& flags, const char* name, std::optional<Dialect>& target, const std::string& help) {
  flags.option(name, "DIALECT", [&target](const std::string& text) { target = project::require_dialect(text); }, help);
}

}  // namespace mergelint::cli
