#include "verify/replay/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/executor.hpp"
#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "verify/compare/blind_spots.hpp"
#include "verify/replay/arrivals.hpp"
#include "verify/replay/row_copies.hpp"
#include "verify/search/explorer.hpp"
#include "verify/search/feedback.hpp"
#include "verify/search/shrink.hpp"
#include "verify/witness/trial.hpp"

namespace mergelint::verify {
namespace {

/// Notes whether any of some conditions turned a row away.
class Rejections final : public engine::Probe {
 public:
  explicit Rejections(const std::vector<const plan::Expr*>& conditions) : conditions_(conditions) {}
  SiteId site_of(const plan::Expr& expr) const override {
    return std::ranges::count(conditions_, &expr) > 0 ? 0 : unwatched;
  }
  SiteId site_of(const plan::Rel& /*rel*/) const override { return unwatched; }
  void evaluated(SiteId /*site*/, const Value& value) override { any = any || !value.is_true(); }
  void produced(SiteId /*site*/, size_t /*rows*/) override {}

  bool any = false;

 private:
  const std::vector<const plan::Expr*>& conditions_;
};

engine::Rows only_columns(const engine::Rows& rows, std::span<const size_t> columns) {
  engine::Rows narrow(columns.size());
  for (size_t row = 0; row < rows.size(); ++row)
    std::ranges::transform(columns, narrow.add().begin(), [&](size_t column) { return rows[row][column]; });
  return narrow;
}

bool differ_in(std::span<const size_t> columns, const engine::Rows& a, const engine::Rows& b) {
  return !engine::same_rows(only_columns(a, columns), only_columns(b, columns));
}

class Replayer {
 public:
  Replayer(const IncrementalLoad& load, const ReplayGoal& goal, const Premises& premises)
      : load_(load),
        goal_(goal),
        merge_(*load.load->as<plan::Merge>()),
        target_(*merge_.target.table),
        program_{.steps = {{.statement = load.build}, {.statement = load.load}}, .created = {target_.id}},
        harness_({&program_, 1}, premises),
        arrivals_(harness_, load, goal),
        copies_(harness_, load, arrivals_.order()),
        rejections_(load.timely),
        builder_(*load.build, &harness_.coverage),
        loader_(*load.load, &harness_.coverage),
        watched_loader_(*load.load, &rejections_) {
    read_columns();
    if (load.mended) mended_.emplace(*load.mended);
    if (!goal.takes_nulls) rule_out_nulls();
  }

  Replay explore() {
    Slots focus = arrivals_.order();
    unite(focus, harness_.analysis.gated());
    Explorer explorer(harness_, {.slots = focus}, goal_.budget, 4 * usual_work_per_case);
    size_t furthest = 0;
    size_t last_furthest = 0;
    for (size_t tried = 0; tried < goal_.budget && (result_.cases > 0 || tried < hopeless_after); ++tried) {
      const Case* values = explorer.next();
      if (values == nullptr) break;
      Case found = *values;
      result_.max_rows = std::max(result_.max_rows, longest_input(found));
      bool drifts = find_drift(found).has_value();
      const bool is_stored = !feedback_.acts.empty();
      explorer.learn(std::exchange(feedback_, {}));
      // A case that gets further than all before it is given every kind of copy, and so now and then is one that gets
      // as far. Every other one is given some kind.
      const bool is_furthest = is_stored && explorer.progress() + (tried > 2 * last_furthest ? 1 : 0) > furthest;
      if (is_furthest) {
        furthest = explorer.progress();
        last_furthest = tried;
      }
      if (!drifts && (is_furthest || (is_stored && tried % 2 == 0))) {
        std::vector<Case> copies = copies_.of(found);
        if (!is_furthest) copies = {copies[tried / 2 % copies.size()]};
        for (size_t i = 0; i < copies.size() && !drifts; ++i) {
          found = std::move(copies[i]);
          drifts = harness_.repair(found, rng_) && find_drift(found).has_value();
          feedback_ = {};
        }
      }
      if (!drifts) continue;
      const CasePredicate reproduces = with_work_limit([&](Case& candidate) {
        const auto holds = [&] { return find_drift(candidate).has_value(); };
        return harness_.admit(candidate) && holds() && harness_.holds_for_other_functions(holds);
      });
      if (reproduces(found)) return conclude(found, reproduces);
      doubt_ = "it depends on a function that is not modelled";
    }
    result_.reason = explorer.is_out_of_work() ? too_much_work : doubt();
    if (result_.reason.empty()) result_.status = Search::Status::NotFound;
    result_.assumes = harness_.constraints.assumed();
    if (is_keyed_) result_.assumes.emplace_back("a full build holds each key once, and no NULL in it");
    for (const std::string& name : uncompared_)
      result_.assumes.push_back(name + " may differ, as it depends on the clock or is generated");
    return result_;
  }

