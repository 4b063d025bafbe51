// Printing a statement and parsing it again gives the same tree.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <sstream>

#include "dialect/detect.hpp"
#include "support/catch.hpp"
#include "syntax/outline/outline.hpp"
#include "syntax/parse/parser.hpp"
#include "syntax/print/print.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"
#include "tree_text.hpp"

namespace mergelint::syntax {
namespace {

class RoundTrips {
 public:
  void add_script(const std::string& path, const std::string& text, Dialect dialect) {
    try {
      const auto file = SourceFile::from_bytes(path, text);
      const Outline found = outline(file->whole(), dialect);
      for (const FoundStatement& each : found.statements) {
        if (is_parsed(each.kind) && each.unreadable.empty() && seen_.emplace(dialect, each.span.text()).second)
          add_statement(each.span, dialect);
      }
    } catch (const InputError&) {
      ++counts["files that cannot be read"];
    }
  }

  void report() const {
    for (const auto& [what, count] : counts) std::cout << count << '\t' << what << '\n';
  }

  std::map<std::string, size_t> counts;

 private:
  /// Whether it had any.
  static bool drop_unparsed(ast::Statement& statement) {
    ast::QueryPtr query;
    if (const auto* view = statement.as<ast::CreateView>()) query = view->query;
    if (const auto* table = statement.as<ast::CreateTable>()) query = table->query;
    const bool in_query = query && !std::exchange(query->unparsed, {}).empty();
    return !std::exchange(statement.unparsed, {}).empty() || in_query;
  }

  void add_statement(Span sql, Dialect dialect) {
    std::unique_ptr<ast::Statement> tree;
    std::string printed;
    bool is_whole = true;
    try {
      tree = parse_statement(sql, dialect);
      is_whole = !drop_unparsed(*tree);
      printed = print(*tree, dialect);
    } catch (const SqlError& error) {
      ++counts[tree ? std::string("refused: ") + error.what() : "not parsed"];
      return;
    }
    const auto file = SourceFile::from_bytes("printed.sql", printed);
    std::string again;
    try {
      again = test::exact_tree(*parse_statement(file->whole(), dialect));
    } catch (const SqlError& error) {
      again = error.what();
    }
    const std::string before = test::exact_tree(*tree);
    if (again == before) {
      ++counts[is_whole ? "same" : "refused for its unparsed parts, and the same without them"];
      return;
    }
    ++counts["different"];
    const auto differs = static_cast<size_t>(std::ranges::mismatch(before, again).in1 - before.begin());
    const size_t from = differs - std::min<size_t>(differs, 40);
    FAIL_CHECK(dialect_name(dialect) << ' ' << sql.where() << "\nwas: " << before.substr(from, 120)
                                     << "\nnow: " << again.substr(from, 120) << "\nsql: " << printed.substr(0, 600));
  }

  std::set<std::pair<Dialect, std::string>> seen_;
};

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// The string literals of a C++ file, with neighbours joined.
std::vector<std::string> strings_in(std::string_view code) {
  std::vector<std::string> strings;
  size_t done = 0;
  for (size_t at = code.find('"'); at != std::string_view::npos; at = code.find('"', done)) {
    if (strings.empty() || !trim(code.substr(done, at - done)).empty()) strings.emplace_back();
    if (code[at - 1] == 'R') {
      const size_t open = code.find('(', at);
      const std::string closer = ")" + std::string(code.substr(at + 1, open - at - 1)) + '"';
      const size_t close = code.find(closer, open);
      if (close == std::string_view::npos) break;
      strings.back() += code.substr(open + 1, close - open - 1);
      done = close + closer.size();
      continue;
    }
    for (++at; at < code.size() && code[at] != '"' && code[at] != '\n'; ++at) {
      const bool is_escape = code[at] == '\\';
      at += is_escape ? 1 : 0;
      strings.back() += is_escape && code[at] == 'n' ? '\n' : code[at];
    }
    done = at + 1;
  }
  return strings;
}

std::vector<std::string> scripts_in(const std::filesystem::path& path) {
  const std::string text = contents_of(path);
  if (path.extension() == ".sql") return {text};
  if (path.extension() == ".cpp") return strings_in(text);
  std::vector<std::string> scripts;
  if (path.parent_path().filename() != "trees") return scripts;
  for (const std::string_view line : split(text, "\n")) {
    if (!line.starts_with(' ')) scripts.push_back((path.stem() == "expressions" ? "SELECT " : "") + std::string(line));
  }
  return scripts;
}

TEST_CASE("the project's own statements survive printing in each dialect") {
  RoundTrips trips;
  for (const char* folder : {"fixtures", "rules", "tests"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      for (const std::string& script : scripts_in(entry.path())) {
        for (const Dialect dialect : all_dialects()) trips.add_script(entry.path(), script, dialect);
      }
    }
  }
  if (std::getenv("MERGELINT_ROUND_TRIP") != nullptr) trips.report();
  size_t refused = 0;
  for (const auto& [what, count] : trips.counts) refused += what.starts_with("refused") ? count : 0;
  CHECK(trips.counts["same"] > 10000);
  CHECK(refused * 10 < trips.counts["same"]);
}

void check_folder(bool in_each_dialect) {
  const char* folder = std::getenv("MERGELINT_ROUND_TRIP");
  REQUIRE(folder != nullptr);
  RoundTrips trips;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file() || entry.path().extension() != ".sql") continue;
    const std::string script = contents_of(entry.path());
    const Dialect own = detect_dialect(script).value_or(default_dialect);
    for (const Dialect dialect : all_dialects()) {
      if (in_each_dialect || dialect == own) trips.add_script(entry.path(), script, dialect);
    }
  }
  trips.report();
}

// These read the folder that MERGELINT_ROUND_TRIP names, and print their counts.
TEST_CASE("a folder survives printing in each dialect", "[.]") { check_folder(true); }
TEST_CASE("a folder survives printing in its own dialects", "[.]") { check_folder(false); }

}  // namespace
}  // namespace mergelint::syntax
