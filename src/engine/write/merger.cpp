#include "engine/write/merger.hpp"

#include <algorithm>

#include "engine/pruner.hpp"
#include "engine/write/conflicts.hpp"
#include "engine/write/duplicates.hpp"
#include "engine/write/writer.hpp"
#include "plan/walk.hpp"
#include "text/error.hpp"

namespace mergelint::engine {
namespace {

using plan::Action;
using plan::Match;

template <class Statement>
plan::Merge with_one_clause(const Statement& statement, plan::Clause clause) {
  plan::RelPtr source = statement.from;
  if (!source)
    source = std::make_shared<const plan::Rel>(plan::Rel{plan::Values{std::vector<std::vector<plan::ExprPtr>>(1)}});
  return {statement.target,    std::move(source), statement.where, {std::move(clause)}, statement.returning, false,
          LoadForm::UpdateFrom};
}

/// The clauses in the order in which the engine tries them. Also tells the planner what they read.
std::vector<const plan::Clause*> ordered_clauses(Planner& planner, const plan::Merge& merge) {
  std::vector<const plan::Clause*> clauses;
  clauses.reserve(merge.clauses.size());
  for (const plan::Clause& clause : merge.clauses) {
    clauses.push_back(&clause);
    for (const plan::ExprPtr& expr : {clause.guard, clause.delete_where, clause.error_message}) planner.need(expr);
    planner.need(clause.assignments);
  }
  if (merge.conflict) planner.need(merge.conflict->order);
  if (execution(planner.statement().dialect).tries_unconditional_clause_last) {
    std::ranges::sort(clauses, {}, [](const plan::Clause* clause) { return std::pair(!clause->guard, clause); });
  }
  return clauses;
}

/// For the further target rows of one source row, under REMOVE DUPLICATES.
const plan::Clause collapse_clause{Match::Matched, Action::Delete};

/// Runs a MERGE: finds what every row is to do, and only then does it. Its members point into each other.
class Merger {
 public:
  Merger(Planner& planner, plan::Merge merge)
      : merge_(std::move(merge)),
        clauses_(ordered_clauses(planner, merge_)),
        has_by_source_(std::ranges::count(merge_.clauses, Match::NotMatchedBySource, &plan::Clause::match) > 0),
        writer_(planner, merge_.target, merge_.returning),
        source_(planner, *merge_.source, merge_.on),
        target_columns_(planner.needed_positions(merge_.target.scan->columns)),
        on_pruner_(*merge_.target.scan, merge_.on.get(), merge_.source->columns, planner.statement().dialect) {
    const Dialect dialect = planner.statement().dialect;
    const bool only_matched =
        std::ranges::count(merge_.clauses, Match::Matched, &plan::Clause::match) == std::ssize(clauses_);
    const bool guards_prune = has_by_source_ ? may_prune(pruning(dialect).by_source_guards)
                                             : only_matched && may_prune(pruning(dialect).matched_guards);
    for (const plan::Clause& clause : merge_.clauses) {
      if (has_by_source_ && clause.match != Match::NotMatchedBySource) continue;
      guard_pruners_.emplace_back(*merge_.target.scan, guards_prune ? clause.guard.get() : nullptr, Columns(), dialect);
    }
  }

  VersionPtr run(Context& context, Result& result, MergeTrace* trace) {
    result_ = &result;
    trace_ = trace;
    policy_ = duplicate_policy(context.dialect(), context.environment().older_runtime, merge_.form);
    rule_ = merge_.inserts_matched ? DuplicateRule::Never : policy_.rule;
    target_ = writer_.start(context, result);
    decisions_.clear();
    if (trace_) trace_->reset(merge_.source->columns.size(), merge_.clauses.size());

    source_.fill(context);
    source_matched_.assign(source_.size(), false);
    source_acted_.assign(merge_.inserts_matched ? source_.size() : 0, false);
    for (size_t row = 0; trace_ && row < source_.size(); ++row) {
      source_.load(context, row);
      context.save(merge_.source->columns, trace_->source.add());
    }
    if (merge_.conflict) {
      conflicts_.emplace(context, merge_, source_);
      goes_row_by_row_ = execution(context.dialect()).conflicts == ConflictRule::RowByRow;
      if (!goes_row_by_row_) conflicts_->keep_distinct();
    }
    if (target_) scan_target(context, result.storage);
    if (goes_row_by_row_) settle_new_rows();
    match_unmatched_source(context);
    if (result.error) return nullptr;
    for (const Decision& decision : decisions_) act(context, decision);
    return writer_.finish(context);
  }

