// Two source rows that match one target row, which the engines refuse in different cases.

#include "engine/write/duplicates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/source_key.hpp"
#include "dialect/match_limits.hpp"
#include "transpile/merge/merge.hpp"
#include "transpile/statements.hpp"

namespace mergelint::transpile {
namespace {

/// Nullopt where it depends on the rows' values and order.
std::optional<bool> fails(DuplicateRule rule, std::span<const engine::Pairing> pairs, const plan::Merge& merge) {
  const bool two_act = std::ranges::count_if(pairs, &engine::Pairing::acts) > 1;
  if (rule == DuplicateRule::UpdateAfterChange && two_act) return std::nullopt;
  return engine::is_refused(rule, pairs, merge.clauses);
}

std::string_view verb(std::optional<bool> fails) { return !fails ? "may fail" : *fails ? "fails" : "does not fail"; }

}  // namespace

bool has_unique_source(const Job& job) {
  const plan::Statement statement = job.timeline.bind(job.index);
  const analysis::SourceKey key = analysis::source_key(analysis::Lineage(statement));
  return key.verdict >= analysis::KeyVerdict::Declared &&
         std::ranges::none_of(key.facts,
                              [](const analysis::KeyFact& fact) { return fact.trust == catalog::Trust::Unenforced; });
}

void warn_of_duplicates(Job& job, const plan::Merge& merge, bool stays_a_merge) {
  std::vector<const plan::Clause*> reached = reachable_clauses(merge, job.from);
  std::erase_if(reached, [](const plan::Clause* clause) { return clause->match != plan::Match::Matched; });
  if (reached.empty() || reached.back()->guard) reached.push_back(nullptr);
  // Past this, more clauses add no new kind of pair.
  constexpr size_t most_clauses = 16;
  if (reached.size() > most_clauses) reached.erase(reached.begin() + most_clauses - 1, reached.end() - 1);

  const auto setting = job.timeline.setting(job.index, duplicate_policy(job.from).setting);
  const bool is_off = !duplicate_policy(job.from).setting.empty() && setting && setting->value == "false";
  const DuplicateRule before = is_off ? DuplicateRule::Never : duplicate_policy(job.from).rule;
  const std::string_view version = last_version_without_duplicate_check(job.to);
  const DuplicateRule after = stays_a_merge && version.empty() ? duplicate_policy(job.to).rule : DuplicateRule::Never;
  for (const plan::Clause* first : reached) {
    for (const plan::Clause* second : reached) {
      const std::array<engine::Pairing, 2> pairs{{{0, first}, {1, second}}};
      const std::optional<bool> original = fails(before, pairs, merge);
      const std::optional<bool> translation = fails(after, pairs, merge);
      if (original == translation) continue;
      const std::string engine = version.empty() || !stays_a_merge
                                     ? std::string(engine_name(job.to))
                                     : fmt::format("{} up to {}", engine_name(job.to), version);
      job.remarks.push_back(
          {Remark::Level::Warning,
           fmt::format("the source is not proven unique, and the engines differ on duplicate matches: on some, {} {} "
                       "where {} {}",
                       engine_name(job.from), verb(original), engine, verb(translation)),
           merge.syntax->keyword,
           "keep one source row for each key, or declare `-- mergelint: unique TABLE(KEY)` if there is only one"});
      return;
    }
  }
}

}  // namespace mergelint::transpile
