// Checks one file: splits its MERGEs among threads and template expansions, and merges their findings.

#include <algorithm>
#include <tuple>

#include "driver/check.hpp"
#include "driver/declarations.hpp"
#include "driver/directives.hpp"
#include "driver/merge_checker.hpp"
#include "driver/suppression.hpp"
#include "driver/threads.hpp"
#include "project/models.hpp"

namespace mergelint::driver {
namespace {

using Kind = syntax::StatementKind;

auto order_of(const PlacedFinding& finding) {
  return std::tie(finding.place.line, finding.rule, finding.place.column, finding.message);
}

/// A share of one script's MERGEs, to be checked on one thread.
struct Part {
  const script::Script* script = nullptr;
  std::vector<size_t> merges;
};

/// Splits the MERGEs into parts, the same for any number of threads. Few, since each part resolves names anew.
void add_parts(const script::Script& script, std::span<const size_t> merges, std::vector<Part>& parts) {
  constexpr size_t smallest_part = 32;
  constexpr size_t most_parts = 64;
  const size_t merges_in_a_part = std::max(smallest_part, merges.size() / most_parts + 1);
  for (size_t i = 0; i < merges.size(); ++i) {
    if (i % merges_in_a_part == 0) parts.push_back({&script});
    parts.back().merges.push_back(merges[i]);
  }
}

/// Those with each `env_var` at its default stand in for the others, unless a condition of the template reads one.
std::vector<const script::Script*> expansions_to_check(const script::Script& script) {
  std::vector<const script::Script*> all;
  const auto add = [&](const script::Script& first) {
    all.push_back(&first);
    for (const auto& alternative : first.alternatives()) all.push_back(alternative.get());
  };
  if (script.with_defaults() != nullptr) add(*script.with_defaults());
  if (all.size() <= script.alternatives().size()) add(script);
  return all;
}

/// The script's MERGEs, then those whose text or preceding statements differ in the template's other expansions.
std::vector<Part> parts_of(const script::Script& script, const std::set<uint32_t>* only_loads) {
  std::vector<Part> parts;
  std::set<size_t> seen;
  const std::vector<const script::Script*> arms = expansions_to_check(script);
  for (const script::Script* arm : arms) {
    std::vector<size_t> merges;
    size_t so_far = 0;
    for (size_t index = 0; index < arm->statements().size(); ++index) {
      const syntax::FoundStatement& found = arm->statements()[index];
      if (arms.size() > 1 && found.kind != Kind::Harmless)
        so_far = so_far * 31 + std::hash<std::string_view>()(found.span.text());
      if (!found.is_load() || (only_loads != nullptr && !only_loads->contains(found.keyword.place().begin))) continue;
      if (arms.size() == 1 || seen.insert(so_far).second) merges.push_back(index);
    }
    add_parts(*arm, merges, parts);
  }
  return parts;
}

/// False for a file that only has the words of a load, as an ordinary UPDATE with a subquery does.
bool is_worth_checking(const project::Document& document) {
  const auto has_load = [](const script::Script* script) {
    return std::ranges::any_of(script->statements(), &syntax::FoundStatement::is_load);
  };
  return document.may_hold_merge() || std::ranges::any_of(expansions_to_check(document.script()), has_load);
}

/// How many of the MERGEs to check together, so that their trees and plans stay in the processor's cache.
size_t batch_size(const script::Script& script, std::span<const size_t> merges) {
  constexpr size_t most_bytes = 12'000;
  size_t count = 0;
  for (size_t bytes = 0; count < merges.size() && bytes < most_bytes; ++count) {
    bytes += script.statements()[merges[count]].span.text().size();
  }
  return count;
}

/// Merges the parts' outcomes, listing each MERGE once. Returns for each how many template expansions it had.
std::vector<size_t> gather(std::vector<FileOutcome>& parts, FileOutcome& file) {
  std::vector<size_t> expansions;
  for (FileOutcome& part : parts) {
    std::vector<size_t> listed_at;
    for (ListedMerge& merge : part.merges) {
      const auto is_it = [&](const ListedMerge& other) {
        return other.keyword.begin == merge.keyword.begin && other.position.script != merge.position.script;
      };
      const bool is_alternative = !file.merges.empty() && merge.position.script != file.merges[0].position.script;
      const auto twin = is_alternative ? std::ranges::find_if(file.merges, is_it) : file.merges.end();
      listed_at.push_back(static_cast<size_t>(twin - file.merges.begin()));
      if (twin == file.merges.end()) {
        file.merges.push_back(std::move(merge));
        expansions.push_back(0);
      } else if (twin->analysed) {
        twin->source_key = std::min(twin->source_key, merge.source_key);
      }
      ++expansions[listed_at.back()];
    }
    for (PlacedFinding& finding : part.findings) finding.merge = listed_at[*finding.merge];
    std::ranges::move(part.findings, std::back_inserter(file.findings));
  }
  return expansions;
}

/// A fix is safe only if it is so in every expansion of its MERGE.
void demote_unshared_fixes(std::vector<PlacedFinding>& findings, const std::vector<size_t>& expansions) {
  for (PlacedFinding& finding : findings) {
    if (!finding.has_safe_fix() || expansions[*finding.merge] == 1) continue;
    const auto agrees = [&](const PlacedFinding& other) {
      return other.has_safe_fix() && order_of(other) == order_of(finding) && other.fix->summary == finding.fix->summary;
    };
    if (static_cast<size_t>(std::ranges::count_if(findings, agrees)) < expansions[*finding.merge])
      finding.fix->safety = lint::Fix::Safety::Unsafe;
  }
}

void check_comments(FileOutcome& file, const std::vector<ActiveRule>& rules) {
  const script::Script& script = file.document->script();
  Directives directives = read_directives(script);
  if (!file.partial) {
    for (lint::Finding& fault : declaration_faults(script.declarations(), file.document->library(), script.dialect()))
      add_finding(file, rules, std::move(fault));
  }
  for (lint::Finding& stale : suppress(file, directives.ignores, rules)) add_finding(file, rules, std::move(stale));
  if (file.partial) return;
  for (lint::Finding& fault : directives.faults) add_finding(file, rules, std::move(fault));
}

/// Two MERGEs that read one faulty view, or two expansions of one template, give the same finding once.
void sort_findings(std::vector<PlacedFinding>& findings) {
  std::ranges::stable_sort(findings, {},
                           [](const auto& each) { return std::tuple_cat(order_of(each), std::tie(each.merge)); });
  const auto same = [](const PlacedFinding& a, const PlacedFinding& b) { return order_of(a) == order_of(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());
}

}  // namespace

FileOutcome check_file(const project::Document& document, const CheckOptions& options,
                       const std::set<uint32_t>* only_loads) {
  FileOutcome file{.document = &document, .path = document.path(), .partial = only_loads != nullptr};
  if (!document.may_hold_load() || !is_worth_checking(document)) return file;

  file.dialect = document.dialect();
  if (document.is_derived()) file.failure = document.model().failure;
  const std::vector<ActiveRule> rules = active_rules(options.rules, document);
  const std::vector<Part> parts = parts_of(document.script(), only_loads);
  std::vector<FileOutcome> found(parts.size(), {&document});
  for_each_index(parts.size(), options.jobs, [&](size_t index) {
    const script::Script& script = *parts[index].script;
    MergeChecker checker(document, script, rules, options, found[index]);
    for (std::span<const size_t> rest = parts[index].merges; !rest.empty();) {
      const size_t count = batch_size(script, rest);
      checker.check(rest.first(count));
      rest = rest.subspan(count);
    }
  });
  const std::vector<size_t> expansions = gather(found, file);
  demote_unshared_fixes(file.findings, expansions);
  check_comments(file, rules);
  sort_findings(file.findings);
  return file;
}

}  // namespace mergelint::driver
