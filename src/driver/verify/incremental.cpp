#include "driver/verify/incremental.hpp"

#include <fmt/format.h>

#include "driver/check.hpp"
#include "driver/explain.hpp"
#include "lint/facts.hpp"
#include "lint/replay.hpp"
#include "plan/walk.hpp"
#include "project/document.hpp"
#include "project/project.hpp"
#include "text/error.hpp"

namespace mergelint::driver {
namespace {

/// What else may change the table between the runs, so that even rows that were found show nothing.
std::string unmodelled_part(const lint::Context& context) {
  if (context.merge().form == LoadForm::Snapshot) return "a snapshot keeps history, which no full refresh gives";
  if (context.found().is_other_form() && context.merge().form == LoadForm::Append)
    return "the DELETE that goes before it is not run";
  if (context.found().is_approximate()) return "its template could not be expanded exactly";
  for (const auto& [name, text] : context.script().outline().settings) {
    if (name.ends_with("_hook")) return fmt::format("its {} is not run", name);
  }
  return {};
}

/// Why a search of the load alone, on small tables, may miss what differs.
std::optional<verify::Doubt> beyond_the_search(const lint::Context& context, size_t max_rows) {
  std::optional<verify::Doubt> doubt;
  plan::walk(context.statement(), {.rel = [&](const plan::Rel& rel) {
               const auto* sort = rel.as<plan::Sort>();
               const auto* limit = sort != nullptr && sort->limit ? sort->limit->as<plan::Constant>() : nullptr;
               if (limit != nullptr && is_numeric(limit->value.kind()) &&
                   limit->value.as_double() >= static_cast<double>(max_rows))
                 doubt = verify::doubt_at(sort->limit->span, "a limit of {} depends on more rows than the cases have");
             }});
  const script::Script& script = context.script();
  const syntax::FoundStatement& load = context.found();
  for (const syntax::FoundStatement& other : script.statements()) {
    using enum syntax::StatementKind;
    const bool changes = other.kind == Update || other.kind == Delete || other.kind == Truncate;
    const bool is_own = &other == &load || other.span == load.deletion || other.derived;
    if (changes && !is_own && other.scope == load.scope && !other.objects.empty() && !load.objects.empty() &&
        other.objects[0].last().key == load.objects[0].last().key)
      doubt = verify::doubt_at(other.span, "{} changes the table too, and is not run");
  }
  return doubt;
}

void replay(const lint::Context& context, const IncrementalOptions& options, Verification& result) {
  if (const std::string part = unmodelled_part(context); !part.empty()) return give_up(result, {part});
  lint::Replayed replayed = lint::replay_as_written(context, {.late_rows = options.late_rows,
                                                              .changed_rows = options.changed_rows,
                                                              .takes_nulls = true,
                                                              .budget = options.cases});
  verify::Comparison& comparison = result.comparison;
  comparison.cases = replayed.search.cases;
  if (replayed.witness) {
    comparison.verdict = verify::Verdict::Different;
    const std::optional<SqlError>& error = replayed.search.error;
    replayed.witness->outcome = error ? fmt::format("The second run fails: {}", error->what())
                                      : "The second run ends otherwise than a full refresh.";
    result.drift = std::move(replayed.witness);
    return;
  }
  if (!replayed.is_refuted()) return give_up(result, {replayed.search.reason});
  const bool takes_defaults = context.script().without_defaults() != nullptr;
  if (!context.script().alternatives().empty() || (context.found().one_of_several() && !takes_defaults))
    return give_up(result, {"its template can be expanded in other ways too"});
  if (const auto doubt = beyond_the_search(context, replayed.search.max_rows)) return give_up(result, *doubt);
  comparison.verdict = verify::Verdict::Same;
  comparison.max_rows = replayed.search.max_rows;
  comparison.assumes = std::move(replayed.search.assumes);
  comparison.assumes.emplace_back("the first build stores a row");
  if (!options.late_rows) comparison.assumes.emplace_back("rows arrive in order and in time; --late-rows tries others");
  if (!options.changed_rows) comparison.assumes.emplace_back("no row changes; --changed-rows tries that");
  if (takes_defaults) comparison.assumes.emplace_back("each env_var has its default");
}

}  // namespace

std::string path_of_model(const project::Options& options, const std::string& model) {
  if (model == "-" || project::kind_of(model) != project::PathKind::Missing) return model;
  const project::Workspace workspace(options, {"."});
  const project::Models* models = workspace.project_of(workspace.locate(".")).models();
  const std::vector<std::string> found =
      models != nullptr ? models->locations_defining(model) : std::vector<std::string>();
  if (found.empty())
    throw InputError(fmt::format("{}: there is no such file, and no dbt model of that name here", model));
  return workspace.document_at(found.front()).path();
}

Verification verify_incremental(const project::Document& document, std::optional<int> line,
                                const IncrementalOptions& options) {
  const FileOutcome file = check_file(document, {.defers_evidence = true});
  if (!file.failure.empty()) throw InputError(file.failure);
  const script::Position position = file.merges[choose_merge(file, line)].position;
  Verification result{.labels = {"incremental", "full refresh"},
                      .merge = found_at(position).keyword,
                      .dialect = position.script->dialect()};
  try {
    const script::Timeline timeline(*position.script, document.library());
    replay({timeline, position.index, timeline.bind(position.index), document.dialect().stated,
            document.dialect().older_runtime},
           options, result);
  } catch (const SqlError& error) {
    give_up(result, {error.what(), error.span});
  }
  return result;
}

}  // namespace mergelint::driver
