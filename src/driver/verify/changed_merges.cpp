#include "driver/verify/changed_merges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "driver/verify/bound_pair.hpp"
#include "driver/verify/branches.hpp"
#include "driver/verify/revisions.hpp"
#include "project/models.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {
namespace {

using verify::Doubt;
using verify::Verdict;
using Indexes = std::vector<size_t>;

/// Two revisions of one procedure, task or script.
class BodyPair {
 public:
  BodyPair(const LoadPair& loads, const project::Reach& reach, const std::string& revision,
           const VerifyOptions& options)
      : older_(*loads.older->document, loads.older->document->script().routine_of(loads.older->statement)),
        newer_(*loads.newer->document, loads.newer->document->script().routine_of(loads.newer->statement)),
        reach_(reach),
        revision_(revision),
        options_(options) {}

  void add_load(size_t older, size_t newer) { older_selves_[newer] = older; }

  /// Nullopt if neither the load nor anything that it depends on has changed.
  std::optional<Verification> verify(size_t load) {
    const std::set<size_t> before = older_.slice(older_selves_.at(load));
    const std::set<size_t> after = newer_.slice(load);
    const std::optional<Doubt> doubt = unseen(before, after);
    const auto differing = differences(before, after, load);
    const bool is_unchanged = differing && differing->empty();
    if (!doubt && is_unchanged) return std::nullopt;

    Verification result = is_unchanged ? Verification{} : run(before, after, differing, load);
    if (doubt && (is_unchanged || result.comparison.verdict == Verdict::Same)) give_up(result, *doubt);
    result.labels = {revision_, "now"};
    result.merge = newer_.script().statements()[load].keyword;
    result.dialect = newer_.script().dialect();
    return result;
  }

 private:
  using Differences = std::vector<std::pair<size_t, size_t>>;

  StepIn before_at(size_t index) const { return {older_, *older_.step(index)}; }
  StepIn after_at(size_t index) const { return {newer_, *newer_.step(index)}; }
  bool is_load_pair(size_t older, size_t newer) const {
    const auto self = older_selves_.find(newer);
    return self != older_selves_.end() && self->second == older;
  }
  bool is_counterpart(size_t older, size_t newer) const {
    return older_selves_.contains(newer) ? is_load_pair(older, newer) : runs_alike(before_at(older), after_at(newer));
  }

  std::optional<Doubt> unseen(const std::set<size_t>& before, const std::set<size_t>& after) const {
    if (auto doubt = unseen_change(older_, newer_)) return doubt;
    if (reach_.changes_what_is_included(newer_.document().location()))
      return Doubt{"a file that it includes has changed, and is not run"};
    Body::Step all_before;
    for (const size_t index : before)
      std::ranges::copy(older_.step(index)->tables, std::back_inserter(all_before.tables));
    for (const size_t index : after) {
      // Compare with the same statement in the older body, if it has one, so that tables are seen at the same point.
      const auto twin = std::ranges::find_if(before, [&](size_t older) { return is_counterpart(older, index); });
      const StepIn older = twin != before.end() ? before_at(*twin) : StepIn{older_, all_before};
      if (auto doubt = unseen_change(older, after_at(index), reach_)) return doubt;
    }
    return std::nullopt;
  }

  /// The statements that differ, if the two slices pair up one to one. Other loads are left to their own verdicts.
  std::optional<Differences> differences(const std::set<size_t>& before, const std::set<size_t>& after,
                                         size_t load) const {
    if (before.size() != after.size()) return std::nullopt;
    Differences found;
    auto older = before.begin();
    for (const size_t newer : after) {
      const size_t twin = *older++;
      if (older_selves_.contains(newer) && !is_load_pair(twin, newer)) return std::nullopt;
      if (older_.step(twin)->place != newer_.step(newer)->place && older_.code() == newer_.code()) return std::nullopt;
      const bool is_other_load = newer != load && older_selves_.contains(newer);
      if (!is_other_load && !runs_alike(before_at(twin), after_at(newer))) found.emplace_back(twin, newer);
    }
    return found;
  }

