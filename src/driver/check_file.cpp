#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "driver/check.hpp"
#include "driver/suppression.hpp"
#include "driver/threads.hpp"
#include "lint/rule.hpp"
#include "lint/source_key.hpp"
#include "syntax/statement.hpp"

namespace mergelint::driver {
namespace {

std::string dotted(const ast::QualifiedName& name) {
  std::string text;
  for (const ast::Name& part : name.parts) text.append(&part == &name.parts.front() ? "" : ".").append(part.text);
  return text;
}

std::string target_of(const script::Script& script, size_t index) {
  const ast::Statement* statement = script.try_parse(index);
  if (const auto* merge = statement != nullptr ? statement->as<ast::Merge>() : nullptr) {
    if (const auto* table = std::get_if<ast::TableRef>(&merge->target.node)) return dotted(table->name);
  }
  const auto& objects = script.statements()[index].objects;
  return objects.empty() ? "" : dotted(objects.front());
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

  void check_merge(size_t index) {
    const syntax::FoundStatement& found = script_.statements()[index];
    file_.merges.push_back({index, found.keyword.place(), target_of(script_, index)});
    try {
      analyse(index);
    } catch (const SqlError& error) {
      skip(found, error);
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      skip(found, SqlError(ErrorCode::Unsupported, fmt::format("a bug in mergelint: {}", error.what()), found.keyword));
    }
  }

  void check_comments() {
    Directives directives = read_directives(script_);
    for (lint::Finding& stale : suppress(file_, directives.ignores, rules_)) add(std::move(stale), std::nullopt);
    for (lint::Finding& fault : directives.faults) add(std::move(fault), std::nullopt);
  }

 private:
  void analyse(size_t index) {
    ListedMerge& merge = file_.merges.back();
    const lint::Context context(timeline_, index, timeline_.bind(index), document_.dialect().stated);
    const std::string_view source_key = lint::verdict_name(lint::source_key(context).verdict);
    if (const Span later = timeline_.superseded_by(index)) {
      merge.reason = fmt::format("replaced by {}", later.where());
    } else {
      run_rules(&lint::Rule::check, context);
    }
    merge.source_key = source_key;
    merge.analysed = true;
  }

  void skip(const syntax::FoundStatement& found, const SqlError& error) {
    ListedMerge& merge = file_.merges.back();
    merge.reason = error.what();
    if (!timeline_.superseded_by(merge.statement)) run_rules(&lint::Rule::check_skipped, lint::Skipped{found, error});
  }

  template <class Check, class Subject>
  void run_rules(Check lint::Rule::* check, const Subject& subject) {
    for (const ActiveRule& active : rules_) {
      if (active.rule->*check == nullptr) continue;
      lint::Findings findings;
      (active.rule->*check)(subject, findings);
      for (lint::Finding& finding : findings) {
        finding.rule = active.rule->name;
        add(std::move(finding), file_.merges.size() - 1);
      }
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
  constexpr size_t most_parts = 128;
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
    for (const size_t index : parts[part]) collector.check_merge(index);
  });
  for (FileOutcome& part : found) append(file, part);

  Collector(document, rules, file).check_comments();
  sort_findings(file.findings);
  return file;
}

}  // namespace mergelint::driver
