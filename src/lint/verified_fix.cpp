#include "lint/verified_fix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "lint/probe/scan_findings.hpp"
#include "lint/rewrite.hpp"
#include "lint/witness.hpp"
#include "plan/merge_validity.hpp"
#include "syntax/ast/ast.hpp"
#include "text/source_file.hpp"

namespace mergelint::lint {

namespace {

constexpr std::string_view may_be_a_tests =
    "the fix rests on DDL that may be a test's set-up; if it is the table's own, name its file under `schema`";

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
    witness.tables.push_back(shown_outcome(std::move(title), found.written[0], own.tables[0],
                                           other.error ? engine::Rows() : other.tables[0]));
  };
  add(name + " as written", before, after);
  add(name + " with the change", after, before);
  return witness;
}

/// A phrase for each other file that defines, alters or declares one of the statement's tables.
std::vector<std::string> other_files(const Context& context, const plan::Statement& statement) {
  std::map<std::string, std::set<std::string>> tables;
  for (const catalog::TablePtr& table : statement.named) {
    const auto add = [&](Span origin) {
      if (origin && origin.place().file != context.found().keyword.place().file)
        tables[origin.place().file->path()].insert(table->name);
    };
    add(table->origin);
    for (const catalog::Key& key : table->keys) add(key.origin);
    for (const catalog::Check& check : table->checks) add(check.condition->span);
    for (const catalog::Column& column : table->columns) {
      for (const Span origin : {column.origin, column.altered, column.declared_not_null, column.immutable}) add(origin);
    }
  }
  std::vector<std::string> phrases;
  phrases.reserve(tables.size());
  for (const auto& [path, names] : tables)
    phrases.push_back(fmt::format("what {} says of {}", path, fmt::join(names, ", ")));
  return phrases;
}

FixVerdict compare_versions(const Context& context, std::span<const Replacement> replacements,
                            const verify::CompareOptions& options, const RewriteOptions& binding) {
  try {
    const Rewrite rewrite(context, replacements, binding);
    const plan::Statement& after = rewrite.after();
    const std::vector<plan::MergeFault> faults = plan::merge_faults(after);
    if (faults.size() > plan::merge_faults(rewrite.before()).size()) return {.reason = faults.back().message};
    verify::Comparison found = verify::compare(verify::Program::of(rewrite.before()), rewrite.program(), options);
    FixVerdict verdict{found.verdict, found.cases, std::move(found.assumes), std::move(found.reason),
                       verify::proof_name(found.proof)};
    // A free source has the types that the real one's DDL gives it.
    const bool has_own_source = !binding.any_source && rewrite.program().steps.size() == 1;
    if (verdict.passed())
      std::ranges::move(other_files(context, has_own_source ? after : context.statement()),
                        std::back_inserter(verdict.assumes));
    if (found.counterexample && has_own_source)
      verdict.breaking_rows = breaking_rows(context, *found.counterexample, after);
    return verdict;
  } catch (const SqlError& error) {
    return {.reason = error.what()};
  }
}

verify::Premises premises_of(const Context& context, const std::vector<std::string>& immutable) {
  return {.unenforced_constraints = false, .immutable = immutable, .environment = environment_of(context)};
}

FixVerdict verify_on_own_source(const Context& context, std::span<const Replacement> replacements,
                                const verify::CompareOptions& options, script::DdlTrust belief) {
  // First let staging tables hold any rows: that is the stronger result, and their queries may be too big to run.
  FixVerdict for_any_rows = compare_versions(context, replacements, options, {.ddl_trust = belief});
  if (for_any_rows.passed() || !reads_snapshot(context.statement())) return for_any_rows;
  FixVerdict for_its_rows =
      compare_versions(context, replacements, options, {.read_snapshots = true, .ddl_trust = belief});
  // A source of constants is just today's batch, so passing on it does not make the fix safe.
  const bool has_free_source = context.statement().tables.size() > 1;
  return for_its_rows.verdict == verify::Verdict::Unknown || !has_free_source ? for_any_rows : for_its_rows;
}

FixVerdict verify_believing(const Context& context, std::span<const Replacement> replacements,
                            const std::vector<std::string>& immutable, script::DdlTrust belief) {
  const verify::CompareOptions options{.premises = premises_of(context, immutable),
                                       // Less than `verify` may spend, since one `check` may verify several fixes.
                                       .most_work = 300'000'000,
                                       .proves = context.proves_fixes()};
  const auto for_any_source = [&] {
    if (!keeps_source(context, replacements)) return FixVerdict();
    return compare_versions(context, replacements, options, {.ddl_trust = belief, .any_source = true});
  };
  // A model's query is often far larger than the MERGE around it, so the quick way comes first there.
  const bool is_model = context.found().derived;
  if (FixVerdict quick = is_model ? for_any_source() : FixVerdict(); quick.passed()) return quick;
  FixVerdict own = verify_on_own_source(context, replacements, options, belief);
  if (is_model || own.verdict != verify::Verdict::Unknown) return own;
  FixVerdict free = for_any_source();
  return free.passed() ? free : own;
}

bool has_uncertain_facts(const catalog::TablePtr& table) {
  const auto is_enforced = [](const auto& trust) { return trust == catalog::Trust::Enforced; };
  return (table->unversioned || table->inexact) &&
         (table->contents.query != nullptr || table->stream_of || !table->checks.empty() ||
          std::ranges::any_of(table->keys, is_enforced, &catalog::Key::trust) ||
          std::ranges::any_of(table->columns, is_enforced, &catalog::Column::not_null));
}

}  // namespace

std::optional<Finding::Note> doubt_about_names(const Context& context) {
  const std::vector<catalog::TablePtr>& tables = context.statement().named;
  const auto inexact = std::ranges::find_if(tables, &catalog::Table::inexact);
  if (inexact == tables.end()) return std::nullopt;
  if ((*inexact)->of_tests) return Finding::Note{std::string(may_be_a_tests), (*inexact)->origin};
  return Finding::Note{
      fmt::format("{} only nearly fits the name here; write its database and schema alike, or set search_path",
                  (*inexact)->name),
      (*inexact)->origin};
}

FixVerdict verify_fix(const Context& context, std::span<const Replacement> replacements,
                      const std::vector<std::string>& immutable) {
  FixVerdict certain = verify_believing(context, replacements, immutable, script::DdlTrust::Certain);
  if (certain.passed()) certain.doubt = refuted_immutable(context, immutable);
  const std::vector<catalog::TablePtr>& tables = context.statement().named;
  const auto uncertain = std::ranges::find_if(tables, has_uncertain_facts);
  if (certain.passed() || uncertain == tables.end()) return certain;
  FixVerdict believing = verify_believing(context, replacements, immutable, script::DdlTrust::All);
  if (!believing.passed()) return believing;
  believing.doubt =
      doubt_about_names(context).value_or(Finding::Note{std::string(may_be_a_tests), (*uncertain)->origin});
  return believing;
}

std::optional<Witness> rows_that_break(const Context& context, std::span<const Replacement> replacements) {
  // A short search is enough: breaking rows turn up early if at all, and no verdict depends on finding none.
  const verify::CompareOptions options{.premises = premises_of(context, {}), .budget = 1000, .most_work = 0};
  return compare_versions(context, replacements, options, {}).breaking_rows;
}

}  // namespace mergelint::lint