  /// Compares the differing statements singly first: if each is the same on all rows, those between need not be run.
  Verification run(const std::set<size_t>& before, const std::set<size_t>& after,
                   const std::optional<Differences>& differing, size_t load) {
    const Verification* alone = nullptr;
    const Verification* own = nullptr;
    const Verification* unproved = nullptr;
    bool are_all_same = differing.has_value();
    for (const auto& [older, newer] : differing.value_or(Differences())) {
      const auto writes_rows = [](StepIn at) {
        return at.found().kind <= syntax::StatementKind::Delete && at.found().kind != syntax::StatementKind::Query;
      };
      alone = writes_rows(before_at(older)) && writes_rows(after_at(newer)) ? &compare({older}, {newer}) : nullptr;
      if (newer == load) own = alone;
      if (alone != nullptr && alone->comparison.proof == verify::Proof::None) unproved = alone;
      are_all_same = are_all_same && alone != nullptr && alone->comparison.verdict == Verdict::Same;
    }
    if (are_all_same) {
      Verification result = own != nullptr ? *own : *alone;
      if (unproved != nullptr) result.comparison = unproved->comparison;
      return result;
    }
    const auto [first, second] = in_context(before, after);
    const Verification& together = compare(first, second);
    const bool says_more =
        own != nullptr && own->comparison.verdict != Verdict::Same && together.comparison.verdict == Verdict::Unknown;
    return says_more ? *own : together;
  }

  /// The statements to run on each side: all that either side depends on, so that both leave the same tables. Shared
  /// set-up is left out, so that the generated cases fill the tables instead.
  std::pair<Indexes, Indexes> in_context(std::set<size_t> before, std::set<size_t> after) const {
    std::map<size_t, size_t> twins;
    std::set<size_t> taken;
    for (const Body::Step& newer : newer_.steps()) {
      const auto is_it = [&](const Body::Step& older) {
        return !taken.contains(older.index) && is_counterpart(older.index, newer.index);
      };
      const auto twin = std::ranges::find_if(older_.steps(), is_it);
      if (twin != older_.steps().end()) taken.insert(twins[newer.index] = twin->index);
    }
    for (size_t size = 0; size != before.size() + after.size();) {
      size = before.size() + after.size();
      for (const auto& [newer, older] : twins) {
        if (before.contains(older) && !after.contains(newer)) after.merge(newer_.slice(newer));
        if (after.contains(newer) && !before.contains(older)) before.merge(older_.slice(older));
      }
    }
    std::pair<Indexes, Indexes> kept{{before.begin(), before.end()}, {after.begin(), after.end()}};
    auto older = before.begin();
    for (auto newer = after.begin(); older != before.end() && newer != after.end(); ++older, ++newer) {
      if (older_selves_.contains(*newer) || !runs_alike(before_at(*older), after_at(*newer))) break;
      if (!only_sets_up(newer_.script(), *newer)) continue;
      std::erase(kept.first, *older);
      std::erase(kept.second, *newer);
    }
    return kept;
  }

  const Verification& compare(const Indexes& before, const Indexes& after) {
    const auto [entry, is_new] =
        compared_.try_emplace({before, after}, Verification{.dialect = newer_.script().dialect()});
    if (!is_new) return entry->second;
    Verification& result = entry->second;
    const Alignment alignment =
        align(Excerpt{older_.script(), before}, Excerpt{newer_.script(), after, changed_among(before, after)});
    std::optional<Doubt> doubt = alignment.obstacle;
    if (!doubt) doubt = template_doubt(newer_.script(), alignment.sides[1]);
    if (!doubt) doubt = template_doubt(older_.script(), alignment.sides[0]);
    if (doubt && !alignment.obstacle && older_.document().is_derived() && newer_.document().is_derived() &&
        is_same_in_every_branch({&older_.document(), &newer_.document()}, alignment.sides))
      doubt.reset();
    if (!doubt && alignment.sides[0].compared.empty() && alignment.sides[1].compared.empty())
      doubt = {"statements have moved, and cannot be run here"};
    try {
      if (doubt) throw SqlError(ErrorCode::Unsupported, doubt->reason, doubt->span);
      const auto is_changed = [this](const catalog::Table& view) { return may_have_changed(view, reach_); };
      const BoundPair pair({&older_.document(), &newer_.document()}, alignment.sides, is_changed);
      driver::compare(pair, newer_.script(), 0, options_, result);
      doubt = alignment.doubt_of_rest;
      for (const plan::Statement& statement : pair.statements()) {
        for (const catalog::TablePtr& table : statement.tables) {
          if (table->kind == catalog::Table::Kind::View && is_changed(*table))
            doubt = {fmt::format("{} has changed, and could not be read as its query", table->name), table->origin};
        }
      }
      // What is not modelled may read a view that no plan shows.
      const auto has_problems = [](const plan::Statement& statement) { return !statement.problems.empty(); };
      for (const size_t index : std::ranges::any_of(pair.statements(), has_problems) ? after : Indexes()) {
        for (const catalog::TablePtr& table : newer_.step(index)->tables) {
          if (table->kind == catalog::Table::Kind::View && is_changed(*table))
            doubt = {fmt::format("{} has changed, and what reads it is not modelled", table->name), table->origin};
        }
      }
      if (doubt && result.comparison.verdict == Verdict::Same) give_up(result, *doubt);
    } catch (const SqlError& error) {
      give_up(result, {error.what(), error.span});
    }
    return result;
  }

