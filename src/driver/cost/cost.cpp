#include "driver/cost/cost.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "driver/check.hpp"
#include "driver/threads.hpp"
#include "project/project.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {
namespace {

using project::Document;
using project::Workspace;
using project::history::Figure;
using project::history::Figures;
using project::history::TextState;

constexpr size_t most_linted_texts = 1000;
constexpr std::string_view write_rule = "no-op-update";
constexpr std::string_view unproven_rule = "unproven-source-key";

/// The history says which engine ran the files, which beats a guess from their syntax.
std::vector<const Document*> documents_for(Dialect engine, const Workspace& workspace, size_t jobs, Ranking& ranking) {
  const Workspace& stated = *ranking.workspaces.emplace_back(workspace.in_dialect(engine));
  Workspace::Selection selection = workspace.select();
  std::vector<std::string> failures(selection.documents.size());
  for_each_index(failures.size(), jobs, [&](size_t index) {
    const Document*& document = selection.documents[index];
    try {
      if (document->may_hold_merge() && !document->dialect().stated)
        document = &stated.document_at(document->location());
      if (may_spell_merge(*document)) document->script();
    } catch (const InputError& error) {
      failures[index] = error.what();
      document = nullptr;
    }
  });
  std::set<std::string> causes(failures.begin(), failures.end());
  causes.insert(selection.failures.begin(), selection.failures.end());
  causes.erase("");
  ranking.failures.assign(causes.begin(), causes.end());
  std::erase(selection.documents, nullptr);
  return selection.documents;
}

/// Lower is more pressing; nullopt for a finding that the figures give no reason to act on.
std::optional<int> urgency(const PlacedFinding& finding, const Figures& figures) {
  constexpr double pruned_share = 0.1;
  if (finding.severity == lint::Severity::Error || (finding.is_about_source_key() && figures.multi_matches > 0))
    return 0;
  if (finding.rule == write_rule) return is_write_heavy(figures) ? std::optional(1) : std::nullopt;
  if (finding.topic == lint::Topic::Scans) {
    const std::optional<double> scanned = figures[Figure::TargetScanned];
    const bool prunes = scanned && *scanned < pruned_share * figures[Figure::TargetTotal].value_or(0);
    return prunes ? std::nullopt : std::optional(2);
  }
  return finding.severity == lint::Severity::Warning ? std::optional(3) : std::nullopt;
}

void choose_changes(CostedMerge& merge) {
  const auto urgency_of = [&](size_t index) { return urgency(merge.findings[index], merge.figures); };
  for (size_t index = 0; index < merge.findings.size(); ++index) {
    if (urgency_of(index)) merge.changes.push_back(index);
  }
  std::ranges::stable_sort(merge.changes, {}, urgency_of);
}

/// Runs the configured rules, and those that are off but that the figures call for. `load` is as in Origin.
void lint_merge(CostedMerge& merge, const Document& document, std::optional<uint32_t> load,
                const CostOptions& options) {
  CheckOptions check{.rules = {.ignore = options.ignored_rules}, .jobs = 1};
  const std::set<uint32_t> loads{load.value_or(0)};
  FileOutcome file = check_file(document, check, load ? &loads : nullptr);
  const std::vector<ActiveRule> configured = active_rules(check.rules, document);
  const auto call_for = [&](std::string_view rule) {
    if (find_active(configured, rule) == nullptr) check.rules.select.emplace_back(rule);
  };
  if (is_write_heavy(merge.figures)) call_for(write_rule);
  if (merge.figures.multi_matches > 0) call_for(unproven_rule);
  if (!check.rules.select.empty())
    std::ranges::move(check_file(document, check, load ? &loads : nullptr).findings, std::back_inserter(file.findings));

  std::erase_if(file.findings, [](const PlacedFinding& finding) { return !finding.merge; });
  std::ranges::stable_sort(file.findings, {}, [](const auto& each) { return std::tie(each.place.line, each.rule); });
  merge.findings = std::move(file.findings);
  merge.reason = file.merges.empty() ? "no MERGE was found in the text" : file.merges.front().reason;
  merge.linted = load ? CostedMerge::Linted::File : CostedMerge::Linted::HistoryText;
}

void lint_each(const std::vector<CostedMerge*>& merges, size_t jobs, const std::function<void(size_t)>& lint) {
  for_each_index(merges.size(), jobs, [&](size_t index) {
    try {
      lint(index);
    } catch (const InputError& error) {
      merges[index]->reason = error.what();
    }
  });
}

void lint_files(std::vector<CostedMerge>& all, const CostOptions& options) {
  std::vector<CostedMerge*> merges;
  for (CostedMerge& merge : all) {
    if (!merge.origins.empty()) merges.push_back(&merge);
  }
  lint_each(merges, options.jobs, [&](size_t index) {
    Origin& origin = merges[index]->origins.front();
    if (origin.is_model) find_derived_merge(origin);
    if (origin.load) lint_merge(*merges[index], *origin.document, origin.load, options);
  });
}

std::string location_for_text(const CostedMerge& merge, const Workspace& workspace) {
  const std::string& near =
      merge.origins.empty() ? workspace.given().front() : merge.origins.front().document->location();
  const std::string_view folder = workspace.files().folder_at(near);
  const std::string name = fmt::format("<run {}>", merge.position);
  const std::string location = project::join_path(folder, name);
  // Among a dbt project's models it would be taken for one.
  const project::Project& owner = workspace.project_of(folder);
  const bool is_model = owner.models() != nullptr && owner.models()->is_model(location);
  return is_model ? project::join_path(owner.root(), name) : location;
}

/// Each text stands in as a file of the project, so that it gets the project's DDL, schemas and configuration. Its name
/// has no extension, so nothing else reads it.
void lint_texts(Ranking& ranking, const Workspace& workspace, const CostOptions& options) {
  std::map<Dialect, std::vector<CostedMerge*>> by_engine;
  size_t count = 0;
  for (CostedMerge& merge : ranking.merges) {
    if (merge.linted == CostedMerge::Linted::File && merge.reason.empty()) continue;
    if (!merge.text.empty() && count++ < most_linted_texts) {
      by_engine[workspace.options().dialect.value_or(merge.engine)].push_back(&merge);
    } else if (merge.linted == CostedMerge::Linted::No) {
      merge.reason = merge.state == TextState::CutOff    ? "its text was cut off"
                     : merge.state == TextState::Missing ? "the history does not show its text"
                                                         : "only the texts of dearer statements were checked";
    }
  }
  for (const auto& entry : by_engine) {
    const std::vector<CostedMerge*>& merges = entry.second;
    project::Overlay texts;
    std::vector<std::string> locations;
    for (CostedMerge* merge : merges) {
      locations.push_back(location_for_text(*merge, workspace));
      const std::string name = fmt::format("<{}>", merge->row);
      const auto read = [name, text = std::move(merge->text)] { return SourceFile::from_bytes(name, text); };
      texts[locations.back()] = std::make_shared<const project::File>(name, read);
    }
    const Workspace& with_texts =
        *ranking.workspaces.emplace_back(workspace.in_dialect(entry.first)->revised(std::move(texts)));
    lint_each(merges, options.jobs, [&](size_t index) {
      lint_merge(*merges[index], with_texts.document_at(locations[index]), std::nullopt, options);
    });
  }
}

void list_merges(std::vector<TalliedMerge> ranked, const Origins& origins, size_t top, Ranking& ranking) {
  ranking.statements = ranked.size();
  for (TalliedMerge& each : ranked) {
    ranking.located += each.origins.empty() ? 0 : 1;
    if (top != 0 && ranking.merges.size() == top) {
      ++ranking.unlisted;
      ranking.unlisted_cut_off += each.state == TextState::CutOff ? 1 : 0;
      continue;
    }
    CostedMerge& merge = ranking.merges.emplace_back(CostedMerge{std::move(each)});
    if (merge.origins.empty()) {
      merge.same_target = origins.only_merge_into(merge.target);
    } else if (equals_ignoring_case(merge.origins.front().target, merge.target)) {
      merge.target = merge.origins.front().target;
    }
  }
}

}  // namespace

