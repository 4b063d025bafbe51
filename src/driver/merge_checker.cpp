#include "driver/merge_checker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "analysis/clauses.hpp"
#include "dialect/word_list.hpp"
#include "driver/change/change.hpp"
#include "lint/facts.hpp"
#include "lint/other_forms.hpp"
#include "lint/probe/scan_findings.hpp"
#include "lint/pruning.hpp"
#include "lint/source_key.hpp"
#include "plan/bind.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {
namespace {

std::string dotted(const ast::QualifiedName& name) {
  return fmt::to_string(fmt::join(transformed(name.parts, &ast::Name::text), "."));
}

std::string target_of(const syntax::FoundStatement& found, const ast::Statement* statement) {
  if (const auto* merge = statement != nullptr ? statement->as<ast::Merge>() : nullptr) {
    if (const auto* table = std::get_if<ast::TableRef>(&merge->target.node)) return dotted(table->name);
  }
  return found.objects.empty() ? "" : dotted(found.objects.front());
}

/// See lint::Rule::takes_replacing_loads. An INSERT that is written out has its own list of rules.
bool is_replacing(const plan::Merge& merge) {
  if (merge.syntax->insert && !merge.conflict) return false;
  return merge.inserts_matched || (merge.form != LoadForm::Merge && !analysis::has_clause(merge, plan::Match::Matched));
}

void name_cell(PlacedFinding& finding) {
  const std::vector<syntax::Scope>& scopes = finding.position.script->outline().scopes;
  for (size_t scope = found_at(finding.position).scope; scope != 0; scope = scopes[scope].parent) {
    if (scopes[scope].kind == syntax::Scope::Kind::Block && !scopes[scope].name.empty())
      finding.notes.push_back({"this is in cell " + scopes[scope].name.last().text});
  }
}

/// Whether the fix holds a `{{ ... }}` that is not in the file: rendering made it, and it cannot be pasted back.
bool copies_an_expansion(const lint::Fix& fix, std::string_view file) {
  return std::ranges::any_of(fix.replacements, [&](const Replacement& change) {
    const std::string_view text = change.text;
    for (size_t at = text.find("{{"); at != std::string_view::npos; at = text.find("{{", at + 2)) {
      if (file.find(text.substr(at, text.find("}}", at) + 2 - at)) == std::string_view::npos) return true;
    }
    return false;
  });
}

}  // namespace

void add_finding(FileOutcome& file, const std::vector<ActiveRule>& rules, lint::Finding finding,
                 std::optional<size_t> merge) {
  const ActiveRule* active = find_active(rules, finding.rule);
  if (active == nullptr) return;
  const auto is_here = [&](Span span) { return span && span.place().file == &file.document->file(); };
  finding.severity = active->level.value_or(std::max(finding.severity, lint::Severity::Info));
  PlacedFinding placed{std::move(finding), {}, merge};
  if (merge) placed.position = file.merges[*merge].position;
  if (merge && !is_here(placed.span)) {
    // Derived SQL may come from a macro or a configuration file.
    if (placed.span && !placed.label.empty()) placed.notes.push_back({std::exchange(placed.label, {}), placed.span});
    placed.span = found_at(placed.position).keyword;
  }
  if (merge) name_cell(placed);
  placed.place = placed.span.place();
  if (placed.fix && std::ranges::all_of(placed.fix->replacements, is_here, &Replacement::span))
    placed.edits = file_edits(placed.fix->replacements).value_or(std::vector<FileEdit>());
  if (placed.edits.empty() || copies_an_expansion(*placed.fix, file.document->file().text())) placed.fix.reset();
  file.findings.push_back(std::move(placed));
}

lint::Context bind_load(const project::Document& document, const script::Timeline& timeline, size_t index) {
  return {timeline, index, timeline.bind(index), document.dialect().stated, document.dialect().older_runtime};
}

MergeChecker::MergeChecker(const project::Document& document, const script::Script& script,
                           const std::vector<ActiveRule>& rules, const CheckOptions& options, FileOutcome& file)
    : document_(document),
      script_(script),
      timeline_(script, document.library()),
      rules_(rules),
      options_(options),
      file_(file) {}

template <class Work>
void MergeChecker::step(std::vector<Subject>& subjects, const Work& work) {
  for (Subject& subject : subjects) {
    try {
      if (!subject.skipped) work(subject);
    } catch (const SqlError& error) {
      skip(subject, error);
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      const std::string message = fmt::format("a bug in mergelint: {}", error.what());
      skip(subject, SqlError(ErrorCode::Unsupported, message, found_at(listed(subject).position).keyword));
    }
  }
}

template <class Check, class... Arguments>
void MergeChecker::run_rule(const ActiveRule& active, Check lint::Rule::* check, const Subject& subject,
                            const Arguments&... arguments) {
  const syntax::FoundStatement& found = found_at(listed(subject).position);
  if (active.rule->*check == nullptr || (found.is_other_form() && !lint::applies_to(active.rule->name, found.form)))
    return;
  lint::Findings findings;
  (active.rule->*check)(arguments..., findings);
  for (lint::Finding& finding : findings) {
    finding.rule = active.rule->name;
    finding.topic = active.rule->topic;
    if (found.is_other_form()) lint::adapt_to(found.form, finding);
    if (!subject.skipped) lint::apply_table_measurements(*subject.context, finding);
    add_finding(file_, rules_, std::move(finding), subject.merge);
  }
}

