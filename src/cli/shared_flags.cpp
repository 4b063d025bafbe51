#include "cli/shared_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/rules.hpp"
#include "project/spelling.hpp"

namespace mergelint::cli {

void SharedFlags::declare(Flags& flags, const std::vector<std::string_view>& formats) {
  declare_dialect(flags, "--dialect", options.dialect, fmt::format("{}", fmt::join(project::dialect_names(), ", ")));
  flags.repeated("--schema", "PATH", options.schema, "DDL files, folders or catalog exports; may be repeated");
  flags.option("--config", "FILE", options.config, "Use this file instead of the nearest mergelint.toml");
  flags.choice("--format", formats, format, "Output format");
  options.rule_names = driver::rule_names();
}

void declare_dialect(Flags& flags, const char* name, std::optional<Dialect>& target, const std::string& help) {
  flags.option(name, "DIALECT", [&target](const std::string& text) { target = project::require_dialect(text); }, help);
}

}  // namespace mergelint::cli
