#include "verify/witness/search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/ranges.hpp"
#include "verify/compare/blind_spots.hpp"
#include "verify/search/explorer.hpp"
#include "verify/search/shrink.hpp"

namespace mergelint::verify {

namespace {

class Searcher {
 public:
  Searcher(const plan::Statement& statement, const Goal& goal, const Premises& premises, bool probed)
      : statement_(statement),
        goal_(goal),
        program_(Program::of(statement)),
        harness_({&program_, 1}, premises, goal.about),
        trial_(statement, harness_.sandbox, probed ? &harness_.coverage : nullptr),
        fired_(trial_.merge().clauses.size()) {
    for (const plan::ExprPtr& expr : goal.about) unite(about_, harness_.analysis.flow(*expr).reads);
    for (const SlotId id : about_) {
      std::vector<Value>& hints = harness_.space.slot(id).hints;
      hints.insert(hints.end(), goal.values.begin(), goal.values.end());
    }
  }

  Search explore() {
    // A load of hundreds of columns needs more work for each case.
    const uint64_t work =
        std::clamp<uint64_t>(400 * harness_.analysis.sites().size(), usual_work_per_case, 8 * usual_work_per_case);
    // Most faults lie in which rows act, not in the values written.
    Slots focus = harness_.analysis.gated();
    unite(focus, about_);
    Explorer explorer(harness_, {.slots = focus, .roots = roots(), .entries = entries()}, goal_.budget, work);
    for (size_t tried = 0; tried < goal_.budget && (result_.cases > 0 || tried < hopeless_after); ++tried) {
      const Case* values = explorer.next();
      if (!values) break;
      trial_.reset();
      explorer.learn(note(trial_.first()));
      if (!goal_holds()) continue;
      if (!harness_.holds_for_other_functions([&] { return holds_afresh(); })) {
        depends_on_functions_ = true;
        continue;
      }
      Case found = *values;
      const CasePredicate reproduces =
          with_work_limit([&](Case& candidate) { return harness_.admit(candidate) && holds_robustly(); });
      shrink(harness_, found, reproduces, about_);
      return conclude(found, reproduces);
    }
    result_.reason = explorer.is_out_of_work() ? too_much_work : doubt();
    if (result_.reason.empty()) result_.status = Search::Status::NotFound;
    return result_;
  }

  Search examine(const engine::Database& database, uint64_t step_budget) {
    harness_.sandbox.set_step_budget(step_budget);
    Case values = harness_.case_of(database);
    const CasePredicate reproduces = [&](Case& candidate) {
      harness_.sandbox.load(candidate);
      return holds_robustly();
    };
    result_.cases = 1;
    const auto is_made_up = [&](const Input& input) {
      return !input.table && harness_.space.slot(input.columns[0]).tested;
    };
    if (std::ranges::any_of(harness_.space.inputs(), is_made_up))
      return {.reason = "it tests a value that is not known"};
    if (reproduces(values)) {
      shrink_rows(harness_.space, values, reproduces);
      return conclude(values, reproduces);
    }
    const std::optional<SqlError>& error = trial_.first().result.error;
    if (error && error->is_unmodelled()) return {.reason = error->what()};
    result_.status = Search::Status::NotFound;
    return result_;
  }

  bool holds_on(const Example& example) {
    Case values = harness_.plain_case();
    for (size_t i = 0; i < values.size(); ++i) {
      const Input& input = harness_.space.inputs()[i];
      if (const Example::Table* table = input.table ? example.find(input.name) : nullptr)
        values[i] = rows_by_name(*table, *input.table, harness_.plain_row(i, 0));
      for (const Example::Unknown& given :
           input.kind == Input::Kind::Parameter ? example.parameters : example.functions) {
        if (!input.table && given.name == input.name) values[i].edit(0)[0] = given.value;
      }
    }
    harness_.sandbox.load(values);
    return holds_afresh();
  }

 private:
  /// The goal's expressions, so that the sweep varies each of their columns in turn.
  std::vector<SiteId> roots() const {
    return transformed(goal_.about, [&](const plan::ExprPtr& expr) { return *harness_.analysis.find(expr.get()); });
  }

