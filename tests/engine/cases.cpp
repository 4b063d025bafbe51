// Runs the files in cases/. The first line of each names its dialects. What a statement must give stands under it,
// after a line of `----` and up to a blank line; a statement without that must succeed. For the dialects that it
// names, a further part under `---- on trino lance` takes the place of that.
//
//   1 | text | NULL                   a row; in any order, unless the marker is `---- in order`
//   inserted 1, updated 2             the counts that are not zero, or `unchanged`
//   scanned 2 of 5, rewrote 1, ...    checked with pruning on, in partitions of two rows
//   nondeterministic                  in place of everything else
//   error multi-match

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "engine/session.hpp"
#include "support/catch.hpp"
#include "support/sql.hpp"
#include "text/split.hpp"

namespace mergelint::engine {
namespace {

using Lines = std::vector<std::string>;

struct Expectation {
  bool ordered = false;
  Lines lines;
};

struct CaseFile {
  /// With the expectations blanked out.
  std::string sql;
  /// By the line on which the statement ends.
  std::map<int, Expectation> expectations;
};

std::vector<Dialect> dialects_in(std::string_view names) {
  std::vector<Dialect> dialects;
  for (const std::string_view name : split(names, " ")) dialects.push_back(find_dialect(name).value());
  return dialects;
}

CaseFile read_case(const SourceFile& file, Dialect dialect) {
  constexpr std::string_view only_on = "---- on ";
  CaseFile result;
  Expectation for_others;
  Expectation* open = nullptr;
  int statement_end = 0;
  for (int number = 1; number <= file.line_count(); ++number) {
    const std::string_view line = file.line(number);
    if (line.starts_with("----")) {
      const bool applies =
          !line.starts_with(only_on) || std::ranges::count(dialects_in(line.substr(only_on.size())), dialect) > 0;
      open = applies ? &result.expectations[statement_end] : &for_others;
      *open = {.ordered = line == "---- in order"};
    } else if (line.empty()) {
      open = nullptr;
    } else if (open) {
      open->lines.emplace_back(line);
    } else {
      result.sql += line;
      statement_end = number;
    }
    result.sql += '\n';
  }
  return result;
}

bool is_storage_line(const std::string& line) { return line.starts_with("scanned "); }

Lines describe(const Executed& executed) {
  const Result& result = executed.result;
  if (result.error) return {fmt::format("error {}", error_name(result.error->code))};
  if (executed.nondeterministic) return {"nondeterministic"};
  Lines lines;
  for (size_t row = 0; row < result.rows.size(); ++row) {
    Lines cells;
    for (const Value& value : result.rows[row]) cells.push_back(to_text(value));
    lines.push_back(fmt::format("{}", fmt::join(cells, " | ")));
  }
  if (!executed.target) return lines;
  Lines counts;
  if (result.inserted > 0) counts.push_back(fmt::format("inserted {}", result.inserted));
  if (result.updated > 0) counts.push_back(fmt::format("updated {}", result.updated));
  if (result.deleted > 0) counts.push_back(fmt::format("deleted {}", result.deleted));
  lines.push_back(counts.empty() ? "unchanged" : fmt::format("{}", fmt::join(counts, ", ")));
  const StorageCounts& storage = result.storage;
  lines.push_back(fmt::format("scanned {} of {}, rewrote {}, marked {}, wrote {}", storage.scanned, storage.total,
                              storage.rewritten, storage.rows_marked, storage.rows_written));
  return lines;
}

void compare(Expectation expected, Lines found, bool counts_storage) {
  if (!counts_storage) std::erase_if(expected.lines, is_storage_line);
  if (std::ranges::none_of(expected.lines, is_storage_line)) std::erase_if(found, is_storage_line);
  if (!expected.ordered) {
    std::ranges::sort(expected.lines);
    std::ranges::sort(found);
  }
  CHECK(found == expected.lines);
}

void run_case(const CaseFile& file, const script::Script& script, size_t partition_rows, bool prunes) {
  Session session(script.dialect(), {.partition_rows = partition_rows, .prunes = prunes});
  std::map<int, Expectation> left = file.expectations;
  session.run(script, [&](const Executed& executed) {
    const auto& error = executed.result.error;
    INFO(fmt::format("{} on {}, {} rows a partition, pruning {}: {}", executed.statement->span.where(),
                     dialect_name(script.dialect()), partition_rows, prunes, error ? error->what() : "no error"));
    if (const auto expected = left.extract(executed.statement->span.place().end_line)) {
      compare(expected.mapped(), describe(executed), prunes && partition_rows == 2);
    } else {
      CHECK_FALSE(error.has_value());
    }
    return true;
  });
  for (const auto& [line, expected] : left) FAIL_CHECK(fmt::format("{}:{} never ran", script.path(), line));
}

}  // namespace

TEST_CASE("the SQL cases give their results, at any partition size and with pruning on or off") {
  size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator("tests/engine/cases")) {
    const std::string path = entry.path().string();
    const auto source = SourceFile::read(path);
    const std::vector<Dialect> dialects = dialects_in(source->line(1).substr(2));
    REQUIRE_FALSE(dialects.empty());
    for (const Dialect dialect : dialects) {
      const CaseFile file = read_case(*source, dialect);
      const script::Script script(path, syntax::outline(test::sql(file.sql, path), dialect));
      run_case(file, script, 2, true);
      run_case(file, script, 1, true);
      run_case(file, script, 3, false);
      run_case(file, script, default_partition_rows, true);
    }
    ++files;
  }
  CHECK(files > 0);
}

}  // namespace mergelint::engine
