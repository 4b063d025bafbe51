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

/// A condition on the target's row, under which the original's engine fails; empty if that cannot be written.
Sql fails_on_row(const MergeParts& parts, DuplicateRule rule) {
  using plan::Action;
  // Which clause takes a pair, as a number from 1; NULL for none.
  std::vector<Arm> taken;
  std::vector<Arm> acts;
  std::vector<Arm> updates;
  for (const When& when : parts.whens) {
    if (when.match != plan::Match::Matched) continue;
    taken.push_back({when.guard, std::to_string(taken.size() + 1)});
    acts.push_back({when.guard, when.action == Action::Nothing ? "0" : "1"});
    updates.push_back({when.guard, when.action == Action::Update ? "1" : "0"});
  }
  const auto more_than = [&](const char* count, const Sql& test) {
    const ast::QueryPtr pairs =
        build::select({select_item(function_call("COUNT", {"*"}))}, parts.source.sql, both(parts.on, test).tree);
    return infix(build::scalar(pairs), ">", count);
  };
  const auto holds = [](const std::vector<Arm>& arms) {
    if (arms.front().then.atom() == "1" && (arms.size() == 1 || arms.front().when.empty())) return arms.front().when;
    return infix(choice(arms), "=", "1");
  };
  const auto is_one = [](const Arm& arm) { return arm.then.atom() == "1"; };
  if (std::ranges::none_of(acts, is_one)) return {};
  const bool has_update = std::ranges::any_of(updates, is_one);
  const bool only_deletes = !has_update && acts.size() == 1 && acts.front().when.empty();
  switch (rule) {
    case DuplicateRule::TwoActOneUpdates:
      if (!has_update) return {};
      return both(more_than("1", holds(acts)),
                  std::ranges::all_of(updates, is_one) ? Sql{} : more_than("0", holds(updates)));
    case DuplicateRule::TwoAct: return more_than("1", holds(acts));
    case DuplicateRule::TwoActBarSoleDelete: return only_deletes ? Sql{} : more_than("1", holds(acts));
    case DuplicateRule::TwoActWithUpdate: return has_update ? more_than("1", holds(acts)) : Sql{};
    case DuplicateRule::TwoMatch: return more_than("1", {});
    case DuplicateRule::SameClause: {
      if (taken.front().when.empty()) return more_than("1", {});
      std::vector<Sql> tests{more_than("1", is_null(choice(taken)))};
      for (const Arm& arm : taken) tests.push_back(more_than("1", infix(choice(taken), "=", arm.then)));
      return any_of(tests);
    }
    case DuplicateRule::TwoMatchBarSoleDelete:
    case DuplicateRule::UpdateAfterChange:
    case DuplicateRule::Never: break;
  }
  return {};
}

}  // namespace

bool has_unique_source(const plan::Statement& statement) {
  const analysis::SourceKey key = analysis::source_key(analysis::Lineage(statement));
  return key.verdict >= analysis::KeyVerdict::Declared &&
         std::ranges::count(key.facts, catalog::Trust::Unenforced, &analysis::KeyFact::trust) == 0;
}

Statements keep_duplicate_rule(Writer& writer, const MergeParts& parts, bool stays_a_merge) {
  Job& job = writer.job;
  const plan::Merge& merge = *parts.merge;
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
  const DuplicateRule after = stays_a_merge ? duplicate_policy(job.to).rule : DuplicateRule::Never;
  const bool may_pick = !stays_a_merge || !version.empty();
  const Sql test = may_pick && job.from != job.to && has_form(job.to, "raise error", 1) && is_repeatable(*merge.source)
                       ? fails_on_row(parts, before)
                       : Sql{};
  const auto differs = [&](DuplicateRule rule, const std::string& engine) {
    for (const plan::Clause* first : reached) {
      for (const plan::Clause* second : reached) {
        const std::array<engine::Pairing, 2> pairs{{{0, first}, {1, second}}};
        const std::optional<bool> original = fails(before, pairs, merge);
        const std::optional<bool> translation = fails(rule, pairs, merge);
        if (original == translation || (original == true && !test.empty())) continue;
        job.differ(
            Difference::DuplicateMatches,
            {merge.keyword,
             "keep one source row for each key, or declare `-- mergelint: unique TABLE(KEY)` if there is only one"},
            "the source is not proven unique, and the engines differ on duplicate matches: on some, "
            "{} {} where {} {}",
            job.from, verb(original), engine, verb(translation));
        return true;
      }
    }
    return false;
  };
  const std::string name(engine_name(job.to));
  if (!stays_a_merge || version.empty() || !differs(DuplicateRule::Never, fmt::format("{} up to {}", name, version)))
    differs(after, name);
  if (test.empty()) return {};
  // The executor has no function that raises an error, and nothing is compared where the original fails.
  job.needs_stand_ins = true;
  if (job.writes_stand_ins) return {};
  const Sql message = text_literal(writer, "two source rows match one row of " + merge.target.table->name);
  return {{build::select({select_item(call(writer, "raise error", {message}, merge.keyword))},
                         parts.destination.range.sql, test.tree)}};
}

}  // namespace mergelint::transpile