  /// Each of the goal's values in all of those columns, but for the target's: setting one would give it a row.
  std::vector<Focus::Settings> entries() const {
    Slots read = about_;
    std::erase_if(read, [&](SlotId id) { return harness_.space.owner(id).written; });
    return transformed(goal_.values, [&](const Value& value) {
      return transformed(read, [&](SlotId id) { return Focus::Setting{id, value}; });
    });
  }

  bool goal_holds() {
    try {
      const std::optional<SqlError>& error = trial_.first().result.error;
      return !(error && error->is_unmodelled()) && goal_.holds(trial_);
    } catch (const SqlError&) {
      return false;
    }
  }

  bool holds_afresh() {
    trial_.reset();
    return goal_holds();
  }

  bool holds_robustly() {
    return holds_afresh() && harness_.holds_for_other_functions([&] { return holds_afresh(); });
  }

  Feedback note(const Run& run) {
    const std::optional<SqlError>& error = run.result.error;
    Feedback feedback{.counts = !error || error->code == ErrorCode::MultiMatch, .after = trial_.left()};
    if (!feedback.counts) feedback.failure = error->span;
    if (error && error->is_unmodelled()) {
      skip_cause_ = error->what();
      ++skipped_;
    } else {
      ++result_.cases;
    }
    if (!feedback.counts) return feedback;
    feedback.add(run.trace);
    for (size_t i = 0; i < run.trace.fired.size(); ++i) fired_[i] = fired_[i] || run.trace.fired[i];
    return feedback;
  }

  Search conclude(const Case& values, const CasePredicate& reproduces) {
    Slots always = about_;
    unite(always, harness_.key_slots(program_.statements()));
    result_.status = Search::Status::Found;
    result_.example = example_of(harness_, values, reproduces, always);
    harness_.sandbox.load(values);
    trial_.reset();
    result_.first = trial_.first();
    result_.second = trial_.second();
    result_.outcomes = trial_.outcomes();
    return result_;
  }

  /// Why finding nothing shows too little; empty if it shows enough.
  std::string doubt() const {
    if (skipped_ > result_.cases) return skip_cause_;
    if (result_.cases == 0) return "no rows were found that meet the tables' constraints";
    if (depends_on_functions_) return "it depends on a function that is not modelled";
    for (size_t i = 0; i < fired_.size(); ++i) {
      const bool needed = goal_.clauses.empty() ? !is_plainly_unreachable(harness_, statement_, i)
                                                : std::ranges::find(goal_.clauses, i) != goal_.clauses.end();
      if (needed && !fired_[i]) return fmt::format("no case made {} act", excerpt(trial_.merge().clauses[i].span));
    }
    return blind_spot_in_gates(harness_, statement_, {.any = true});
  }

  const plan::Statement& statement_;
  const Goal& goal_;
  Program program_;
  Harness harness_;
  Trial trial_;
  Slots about_;

  Search result_;
  std::vector<bool> fired_;
  bool depends_on_functions_ = false;
  size_t skipped_ = 0;
  std::string skip_cause_;
};

}  // namespace

Search search(const plan::Statement& statement, const Goal& goal, const Premises& premises) {
  if (const std::optional<Doubt> doubt = unsearchable(statement)) return {.reason = doubt->reason};
  return Searcher(statement, goal, premises, true).explore();
}

Search search_rows(const plan::Statement& statement, const Goal& goal, const engine::Database& database,
                   const engine::Environment& environment) {
  if (const std::optional<Doubt> doubt = unmodelled(statement)) return {.reason = doubt->reason};
  return Searcher(statement, goal, {.environment = environment}, false).examine(database, environment.step_budget);
}

bool holds_on(const plan::Statement& statement, const Goal& goal, const Example& example,
              const engine::Environment& environment) {
  return !unmodelled(statement) && Searcher(statement, goal, {.environment = environment}, false).holds_on(example);
}

}  // namespace mergelint::verify