 private:
  struct Drifted {
    Arrival arrival;
    Run incremental;
    engine::Rows full;
  };

  void rule_out_nulls() {
    Slots tested;
    plan::walk(*load_.build, {.expr = [&](const plan::Expr& part) {
      if (part.as<plan::IsNull>() && harness_.analysis.find(&part)) unite(tested, harness_.analysis.flow(part).reads);
    }});
    for (SlotId id = 0; id < harness_.space.slots().size(); ++id) {
      Slot& slot = harness_.space.slot(id);
      const bool is_column = slot.path.empty() && slot.type.kind != TypeKind::Other;
      if (is_column && !contains(tested, id)) slot.not_null = true;
    }
  }

  void read_columns() {
    constexpr size_t few = 4;
    reads_.resize(target_.columns.size());
    std::vector<bool> varies(target_.columns.size());
    std::vector<bool> is_written(target_.columns.size());
    for (const plan::Clause& clause : merge_.clauses) {
      for (const plan::Assignment& set : clause.assignments) {
        const Flow& flow = harness_.analysis.flow(*set.value);
        varies[set.column] = varies[set.column] || flow.fresh || flow.timed;
        is_written[set.column] = true;
        if (flow.reads.size() <= few) unite(reads_[set.column], flow.reads);
      }
    }
    std::vector<plan::ColumnId> in_key;
    for (const plan::ExprPtr& test : plan::conjuncts(merge_.on)) {
      const std::vector<plan::ColumnId> read = plan::columns_read(*test);
      const auto* compare = test->as<plan::Compare>();
      if (compare && compare->op == plan::CompareOp::NotDistinct) key_takes_nulls_ = true;
      if (read.size() > 1) in_key.insert(in_key.end(), read.begin(), read.end());
    }
    for (size_t column = 0; column < varies.size(); ++column) {
      if (is_written[column] && !varies[column]) compared_.push_back(column);
      if (varies[column]) uncompared_.push_back(target_.columns[column].name);
      if (std::ranges::count(in_key, merge_.target.scan->columns[column]) > 0) key_.push_back(column);
      if (std::ranges::count(goal_.columns, target_.columns[column].key) > 0) blamed_.push_back(column);
    }
    for (const size_t column : blamed_) unite(about_, reads_[column]);
    is_keyed_ = !key_.empty() && !merge_.inserts_matched;
  }

  /// Nullopt if the result is not known, or is one of several.
  std::optional<Run> run(engine::PreparedStatement& statement, const Case& values, const engine::Rows& stored,
                         std::optional<int64_t> clock = {}) {
    harness_.sandbox.load(values);
    engine::Database database = harness_.sandbox.database();
    database.load(target_.id, stored);
    engine::Environment environment = harness_.sandbox.environment();
    environment.clock = clock.value_or(environment.clock);
    environment.seed += stored.size();
    engine::Chooser chooser;
    Run made;
    made.result = statement.run(database, environment, chooser, &made.trace);
    if (made.result.error) feedback_.failure = made.result.error->span;
    if (made.result.error && made.result.error->is_unmodelled()) {
      doubt_ = made.result.error->what();
      return std::nullopt;
    }
    if (chooser.next() || !chooser.exhaustive()) return std::nullopt;
    made.after = rows_of(database, target_);
    return made;
  }

