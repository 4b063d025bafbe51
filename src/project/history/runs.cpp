#include "project/history/runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dialect/word_list.hpp"
#include "project/history/cells.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::history {
namespace {

/// Whether the first line that is not a client's banner or a title begins JSON.
bool begins_json(std::string_view text) {
  constexpr int most_banner_lines = 30;
  for (int line = 0; line < most_banner_lines; ++line) {
    text = trim(text);
    if (text.starts_with('{')) return true;
    if (text.starts_with('[')) return trim(text.substr(1)).find_first_of("{[]") == 0;
    const size_t end = text.find_first_of("\"\r\n");
    if (end == std::string_view::npos || text[end] == '"') break;
    text.remove_prefix(end);
  }
  return false;
}

/// Whether the text is just as long as what Excel, Google Sheets, Snowflake or BigQuery keeps of it. Line ends may have
/// been \r\n when it was cut.
bool is_at_a_limit(std::string_view text) {
  constexpr size_t limits[] = {32'767, 50'000, 100'000, 102'400, 1'048'576};
  if (text.size() < limits[0] / 2 || trim(text).ends_with(';')) return false;
  const size_t length = count_code_points(text);
  const auto lines = static_cast<size_t>(std::ranges::count(text, '\n'));
  return std::ranges::any_of(
      limits, [&](size_t limit) { return length == limit || length + lines == limit || text.size() == limit; });
}

/// False if the row is no finished run of a MERGE.
bool read_run(const Row& row, const std::string& file, Run& run) {
  const std::string type = to_lower(row.text(Column::Type));
  // The statements of a script have rows of their own.
  if (is_listed("script multi_statement", type) || is_unfinished(row)) return false;
  std::string text(row.text(Column::Text));
  std::ranges::replace(text, '\0', ' ');
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text.erase(0, 2);
  const auto sql = SourceFile::from_bytes({}, std::move(text));
  const bool is_shown = starts_merge(sql->whole(), run.engine);
  if (!is_shown && type != "merge") return false;

  run.line = row.line();
  run.figures = figures_of(row, run.engine, file);
  run.text = is_shown ? row.text(Column::Text) : "";
  run.shape = is_shown ? shape_of(sql->whole(), run.engine, TextKind::Executed) : Shape();
  // A statement that failed may have been incomplete when it was sent.
  const bool is_cut = is_at_a_limit(run.text) || (!run.shape.is_complete && run.figures.failures == 0);
  run.state = !is_shown ? TextState::Missing : is_cut ? TextState::CutOff : TextState::Whole;
  return true;
}

}  // namespace

size_t read_runs(const std::string& path, const std::function<void(const Run&)>& sink) {
  Input input(path);
  if (trim(input.text()).empty() && input.is_at_end()) throw InputError(input.name() + ": the file is empty");
  size_t others = 0;
  Run run{.file = input.name()};
  const auto take = [&](const Row& row) {
    if (const Heading* heading = row.heading(Column::Text)) run.engine = *heading->engine;
    if (read_run(row, input.name(), run)) return sink(run);
    ++others;
  };
  if (begins_json(input.text())) {
    read_json_rows(input, take);
  } else {
    read_csv_rows(input, take);
  }
  return others;
}

}  // namespace mergelint::project::history
