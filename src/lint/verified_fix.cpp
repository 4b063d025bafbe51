#include "lint/verified_fix.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lint/witness.hpp"
#include "verify/partitions.hpp"

namespace mergelint::lint {

namespace {

bool reads_snapshot(const plan::Statement& statement) {
  return std::ranges::any_of(statement.definitions, [](const auto& definition) {
    return definition->kind == plan::Definition::Kind::Snapshot;
  });
}

std::string describe(const verify::Outcome& before, const verify::Outcome& after) {
  if (after.error) return fmt::format("With the change it fails: {}", after.error->what());
  if (before.error) return fmt::format("Without the change it fails: {}", before.error->what());
  const size_t without = before.tables[0].size();
  const size_t with = after.tables[0].size();
  if (with == without) return "With the change the table ends with other values.";
  return fmt::format("With the change the table ends with {} row{}, not {}.", with, with == 1 ? "" : "s", without);
}

Witness breaking_rows(const Context& context, const verify::Counterexample& found, const plan::Statement& rewritten) {
  const verify::Outcome& before = found.before[0];
  const verify::Outcome& after = found.after[0];
  Witness witness{.tables = shown_tables(found.example),
                  .sql = witness_sql(context, found.example, rewritten, 1),
                  .outcome = describe(before, after)};
  const std::string& name = found.written[0].table->name;
  const auto add = [&](std::string title, const verify::Outcome& own, const verify::Outcome& other) {
    if (own.error) return;
    witness.tables.push_back(shown_ending(std::move(title), found.written[0], own.tables[0],
                                          other.error ? engine::Rows() : other.tables[0]));
  };
  add(name + " as written", before, after);
  add(name + " with the change", after, before);
  return witness;
}

FixVerdict compare_versions(const Context& context, std::span<const Replacement> replacements,
                            const verify::CompareOptions& options, bool read_snapshots) {
  try {
    const auto [before, after] = context.timeline().bind_rewritten(context.index(), replacements, read_snapshots);
    verify::Comparison found = verify::compare(verify::Program::of(before), verify::Program::of(after), options);
    FixVerdict verdict{found.verdict, found.cases, std::move(found.assumes), std::move(found.reason)};
    if (found.counterexample) verdict.breaking_rows = breaking_rows(context, *found.counterexample, after);
    return verdict;
  } catch (const SqlError& error) {
    return {.reason = error.what()};
  }
}

}  // namespace

FixVerdict verify_fix(const Context& context, std::span<const Replacement> replacements,
                      const std::vector<std::string>& immutable) {
  const verify::CompareOptions options{
      .premises = {.unenforced_constraints = false, .immutable = immutable, .environment = environment_of(context)},
      // A check is waited for, and may verify several fixes.
      .most_work = 300'000'000};
  // What holds for any rows of a table holds for those that a query gave it, and that query may be far too big to run.
  FixVerdict for_any_rows = compare_versions(context, replacements, options, false);
  if (for_any_rows.passed() || !reads_snapshot(context.statement())) return for_any_rows;
  FixVerdict for_its_rows = compare_versions(context, replacements, options, true);
  // A query of constants gives only today's batch, which says nothing of tomorrow's.
  const bool has_free_source = context.statement().tables.size() > 1;
  return for_its_rows.verdict == verify::Verdict::Unknown || !has_free_source ? for_any_rows : for_its_rows;
}

std::optional<ScanCounts> count_scans(const Context& context, std::span<const Replacement> replacements) {
  try {
    const auto [before, after] = context.timeline().bind_rewritten(context.index(), replacements, false);
    const auto counts = verify::count_partitions(before, after, environment_of(context));
    if (!counts) return std::nullopt;
    return ScanCounts{counts->basis,          counts->batch,         counts->before.total,
                      counts->before.scanned, counts->after.scanned, counts->after.rewritten};
  } catch (const SqlError&) {
    return std::nullopt;
  }
}

}  // namespace mergelint::lint