 private:
  struct Decision {
    const plan::Clause* clause = nullptr;
    RowPlace place;
    /// Change::no_row for NOT MATCHED BY SOURCE.
    size_t source_row = Change::no_row;
    /// A row that ON CONFLICT proposes must be fit to store, even if it is not inserted.
    bool is_only_checked = false;
  };

  void scan_target(Context& context, StorageCounts& counts) {
    if (context.prunes()) {
      on_pruner_.start(context, &source_);
      for (Pruner& pruner : guard_pruners_) pruner.start(context, nullptr);
    }
    size_t row_number = 0;
    for (uint32_t index = 0; index < target_->partitions.size(); ++index) {
      const StoredPartition& partition = target_->partitions[index];
      const bool scans = !context.prunes() || must_scan(context, *partition.data);
      if (trace_) trace_->partitions.push_back(scans ? MergeTrace::Access::Scanned : MergeTrace::Access::Skipped);
      if (scans) {
        ++counts.scanned;
        scan_partition(context, index, row_number);
      }
      if (trace_) row_number += partition.live_rows();
    }
  }

  bool must_scan(Context& context, const Partition& partition) const {
    const bool guard_may_hold =
        std::ranges::any_of(guard_pruners_, [&](const Pruner& pruner) { return pruner.may_hold(context, partition); });
    if (has_by_source_) return guard_may_hold || on_pruner_.may_hold(context, partition);
    return guard_may_hold && on_pruner_.may_hold(context, partition);
  }

  void scan_partition(Context& context, uint32_t index, size_t first_row_number) {
    const StoredPartition& partition = target_->partitions[index];
    take_steps(partition.data->size());
    source_.sift(context, *partition.data, merge_.target.scan->columns, candidates_);
    if (!has_by_source_ && !trace_) {
      for (const uint32_t row : candidates_) {
        if (partition.is_live(row)) match_row(context, {index, row}, 0, true);
      }
      return;
    }
    size_t row_number = first_row_number;
    for (uint32_t row = 0; row < partition.data->size(); ++row) {
      if (!partition.is_live(row)) continue;
      match_row(context, {index, row}, row_number++, std::ranges::binary_search(candidates_, row));
    }
  }

  void match_row(Context& context, RowPlace place, size_t row_number, bool may_match) {
    load_target(context, place);
    pairs_.clear();
    if (may_match) {
      source_.for_each_match(context, [&](size_t source_row) {
        if (conflicts_ && conflicts_->is_dropped(source_row)) {
          if (trace_) trace_->pairs.push_back({row_number, source_row, 0});
          return true;
        }
        const plan::Clause* clause = first_clause(context, Match::Matched);
        if (trace_) trace_->pairs.push_back({row_number, source_row, number_of(clause)});
        if (merge_.remove_duplicates && source_matched_[source_row]) clause = &collapse_clause;
        source_matched_[source_row] = true;
        if (merge_.inserts_matched && clause) source_acted_[source_row] = true;
        pairs_.push_back({source_row, clause});
        return true;
      });
    }
    if (!pairs_.empty()) {
      decide(context, place);
    } else if (has_by_source_ || trace_) {
      context.load_nulls(source_.columns());
      const plan::Clause* clause = first_clause(context, Match::NotMatchedBySource);
      if (trace_) trace_->unmatched_target.push_back({row_number, number_of(clause)});
      if (clause) decisions_.push_back({clause, place});
    }
  }