Ranking rank_by_cost(const Workspace& workspace, const CostOptions& options) {
  validate({.ignore = options.ignored_rules});
  Ranking ranking;
  Tally tally;
  // The files are read at the first text, whose column tells the engine.
  Origins origins;
  bool is_indexed = false;
  const auto add = [&](const project::history::Run& run) {
    if (!is_indexed && run.state != TextState::Missing) {
      origins = Origins(documents_for(run.engine, workspace, options.jobs, ranking));
      is_indexed = true;
    }
    ranking.total.add(run.figures);
    tally.add(run, origins);
  };
  for (const std::string& path : options.histories) ranking.other_runs += project::history::read_runs(path, add);
  ranking.forgotten_runs = tally.forgotten_runs();
  list_merges(tally.take_ranked(), origins, options.top, ranking);
  lint_files(ranking.merges, options);
  lint_texts(ranking, workspace, options);
  std::ranges::for_each(ranking.merges, choose_changes);
  return ranking;
}

std::optional<double> bytes_written_per_row(const Figures& figures) {
  const double rows = figures[Figure::RowsChanged].value_or(0);
  if (!figures[Figure::BytesWritten] || rows == 0) return std::nullopt;
  return *figures[Figure::BytesWritten] / rows;
}

bool is_write_heavy(const Figures& figures) {
  // A stored row takes some hundred bytes, and a partition some ten megabytes.
  constexpr double bytes_for_a_row = 10e3;
  constexpr double bytes_for_a_run = 100e6;
  const double written = figures[Figure::BytesWritten].value_or(0);
  const size_t runs = std::max<size_t>(figures.runs - figures.failures, 1);
  return figures[Figure::RowsChanged] && written >= bytes_for_a_row * *figures[Figure::RowsChanged] &&
         written >= bytes_for_a_run * static_cast<double>(runs);
}

}  // namespace mergelint::driver
