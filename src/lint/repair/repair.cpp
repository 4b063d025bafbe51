#include "lint/repair/repair.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/names.hpp"
#include "lint/duplicates.hpp"
#include "lint/facts.hpp"
#include "lint/key_finding.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::lint {
bool can_keep_latest(const Context& context) {
  const analysis::OnCondition& on = on_of(context);
  const bool is_written = !context.found().derived || context.found().full_build;
  return context.merge().form == LoadForm::Merge && is_written && !on.keys.empty() && on.rest.empty();
}

std::string command_for(const Context& context, std::string_view name, bool at_line) {
  const Place place = context.found().keyword.place();
  std::string path = at_line ? fmt::format("{}:{}", place.file->path(), place.line) : place.file->path();
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("_-+./:").find(c) != std::string_view::npos;
  };
  if (!std::ranges::all_of(path, is_plain)) {
    for (size_t at = path.find('\''); at != std::string::npos; at = path.find('\'', at + 4))
      path.replace(at, 1, "'\\''");
    path = "'" + path + "'";
  }
  // The dialect may have come from a flag, and the SQL that is written depends on it.
  const bool needs_dialect =
      context.dialect_stated() && context.dialect() != default_dialect && !context.found().derived;
  return fmt::format("mergelint {} {}{}{}", name, path, needs_dialect ? " --dialect " : "",
                     needs_dialect ? dialect_name(context.dialect()) : "");
}

std::string repair_commands(const Context& context) {
  if (!can_keep_latest(context)) return {};
  const std::string command = command_for(context, "fix", true);
  std::string lines = fmt::format("\nto keep one row per key: {} --keep-latest COLUMN", command);
  std::vector<std::string> added;
  for (const StoredColumn& column : missing_key_columns(context))
    added.push_back(analysis::name_of(context.statement(), *column.source));
  if (!added.empty()) lines += fmt::format("\nto add {} to the key: {} --widen-key", analysis::listed(added), command);
  return lines;
}

}  // namespace mergelint::lint
