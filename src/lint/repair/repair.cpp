#include "lint/repair/repair.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/naming_hints.hpp"
#include "lint/spelling.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::lint {
void refuse(const Context& context, const std::string& cause) {
  throw SqlError(ErrorCode::Unsupported, cause, context.found().keyword);
}

bool can_keep_latest(const Context& context) {
  const analysis::OnCondition& on = context.on();
  const bool is_written = !context.found().derived || context.found().full_build;
  return context.merge().form == LoadForm::Merge && is_written && !on.keys.empty() && on.rest.empty();
}

std::vector<std::string> likely_order_columns(const Context& context) {
  constexpr size_t most = 3;
  const std::vector<plan::ColumnId> key = plan::columns_read(*context.merge().on);
  std::vector<std::string> times;
  std::vector<std::string> others;
  for (const plan::ColumnId id : context.merge().source->columns) {
    const plan::Column& column = context.column(id);
    if (column.rest || column.name.empty() || plan::find_position(key, id)) continue;
    if (analysis::names_change_time(column.name)) {
      times.insert(times.begin(), column.name);
    } else {
      (column.type.kind == TypeKind::Timestamp || column.type.kind == TypeKind::Date ? times : others)
          .push_back(column.name);
    }
  }
  std::vector<std::string>& best = times.empty() ? others : times;
  best.resize(std::min(best.size(), most));
  return best;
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
  const std::vector<plan::ExprPtr> added = transformed(missing_key_columns(context), &StoredColumn::source);
  if (!added.empty())
    lines += fmt::format("\nto add {} to the key: {} --widen-key", listed_names(context, added), command);
  return lines;
}

}  // namespace mergelint::lint