  void match_unmatched_source(Context& context) {
    context.load_nulls(merge_.target.scan->columns);
    for (size_t row = 0; row < source_.size(); ++row) {
      if (conflicts_ && (source_matched_[row] || conflicts_->is_dropped(row))) {
        if (goes_row_by_row_) decisions_.push_back({&merge_.clauses.back(), {}, row, true});
        continue;
      }
      if (source_matched_[row] && !(merge_.inserts_matched && source_acted_[row])) continue;
      source_.load(context, row);
      const plan::Clause* clause = first_clause(context, Match::NotMatched);
      if (trace_) trace_->unmatched_source.push_back({row, number_of(clause)});
      if (clause) decisions_.push_back({clause, {}, row});
    }
  }

  const plan::Clause* first_clause(Context& context, Match match) {
    for (const plan::Clause* clause : clauses_) {
      spend(8);
      if (clause->match != match || !context.holds(clause->guard.get())) continue;
      if (trace_) trace_->fired[*number_of(clause)] = true;
      return clause;
    }
    return nullptr;
  }

  /// Settles which of `pairs_` act on their target row.
  void decide(Context& context, RowPlace place) {
    if (pairs_.size() > 1 && context.environment().checks_duplicates &&
        (is_refused(rule_, pairs_, merge_.clauses) || meets_written_row() ||
         (rule_ == DuplicateRule::UpdateAfterChange && fails_in_some_order(context, place)))) {
      refuse(target_->partitions[place.partition].data->row(place.row));
      return;
    }
    for (const Pairing& pair : pairs_) {
      if (pair.clause && !pair.acts()) decisions_.push_back({pair.clause, place, pair.source_row});
    }
    std::erase_if(pairs_, [](const Pairing& pair) { return !pair.acts(); });
    if (pairs_.size() > 1 && rule_ != DuplicateRule::SameClause) keep_any_one(context);
    for (const Pairing& pair : pairs_) decisions_.push_back({pair.clause, place, pair.source_row});
  }

  /// Oracle's rule: it fails unless the only pair that changes the row comes last. If it passes, only that pair is
  /// kept.
  bool fails_in_some_order(Context& context, RowPlace place) {
    std::erase_if(pairs_, [](const Pairing& pair) { return !pair.acts(); });
    if (pairs_.size() < 2) return false;
    const size_t last_to_arrive = pairs_.back().source_row;
    const auto changes = [&](const Pairing& pair) {
      source_.load(context, pair.source_row);
      return pair.deletes() || writer_.would_change(context, place, pair.clause->assignments) ||
             (pair.clause->delete_where && context.holds(pair.clause->delete_where.get()));
    };
    const auto changing = std::ranges::count_if(pairs_, changes);
    if (changing != 1) return changing > 1;
    pairs_ = {*std::ranges::find_if(pairs_, changes)};
    const bool reordered = context.chooser().choose(2) == 1;
    return (pairs_[0].source_row == last_to_arrive) == reordered;
  }

  void keep_any_one(Context& context) {
    if (rule_ == DuplicateRule::Never && std::ranges::any_of(pairs_, &Pairing::deletes)) {
      std::erase_if(pairs_, [](const Pairing& pair) { return pair.updates(); });
    }
    const Pairing first = pairs_[0];
    const auto repeats_first = [&](const Pairing& pair) {
      if (pair.deletes() && first.deletes() && !merge_.returning) return true;
      return pair.clause == first.clause &&
             compare_rows(source_.row(pair.source_row), source_.row(first.source_row)) == 0;
    };
    pairs_.erase(std::remove_if(pairs_.begin() + 1, pairs_.end(), repeats_first), pairs_.end());
    pairs_[0] = pairs_[context.chooser().choose(pairs_.size())];
    pairs_.resize(1);
  }

  /// Whether a row of ON CONFLICT comes after one that has updated their target row, which fails before WHERE is asked.
  bool meets_written_row() const {
    const auto acting = std::ranges::find_if(pairs_, &Pairing::acts);
    if (!goes_row_by_row_ || acting == pairs_.end()) return false;
    std::vector<size_t> others;
    for (const Pairing& pair : pairs_) {
      if (!pair.acts()) others.push_back(pair.source_row);
    }
    return conflicts_->is_followed(acting->source_row, others);
  }

