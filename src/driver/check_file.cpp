#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <tuple>
#include <utility>

#include "driver/check.hpp"
#include "driver/suppression.hpp"
#include "driver/threads.hpp"
#include "lint/rule.hpp"
#include "lint/source_key.hpp"
#include "plan/bind.hpp"
#include "syntax/statement.hpp"

namespace mergelint::driver {
namespace {

std::string dotted(const ast::QualifiedName& name) {
  std::string text;
  for (const ast::Name& part : name.parts) text.append(&part == &name.parts.front() ? "" : ".").append(part.text);
  return text;
}

std::string target_of(const syntax::FoundStatement& found, const ast::Statement* statement) {
  if (const auto* merge = statement != nullptr ? statement->as<ast::Merge>() : nullptr) {
    if (const auto* table = std::get_if<ast::TableRef>(&merge->target.node)) return dotted(table->name);
  }
  return found.objects.empty() ? "" : dotted(found.objects.front());
}

auto order_of(const PlacedFinding& finding) {
  return std::tie(finding.place.line, finding.rule, finding.place.column, finding.message);
}

/// Collects findings and MERGEs of one file, on one thread.
class Collector {
 public:
  Collector(const project::Document& document, const std::vector<ActiveRule>& rules, FileOutcome& file)
      : document_(document),
        script_(document.script()),
        timeline_(script_, document.library()),
        rules_(rules),
        file_(file) {}

  /// All the MERGEs take each step before any takes the next. The steps' code is far larger than a processor's caches,
  /// so it pays to use each part of it several times over.
  void check_merges(std::span<const size_t> indexes) {
    std::vector<Subject> subjects(indexes.size());
    for (size_t i = 0; i < indexes.size(); ++i) {
      const syntax::FoundStatement& found = script_.statements()[indexes[i]];
      subjects[i].merge = file_.merges.size();
      file_.merges.push_back({indexes[i], found.keyword.place(), target_of(found, nullptr)});
    }
    step(subjects, [&](Subject& subject) { parse(subject); });
    step(subjects, [&](Subject& subject) { bind(subject); });
    step(subjects, [&](Subject& subject) { find_key(subject); });
    for (const ActiveRule& active : rules_) {
      step(subjects, [&](const Subject& subject) {
        if (!subject.superseded) run_rule(*active.rule, &lint::Rule::check, *subject.context, subject.merge);
      });
    }
  }

  void check_comments() {
    Directives directives = read_directives(script_);
    for (lint::Finding& stale : suppress(file_, directives.ignores, rules_)) add(std::move(stale), std::nullopt);
    for (lint::Finding& fault : directives.faults) add(std::move(fault), std::nullopt);
  }

 private:
  /// A MERGE on its way through the steps.
  struct Subject {
    /// Indexes the file's merges.
    size_t merge = 0;
    std::unique_ptr<const ast::Statement> tree;
    std::optional<lint::Context> context;
    bool superseded = false;
    bool skipped = false;
  };

  const syntax::FoundStatement& found_of(const Subject& subject) const {
    return script_.statements()[file_.merges[subject.merge].statement];
  }

  template <class Work>
  void step(std::vector<Subject>& subjects, const Work& work) {
    for (Subject& subject : subjects) {
      try {
        if (!subject.skipped) work(subject);
      } catch (const SqlError& error) {
        skip(subject, error);
      } catch (const InputError&) {
        throw;
      } catch (const std::exception& error) {
        const std::string message = fmt::format("a bug in mergelint: {}", error.what());
        skip(subject, SqlError(ErrorCode::Unsupported, message, found_of(subject).keyword));
      }
    }
  }

  void parse(Subject& subject) {
    ListedMerge& merge = file_.merges[subject.merge];
    subject.tree = script_.parse_anew(merge.statement);
    merge.target = target_of(found_of(subject), subject.tree.get());
  }

  void bind(Subject& subject) {
    const size_t index = file_.merges[subject.merge].statement;
    plan::Statement bound = plan::bind({subject.tree.get(), timeline_.catalog_before(index).get(), script_.dialect()});
    subject.context.emplace(timeline_, index, std::move(bound), document_.dialect().stated);
  }

  void find_key(Subject& subject) {
    ListedMerge& merge = file_.merges[subject.merge];
    merge.source_key = lint::verdict_name(lint::source_key(*subject.context).verdict);
    merge.analysed = true;
    if (const Span later = timeline_.superseded_by(merge.statement)) {
      merge.reason = fmt::format("replaced by {}", later.where());
      subject.superseded = true;
    }
  }

  void skip(Subject& subject, const SqlError& error) {
    subject.skipped = true;
    ListedMerge& merge = file_.merges[subject.merge];
    merge.reason = error.what();
    merge.analysed = false;
    merge.source_key = {};
    if (timeline_.superseded_by(merge.statement)) return;
    for (const ActiveRule& active : rules_) {
      run_rule(*active.rule, &lint::Rule::check_skipped, lint::Skipped{found_of(subject), error}, subject.merge);
    }
  }