void MergeChecker::check(std::span<const size_t> indexes) {
  std::vector<Subject> subjects = bound(indexes);
  step(subjects, [&](Subject& subject) { find_key(subject); });
  run_rules(subjects);
  if (options_.change != nullptr) step(subjects, [&](const Subject& subject) { compare_with_older_self(subject); });
}

void MergeChecker::check_again(size_t index) {
  std::vector<Subject> subjects = bound({&index, 1});
  run_rules(subjects);
}

std::vector<MergeChecker::Subject> MergeChecker::bound(std::span<const size_t> indexes) {
  std::vector<Subject> subjects(indexes.size());
  for (size_t i = 0; i < indexes.size(); ++i) {
    const syntax::FoundStatement& found = script_.statements()[indexes[i]];
    subjects[i].merge = file_.merges.size();
    file_.merges.push_back({{&script_, indexes[i]}, found.keyword.place(), target_of(found, nullptr)});
  }
  step(subjects, [&](Subject& subject) { parse(subject); });
  step(subjects, [&](Subject& subject) { bind(subject); });
  return subjects;
}

void MergeChecker::run_rules(std::vector<Subject>& subjects) {
  const size_t first = file_.findings.size();
  for (const bool yielding : {false, true}) {
    for (const ActiveRule& active : rules_) {
      if (active.rule->yields_to.empty() == yielding) continue;
      step(subjects, [&](const Subject& subject) {
        const auto says_it_better = [&](const PlacedFinding& other) {
          return other.merge == subject.merge && is_listed(active.rule->yields_to, other.rule);
        };
        if (subject.superseded || (is_replacing(subject.context->merge()) && !active.rule->takes_replacing_loads) ||
            (yielding && std::ranges::any_of(std::span(file_.findings).subspan(first), says_it_better)))
          return;
        run_rule(active, &lint::Rule::check, subject, *subject.context);
      });
    }
  }
}

void MergeChecker::parse(Subject& subject) {
  ListedMerge& merge = listed(subject);
  subject.tree = script_.parse_anew(merge.position.index);
  merge.target = target_of(found_at(merge.position), subject.tree.get());
}

void MergeChecker::bind(Subject& subject) {
  const size_t index = listed(subject).position.index;
  plan::Statement bound = plan::bind({subject.tree.get(), timeline_.catalog_before(index).get(), script_.dialect()});
  subject.context.emplace(timeline_, index, std::move(bound), document_.dialect().stated,
                          document_.dialect().older_runtime);
  // A fix is safe only if it is in every expansion of a template, so with several the evidence cannot be deferred.
  if (options_.defers_evidence && (document_.is_derived() || document_.script().alternatives().empty()))
    subject.context->defer_evidence();
  if (options_.proves_fixes) subject.context->prove_fixes();
}

void MergeChecker::find_key(Subject& subject) {
  const auto needs_layout = [](const ActiveRule& active) { return active.rule->tells_of_unknown_layouts; };
  ListedMerge& merge = listed(subject);
  merge.source_key = lint::source_key(*subject.context).verdict;
  merge.analysed = true;
  if (const Span later = timeline_.superseded_by(merge.position.index)) {
    merge.reason = fmt::format("replaced by {}", later.where());
    subject.superseded = true;
  } else if (std::ranges::any_of(rules_, needs_layout) && !is_replacing(subject.context->merge()) &&
             !subject.context->found().is_other_form() && lint::lacks_layout(*subject.context)) {
    merge.unknown_layout = subject.context->merge().target.table->id;
  }
}

void MergeChecker::compare_with_older_self(const Subject& subject) {
  const Load* older = options_.change->older_self(document_, listed(subject).keyword);
  const auto compares = [](const ActiveRule& active) { return active.rule->check_change != nullptr; };
  if (older == nullptr || subject.superseded || std::ranges::none_of(rules_, compares)) return;
  const script::Timeline timeline(older->document->script(), older->document->library());
  std::optional<lint::Context> before;
  try {
    before.emplace(bind_load(*older->document, timeline, older->statement));
  } catch (const SqlError&) {
    return;  // An unreadable older version had no guarantee to lose.
  }
  const lint::Context* after = lint::without_defaults(*subject.context);
  if (after == nullptr || (after->merge().inserts_matched && after->merge().form != LoadForm::Snapshot)) return;
  for (const ActiveRule& active : rules_) run_rule(active, &lint::Rule::check_change, subject, *before, *after);
}

void MergeChecker::skip(Subject& subject, const SqlError& error) {
  subject.skipped = true;
  ListedMerge& merge = listed(subject);
  merge.reason = error.what();
  merge.analysed = false;
  merge.source_key = analysis::KeyVerdict::Unknown;
  if (timeline_.superseded_by(merge.position.index)) return;
  const lint::Skipped skipped{found_at(merge.position), error, document_.dialect().stated, script_.outline()};
  for (const ActiveRule& active : rules_) run_rule(active, &lint::Rule::check_skipped, subject, skipped);
}

}  // namespace mergelint::driver