  /// Nullopt also where the rows break what a source is taken to promise. Other rules look for that.
  std::optional<engine::Rows> build(const Case& values, std::optional<int64_t> clock = {}) {
    std::optional<Run> made = run(builder_, values, engine::Rows(target_.columns.size()), clock);
    if (!made || made->result.error) return std::nullopt;
    const engine::Rows keys = only_columns(made->after, key_);
    for (size_t row = 0; row < keys.size(); ++row) {
      if (!key_takes_nulls_ && std::ranges::any_of(keys[row], &Value::is_null)) return std::nullopt;
      for (size_t other = 0; is_keyed_ && other < row; ++other) {
        if (engine::compare_rows(keys[row], keys[other]) == 0) return std::nullopt;
      }
    }
    return std::move(made->after);
  }

  bool has_drifted(const Run& incremental, const engine::Rows& full) const {
    if (incremental.result.error)
      return goal_.drift == Drift::Any || ((goal_.drift == Drift::ExtraRows || goal_.drift == Drift::RepeatedRows) &&
                                           incremental.failed_with(ErrorCode::Constraint));
    switch (goal_.drift) {
      case Drift::Any: return differ_in(compared_, incremental.after, full);
      case Drift::OtherValues:
        return incremental.after.size() >= full.size() &&
               differ_in(blamed_.empty() ? compared_ : blamed_, incremental.after, full);
      case Drift::ExtraRows:
      case Drift::RepeatedRows: return incremental.after.size() > full.size();
      case Drift::MissingRows: break;
    }
    return incremental.after.size() < full.size();
  }

  bool is_timely(const Arrival& arrival, const engine::Rows& stored) {
    if (goal_.late_rows || goal_.starts_empty || load_.timely.empty()) return true;
    rejections_.any = false;
    return run(watched_loader_, arrivals_.new_rows(arrival), stored) && !rejections_.any;
  }

  /// The second run, if it ends otherwise than a full build. `built_at` is the time of the first.
  std::optional<Run> drifting_run(const Arrival& arrival, const engine::Rows& full, std::optional<int64_t> built_at) {
    const std::optional<engine::Rows> stored = build(arrival.first, built_at);
    if (!stored || stored->empty() != goal_.starts_empty) return std::nullopt;
    std::optional<Run> second = run(loader_, arrival.second, *stored);
    if (!second) return std::nullopt;
    feedback_.counts = true;
    if (!second->result.error) feedback_.add(second->trace);
    has_loaded_ = has_loaded_ || second->result.inserted + second->result.updated > 0;
    if (!has_drifted(*second, full) || !is_timely(arrival, *stored)) return std::nullopt;
    if (!mended_) return second;
    const std::optional<Run> mended = run(*mended_, arrival.second, *stored);
    return mended && !mended->result.error && !has_drifted(*mended, full) ? second : std::nullopt;
  }

  std::optional<Drifted> find_drift(const Case& values) {
    std::optional<engine::Rows> full = build(values);
    feedback_.counts = full.has_value();
    if (full) feedback_.add(!full->empty());
    if (full) ++result_.cases;
    for (Arrival& arrival : full ? arrivals_.of(values) : std::vector<Arrival>()) {
      const bool is_changed = row_count(arrival.second) != row_count(values);
      std::optional<engine::Rows> own_full = is_changed ? build(arrival.second) : full;
      std::optional<Run> second = own_full ? drifting_run(arrival, *own_full, {}) : std::nullopt;
      if (!second) continue;
      // Both runs share a clock, so that the witness can be run at once. It must not matter that the first ran earlier.
      const bool is_past = arrival.resumes && *arrival.resumes <= harness_.sandbox.environment().clock;
      if (is_past && !drifting_run(arrival, *own_full, *arrival.resumes - 1)) continue;
      return Drifted{std::move(arrival), std::move(*second), std::move(*own_full)};
    }
    return std::nullopt;
  }