  /// Of the rows of ON CONFLICT that match no stored row, only the first of each key is inserted.
  void settle_new_rows() {
    const plan::Clause& action = merge_.clauses.front();
    if (source_.size() > 1 && conflicts_->may_change_key() && std::ranges::count(source_matched_, true) > 0)
      throw SqlError(ErrorCode::Unsupported, "a DO UPDATE that changes the key is modelled only for one row",
                     action.span);
    const std::optional<size_t> repeated = conflicts_->keep_first(source_matched_);
    if (!repeated || action.action != Action::Update) return;
    std::vector<Value> row(merge_.target.scan->columns.size());
    for (const plan::Assignment& assignment : merge_.clauses.back().assignments) {
      const auto* read = assignment.value->as<plan::ColumnRef>();
      if (const auto at = read ? plan::find_position(source_.columns(), read->id) : std::nullopt)
        row[assignment.column] = source_.row(*repeated)[*at];
    }
    refuse({row.data()});
  }

  void refuse(const RowRef& row) {
    if (result_->error) return;
    result_->error.emplace(ErrorCode::MultiMatch, std::string(policy_.message));
    result_->rows.reset(merge_.target.scan->columns.size());
    row.copy_to(result_->rows.add());
  }

  void act(Context& context, const Decision& decision) {
    const plan::Clause& clause = *decision.clause;
    if (clause.match == Match::NotMatched) {
      context.load_nulls(merge_.target.scan->columns);
    } else {
      load_target(context, decision.place);
    }
    if (clause.match == Match::NotMatchedBySource) {
      context.load_nulls(source_.columns());
    } else {
      source_.load(context, decision.source_row);
    }
    if (trace_ && (clause.action == Action::Update || clause.action == Action::Delete)) {
      trace_->partitions[decision.place.partition] = MergeTrace::Access::Rewritten;
    }
    switch (clause.action) {
      case Action::Update:
        writer_.update(context, decision.place, clause.assignments, clause.delete_where.get());
        break;
      case Action::Delete: writer_.remove(context, decision.place); break;
      case Action::Insert:
        if (decision.is_only_checked) return writer_.propose(context, clause.assignments);
        writer_.insert(context, clause.assignments);
        break;
      case Action::Nothing: break;
      case Action::Error:
        throw SqlError(ErrorCode::Raised,
                       clause.error_message ? to_text(context.evaluate(*clause.error_message)) : "a row reached ERROR",
                       clause.span);
    }
  }

  void load_target(Context& context, RowPlace place) const {
    context.load(merge_.target.scan->columns, target_columns_,
                 target_->partitions[place.partition].data->row(place.row));
  }

  std::optional<size_t> number_of(const plan::Clause* clause) const {
    if (!clause) return std::nullopt;
    return clause - merge_.clauses.data();
  }

  plan::Merge merge_;
  /// In the order in which the engine tries them.
  std::vector<const plan::Clause*> clauses_;
  bool has_by_source_ = false;
  Writer writer_;
  Lookup source_;
  std::vector<size_t> target_columns_;
  Pruner on_pruner_;
  /// For the clauses whose guards may let a partition be skipped.
  std::vector<Pruner> guard_pruners_;

  const TableVersion* target_ = nullptr;
  Result* result_ = nullptr;
  MergeTrace* trace_ = nullptr;
  DuplicatePolicy policy_;
  DuplicateRule rule_{};
  /// Set for ON CONFLICT.
  std::optional<Conflicts> conflicts_;
  bool goes_row_by_row_ = false;
  std::vector<bool> source_matched_;
  /// Filled only under plan::Merge::inserts_matched: the source rows that took a MATCHED clause.
  std::vector<bool> source_acted_;
  std::vector<uint32_t> candidates_;
  Counted<Pairing> pairs_;
  Counted<Decision> decisions_;
};

}  // namespace

Runner make_runner(Planner& planner, const plan::Merge& merge) {
  return std::bind_front(&Merger::run, std::make_shared<Merger>(planner, merge));
}

Runner make_runner(Planner& planner, const plan::Update& update) {
  return make_runner(planner, with_one_clause(update, {Match::Matched, Action::Update, nullptr, update.assignments}));
}

Runner make_runner(Planner& planner, const plan::Delete& deletion) {
  return make_runner(planner, with_one_clause(deletion, {Match::Matched, Action::Delete}));
}

}  // namespace mergelint::engine
