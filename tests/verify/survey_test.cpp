#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>

#include <array>
#include "plan/bind.hpp"
#include "support/catch.hpp"
#include "verify/support.hpp"
#include "verify/witness/example_sql.hpp"
#include "verify/witness/search.hpp"

namespace mergelint::verify {
namespace {

using Clock = std::chrono::steady_clock;

struct Tally {
  size_t merges = 0;
  size_t same = 0;
  size_t cases = 0;
  size_t replayed = 0;
  std::vector<double> compare_times;
  std::vector<double> rates;
  std::vector<double> witness_times;
};

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

void compare_with_itself(const script::Timeline& timeline, size_t index, Tally& tally) {
  const auto catalog = timeline.catalog_before(index);
  const plan::BindRequest request{&timeline.script().parse(index), catalog.get(), timeline.script().dialect(), false};
  const std::vector<plan::Statement> both = plan::bind_together(std::array{request, request});
  const plan::Statement& before = both[0];
  const Clock::time_point start = Clock::now();
  const Comparison found = compare(Program::of(before), Program::of(both[1]));
  tally.compare_times.push_back(milliseconds_since(start));
  if (found.cases > 0) tally.rates.push_back(static_cast<double>(found.cases) / tally.compare_times.back() * 1000);
  ++tally.merges;
  tally.cases += found.cases;
  if (found.verdict == Verdict::Same) ++tally.same;
  if (found.verdict == Verdict::Unknown) fmt::print("{}: unknown: {}\n", before.span.where(), found.reason);
  INFO(before.span.where());
  CHECK(found.verdict != Verdict::Different);
}

void replay_duplicate_match(const plan::Statement& statement, Tally& tally) {
  Goal goal = multi_match_goal();
  goal.budget = 300;
  const Clock::time_point start = Clock::now();
  const Search found = search(statement, goal);
  if (!found.found() || !found.first.result.error) return;
  const std::string script = script_sql(found.example, statement);
  tally.witness_times.push_back(milliseconds_since(start));
  const engine::Result result = test::run_sql(script, statement.dialect);
  if (result.error && result.error->code == ErrorCode::MultiMatch) {
    ++tally.replayed;
  } else {
    fmt::print("{}: not replayed: {}\n", statement.span.where(), result.error ? result.error->what() : "no error");
    if (std::getenv("MERGELINT_SHOW_SCRIPTS")) fmt::print("{}\n", script);
  }
}

void survey_file(const std::filesystem::path& path, Dialect dialect, Tally& tally) {
  const auto file = SourceFile::read(path.string());
  const script::Script script(path.string(), syntax::outline(file->whole(), dialect));
  const script::Timeline timeline(script, script::empty_library());
  for (size_t i = 0; i < script.statements().size(); ++i) {
    if (script.statements()[i].kind != syntax::StatementKind::Merge || !script.try_parse(i)) continue;
    compare_with_itself(timeline, i, tally);
    replay_duplicate_match(timeline.bind(i), tally);
  }
}

// A measurement, run only when it is named. MERGELINT_SQL is a folder with a folder of scripts for each dialect.
TEST_CASE("Each MERGE of a collection is compared with itself", "[.survey]") {
  const char* root = std::getenv("MERGELINT_SQL");
  REQUIRE(root != nullptr);
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.is_regular_file()) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  Tally tally;
  for (const std::filesystem::path& path : paths) {
    if (const auto dialect = find_dialect(path.parent_path().filename().string())) survey_file(path, *dialect, tally);
  }
  double total = 0;
  for (const double time : tally.compare_times) total += time;
  fmt::print(
      "{} of {} MERGEs are the same as themselves; median {:.1f} ms; {:.0f} cases a second, {:.0f} on the median "
      "MERGE\n",
      tally.same, tally.merges, median(tally.compare_times), static_cast<double>(tally.cases) / total * 1000,
      median(tally.rates));
  fmt::print("{} of {} witnesses replay; median {:.1f} ms\n", tally.replayed, tally.witness_times.size(),
             median(tally.witness_times));
}

}  // namespace
}  // namespace mergelint::verify