  /// The newer statements that behave like no older one, even if one has the same text.
  std::set<size_t> changed_among(const Indexes& before, const Indexes& after) const {
    std::set<size_t> changed;
    for (const size_t newer : after) {
      if (std::ranges::none_of(before, [&](size_t older) { return runs_alike(before_at(older), after_at(newer)); }))
        changed.insert(newer);
    }
    return changed;
  }

  Body older_;
  Body newer_;
  const project::Reach& reach_;
  const std::string& revision_;
  const VerifyOptions& options_;
  /// Maps a load's index in the newer body to its index in the older body, where it is in both.
  std::map<size_t, size_t> older_selves_;
  std::map<std::pair<Indexes, Indexes>, Verification> compared_;
};

auto place_order(Span keyword) { return std::pair(keyword.place().file->path(), keyword.place().begin); }

void require_readable(const project::Workspace::Selection& selection) {
  if (!selection.failures.empty()) throw InputError(selection.failures.front());
  for (const project::Document* document : selection.documents) {
    document->script();
    if (document->is_derived() && !document->model().failure.empty()) throw InputError(document->model().failure);
  }
}

}  // namespace

ChangedMerges::ChangedMerges(const project::Workspace& workspace, const std::string& revision,
                             const VerifyOptions& options, const Progress& progress)
    : change_(Change::since(workspace, revision, "--git")) {
  if (!change_->older_failure().empty()) throw InputError(fmt::format("at {}: {}", revision, change_->older_failure()));
  require_readable(change_->selection());
  for (const std::string& folder : change_->older_tree().lost_folders) {
    if (change_->covers(folder)) unread_.push_back(workspace.shown(folder));
  }

  const auto is_covered = [&](const std::optional<Load>& load) {
    return load && change_->covers(load->document->location());
  };
  const auto body_of = [](const Load& load) {
    return std::pair(load.document, load.document->script().routine_of(load.statement));
  };
  std::map<std::array<std::pair<const project::Document*, size_t>, 2>, std::vector<const LoadPair*>> by_body;
  for (const LoadPair& pair : change_->pairs()) {
    if (!is_covered(pair.older) && !is_covered(pair.newer)) continue;
    if (!pair.older) added_.push_back(pair.newer->found().keyword);
    if (!pair.newer) removed_.push_back(pair.older->found().keyword);
    if (pair.older && pair.newer) by_body[{body_of(*pair.older), body_of(*pair.newer)}].push_back(&pair);
  }
  size_t done = 0;
  for (const auto& [bodies, pairs] : by_body) {
    BodyPair both(*pairs.front(), change_->reach(), revision, options);
    for (const LoadPair* pair : pairs) both.add_load(pair->older->statement, pair->newer->statement);
    for (const LoadPair* pair : pairs) {
      if (std::optional<Verification> result = both.verify(pair->newer->statement))
        results_.push_back(std::move(*result));
    }
    if (progress) progress(++done, by_body.size());
  }
  std::ranges::sort(results_, {}, [](const Verification& each) { return place_order(each.merge); });
  std::ranges::sort(added_, {}, place_order);
  std::ranges::sort(removed_, {}, place_order);
}

}  // namespace mergelint::driver