  std::vector<size_t> shown_columns(const Drifted& found) const {
    constexpr size_t enough = 3;
    std::vector<size_t> shown = key_;
    shown.insert(shown.end(), blamed_.begin(), blamed_.end());
    const bool is_as_long = found.incremental.after.size() == found.full.size();
    for (const size_t column : compared_) {
      const bool differs = differ_in({&column, 1}, found.incremental.after, found.full);
      const bool is_wanted = is_as_long ? differs && blamed_.empty() : shown.size() < enough;
      if (is_wanted && std::ranges::count(shown, column) == 0 &&
          target_.columns[column].source != catalog::Column::Source::Rest)
        shown.push_back(column);
    }
    return sorted_unique(std::move(shown));
  }

  Replay conclude(Case& values, const CasePredicate& reproduces) {
    const size_t cases = result_.cases;
    shrink(harness_, values, reproduces, about_);
    Slots always = about_;
    unite(always, arrivals_.order());
    unite(always, harness_.key_slots({&load_.load, 1}));
    std::optional<Drifted> found = find_drift(values);
    if (!found) return {.reason = "the rows that were found could not be run again"};
    const std::vector<size_t> shown = shown_columns(*found);
    for (const size_t column : shown) unite(always, reads_[column]);
    Example example = example_of(harness_, values, reproduces, always);
    const Input& target = harness_.space.inputs()[harness_.space.table(target_.id)];
    example.tables.insert(example.tables.begin(),
                          {with_settled_types(harness_.space, target), engine::Rows(target_.columns.size()), shown});
    const auto with_rows = [&](const Case& rows) {
      Example own = example;
      for (Example::Table& table : own.tables) table.rows = rows[harness_.space.table(table.table->id)];
      return own;
    };
    return {.status = Search::Status::Found,
            .cases = cases,
            .first = with_rows(found->arrival.first),
            .second = with_rows(found->arrival.second),
            .incremental = std::move(found->incremental.after),
            .error = found->incremental.result.error,
            .full = std::move(found->full)};
  }

  /// Why finding nothing shows too little; empty if it shows enough.
  std::string doubt() const {
    if (!doubt_.empty()) return doubt_;
    if (!has_loaded_) return "no case made the second run store a row";
    return blind_spot_in_gates(harness_, *load_.load, {.needs = seen::yes});
  }

  const IncrementalLoad& load_;
  const ReplayGoal& goal_;
  const plan::Merge& merge_;
  const catalog::Table& target_;
  Program program_;
  Harness harness_;
  Arrivals arrivals_;
  RowCopies copies_;
  Rejections rejections_;
  engine::PreparedStatement builder_;
  engine::PreparedStatement loader_;
  engine::PreparedStatement watched_loader_;
  std::optional<engine::PreparedStatement> mended_;
  /// The target's columns that are compared, that ON equates, and that the goal names.
  std::vector<size_t> compared_;
  std::vector<size_t> key_;
  std::vector<size_t> blamed_;
  std::vector<std::string> uncompared_;
  bool is_keyed_ = false;
  bool key_takes_nulls_ = false;
  /// What each column of the target is computed from, if that is little; and all that of the goal's columns.
  std::vector<Slots> reads_;
  Slots about_;
  Feedback feedback_;
  Rng rng_;
  Replay result_;
  std::string doubt_;
  bool has_loaded_ = false;
};

}  // namespace

Replay replay(const IncrementalLoad& load, const ReplayGoal& goal, const Premises& premises) {
  for (const plan::Statement* statement : {load.load, load.build}) {
    if (const std::optional<Doubt> doubt = goal.adds_columns ? unsearchable(*statement) : unmodelled(*statement))
      return {.reason = doubt->reason};
  }
  return Replayer(load, goal, premises).explore();
}

}  // namespace mergelint::verify
