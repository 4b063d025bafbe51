#include "driver/verify/verification.hpp"

#include <fmt/format.h>

#include "analysis/layout.hpp"
#include "driver/verify/bound_pair.hpp"
#include "driver/verify/branches.hpp"
#include "driver/verify/declarations.hpp"
#include "driver/verify/given_rows.hpp"
#include "driver/verify/session_zone.hpp"
#include "driver/verify/side_effects.hpp"
#include "driver/verify/steering.hpp"
#include "driver/verify/surroundings.hpp"
#include "driver/verify/unshared.hpp"
#include "plan/walk.hpp"
#include "text/source_file.hpp"
#include "verify/witness/example_sql.hpp"

namespace mergelint::driver {

namespace {

constexpr uint64_t steps_on_given_rows = 200'000'000;

engine::Environment environment_for(const BoundPair& pair, const VerifyOptions& options) {
  return {.step_budget = steps_on_given_rows,
          .older_runtime = pair.document(0).dialect().older_runtime || pair.document(1).dialect().older_runtime,
          .partition_rows = options.partition_rows};
}

std::optional<verify::PartitionCounts> count_partitions(const BoundPair& pair, const engine::Session* rows,
                                                        const engine::Environment& environment) {
  const plan::Statement* before = pair.only_merge(0);
  const plan::Statement* after = pair.only_merge(1);
  if (!before || !after || verify::unmodelled(*before) || verify::unmodelled(*after)) return std::nullopt;
  const catalog::Table& target = *plan::target_of(*after)->table;
  if (target.id != plan::target_of(*before)->table->id || target.layouts.empty()) return std::nullopt;
  // One partition says nothing of pruning.
  const engine::VersionPtr stored = rows ? rows->database().find(target.id) : nullptr;
  if (stored && stored->partitions.size() > 1) {
    if (auto counts = verify::count_partitions(*before, *after, rows->database(), rows->environment())) return counts;
  }
  return verify::count_partitions(*before, verify::Program::of(*after),
                                  {environment, analysis::companion_keys(analysis::Lineage(*before))});
}

}  // namespace

void compare(const BoundPair& pair, const script::Script& set_up, size_t setup_end, const VerifyOptions& options,
             Verification& result) {
  engine::Environment environment = environment_for(pair, options);
  try {
    environment.time_zone = session_zone(pair);
  } catch (const SqlError& error) {
    give_up(result, {error.what(), error.span});
    return;
  }
  const GivenRows given(set_up, setup_end, pair.statements(), options.tables, environment);
  const engine::Session* rows = given.session();
  result.notes = given.notes();
  result.comparison = verify::compare(pair.program(0), pair.program(1),
                                      {.premises = {.environment = environment},
                                       .budget = options.cases,
                                       .proves = true,
                                       .is_strict = true,
                                       .given_rows = rows ? &rows->database() : nullptr});
  const verify::Comparison& found = result.comparison;
  result.tried_given_rows = rows && found.cases > 0 && found.given_rows_skipped.empty();
  if (!found.given_rows_skipped.empty())
    result.notes.push_back("the given rows were not tried: " + found.given_rows_skipped);
  if (found.lacks_solver)
    result.notes.emplace_back("no proof was tried, as libexec/mergelint/solver is not installed with this program");
  if (found.counterexample)
    result.counterexample_sql = verify::tables_sql(found.counterexample->example, result.dialect);
  if (found.cases > 0) result.partitions = count_partitions(pair, rows, environment);
  if (found.verdict != verify::Verdict::Same) return;
  std::optional<verify::Doubt> doubt = unlike_side_effects(pair, found.write_alike);
  if (!doubt) doubt = unlike_declarations(pair);
  if (!doubt && found.proof == verify::Proof::None) doubt = steering_variable(pair);
  if (doubt) give_up(result, *doubt);
}

void give_up(Verification& result, const verify::Doubt& doubt) {
  result.comparison.verdict = verify::Verdict::Unknown;
  result.comparison.proof = verify::Proof::None;
  result.comparison.reason = doubt.reason;
  result.comparison.reason_span = doubt.span;
}

std::optional<verify::Doubt> template_doubt(const script::Script& script, const Roles& roles) {
  for (const size_t index : roles.compared) {
    const syntax::FoundStatement& found = script.statements()[index];
    if (found.one_of_several()) return verify::Doubt{"its template can be expanded in other ways too", found.keyword};
    if (found.form == LoadForm::Snapshot || found.form == LoadForm::Microbatch)
      return verify::Doubt{fmt::format("only a part of what dbt runs for a {} is modelled", form_name(found.form)),
                           found.keyword};
  }
  return std::nullopt;
}

Verification verify_scripts(const project::Document& before, const project::Document& after,
                            const VerifyOptions& options) {
  const std::array<const project::Document*, 2> documents{&before, &after};
  const Alignment alignment = align(before.script(), after.script());
  Verification result{.labels = {before.path(), after.path()}, .dialect = before.script().dialect()};
  if (before.path() == after.path()) result.labels = {"before", "after"};
  for (size_t side = 0; side < 2; ++side) {
    if (documents[side]->script().statements().empty())
      throw InputError(documents[side]->path() + " holds no SQL statement");
  }

  std::optional<verify::Doubt> doubt = alignment.obstacle;
  for (size_t side = 0; side < 2 && !doubt; ++side)
    doubt = template_doubt(documents[side]->script(), alignment.sides[side]);
  if (doubt && (alignment.obstacle || !is_same_in_every_branch(documents, alignment.sides))) {
    give_up(result, *doubt);
    return result;
  }
  doubt = alignment.doubt_of_rest;
  if (!doubt) doubt = unlike_control_flow(before.script(), after.script(), alignment.sides);
  try {
    const BoundPair pair(documents, alignment.sides);
    const size_t fuller = alignment.sides[1].setup_end > 0 && alignment.sides[0].setup_end == 0 ? 1 : 0;
    compare(pair, documents[fuller]->script(), alignment.sides[fuller].setup_end, options, result);
    for (const auto& [first, second] : pair.tables_defined_twice()) {
      if (before.script().dialect() != after.script().dialect()) {
        result.comparison.assumes.push_back(fmt::format("{} is as {} defines it", first->name, result.labels[0]));
      } else if (!doubt) {
        doubt = unlike_definitions(*first, *second, documents);
      }
    }
    if (!doubt && before.script().dialect() == after.script().dialect()) {
      doubt = unshared_statement(pair, alignment.sides);
      if (!doubt) doubt = unlike_code(documents, alignment.sides);
    }
  } catch (const SqlError& error) {
    give_up(result, {error.what(), error.span});
  }
  if (doubt && result.comparison.verdict == verify::Verdict::Same) give_up(result, *doubt);

  for (size_t side = 0; side < 2; ++side) {
    const std::vector<size_t>& compared = alignment.sides[side].compared;
    const script::Script& script = documents[side]->script();
    if (compared.empty()) continue;
    if (alignment.narrowed) {
      result.notes.push_back(fmt::format("of {}, only lines {} to {} were compared: both scripts have the rest",
                                         result.labels[side], script.statements()[compared.front()].span.place().line,
                                         script.statements()[compared.back()].span.place().end_line));
    }
    if (is_under_control_flow(script, compared[0])) {
      result.comparison.assumes.push_back(
          fmt::format("the branch or loop around it in {} runs once", result.labels[side]));
    }
  }
  return result;
}

}  // namespace mergelint::driver