  template <class Check, class Argument>
  void run_rule(const lint::Rule& rule, Check lint::Rule::* check, const Argument& argument, size_t merge) {
    if (rule.*check == nullptr) return;
    lint::Findings findings;
    (rule.*check)(argument, findings);
    for (lint::Finding& finding : findings) {
      finding.rule = rule.name;
      add(std::move(finding), merge);
    }
  }

  bool is_here(Span span) const { return span && span.place().file == &document_.file(); }

  void add(lint::Finding finding, std::optional<size_t> merge) {
    const ActiveRule* active = find_active(rules_, finding.rule);
    if (active == nullptr) return;
    finding.severity = active->level.value_or(std::max(finding.severity, lint::Severity::Info));
    PlacedFinding placed{std::move(finding), {}, merge};
    if (merge && !is_here(placed.span)) {
      // Derived SQL may come from a macro or a configuration file.
      if (placed.span && !placed.label.empty()) placed.notes.push_back({std::exchange(placed.label, {}), placed.span});
      placed.span = script_.statements()[file_.merges[*merge].statement].keyword;
    }
    placed.place = placed.span.place();
    if (placed.fix) placed.edits = edits_of(*placed.fix);
    if (placed.edits.empty()) placed.fix.reset();
    file_.findings.push_back(std::move(placed));
  }

  std::vector<FileEdit> edits_of(const lint::Fix& fix) const {
    if (!std::ranges::all_of(fix.replacements, [&](const Replacement& each) { return is_here(each.span); })) return {};
    return file_edits(fix.replacements).value_or(std::vector<FileEdit>());
  }

  const project::Document& document_;
  const script::Script& script_;
  script::Timeline timeline_;
  const std::vector<ActiveRule>& rules_;
  FileOutcome& file_;
};

/// The parts are the same for any number of threads. Each resolves its names anew, so there are not too many.
std::vector<std::vector<size_t>> parts_of(const script::Script& script) {
  constexpr size_t smallest_part = 32;
  constexpr size_t most_parts = 64;
  const auto merges =
      std::ranges::count(script.statements(), syntax::StatementKind::Merge, &syntax::FoundStatement::kind);
  const size_t merges_in_a_part = std::max(smallest_part, static_cast<size_t>(merges) / most_parts + 1);
  std::vector<std::vector<size_t>> parts;
  for (size_t index = 0; index < script.statements().size(); ++index) {
    if (script.statements()[index].kind != syntax::StatementKind::Merge) continue;
    if (parts.empty() || parts.back().size() == merges_in_a_part) parts.emplace_back();
    parts.back().push_back(index);
  }
  return parts;
}

/// As many as keep their trees and plans in the processor's cache.
size_t batch_size(const script::Script& script, std::span<const size_t> merges) {
  constexpr size_t most_bytes = 12'000;
  size_t count = 0;
  for (size_t bytes = 0; count < merges.size() && bytes < most_bytes; ++count) {
    bytes += script.statements()[merges[count]].span.text().size();
  }
  return count;
}

void append(FileOutcome& file, FileOutcome& part) {
  for (PlacedFinding& finding : part.findings) *finding.merge += file.merges.size();
  std::ranges::move(part.findings, std::back_inserter(file.findings));
  std::ranges::move(part.merges, std::back_inserter(file.merges));
}

/// Two MERGEs that read one faulty view, or two expansions of one template, give the same finding once.
void sort_findings(std::vector<PlacedFinding>& findings) {
  std::ranges::sort(findings, {},
                    [](const auto& each) { return std::tuple_cat(order_of(each), std::tie(each.merge)); });
  const auto same = [](const PlacedFinding& a, const PlacedFinding& b) { return order_of(a) == order_of(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());
}

}  // namespace

FileOutcome check_file(const project::Document& document, const CheckOptions& options) {
  FileOutcome file{&document, document.path()};
  if (!document.may_hold_merge()) return file;
  file.dialect = document.dialect();
  const std::vector<ActiveRule> rules = active_rules(options.rules, document);

  const std::vector<std::vector<size_t>> parts = parts_of(document.script());
  std::vector<FileOutcome> found(parts.size());
  for_each_index(parts.size(), options.jobs, [&](size_t part) {
    Collector collector(document, rules, found[part]);
    for (std::span<const size_t> rest = parts[part]; !rest.empty();) {
      const size_t count = batch_size(document.script(), rest);
      collector.check_merges(rest.first(count));
      rest = rest.subspan(count);
    }
  });
  for (FileOutcome& part : found) append(file, part);

  Collector(document, rules, file).check_comments();
  sort_findings(file.findings);
  return file;
}

}  // namespace mergelint::driver
