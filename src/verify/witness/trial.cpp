#include "verify/witness/trial.hpp"

#include <algorithm>

#include "verify/sandbox.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t max_trial_passes = 24;

}  // namespace

Trial::Trial(const plan::Statement& statement, const Sandbox& sandbox, engine::Probe* probe)
    : statement_(statement),
      sandbox_(sandbox),
      prepared_(statement, probe),
      exprs_(statement, merge().target.scan->columns, merge().source->columns) {}

void Trial::reset() {
  first_.reset();
  second_.reset();
  outcomes_.clear();
  tables_.clear();
}

Run Trial::run(engine::Database& database, const engine::Environment& environment, engine::Chooser& chooser) {
  const catalog::Table& target = *merge().target.table;
  Run made{.before = rows_of(database, target)};
  made.result = prepared_.run(database, environment, chooser, &made.trace);
  made.after = rows_of(database, target);
  return made;
}

const Run& Trial::first() {
  if (first_) return *first_;
  left_ = sandbox_.database();
  engine::Chooser chooser;
  return first_.emplace(run(left_, sandbox_.environment(), chooser));
}

const engine::Database& Trial::left() {
  first();
  return left_;
}

const Run& Trial::second() {
  if (second_) return *second_;
  engine::Database database = left();
  engine::Environment later = sandbox_.environment();
  ++later.seed;
  engine::Chooser chooser;
  return second_.emplace(run(database, later, chooser));
}

const std::vector<Run>& Trial::outcomes() {
  engine::Chooser chooser;
  for (size_t pass = 0; pass == 0 ? outcomes_.empty() : pass < max_trial_passes && chooser.next(); ++pass) {
    engine::Database database = sandbox_.database();
    Run made = run(database, sandbox_.environment(), chooser);
    const auto is_same = [&](const Run& known) {
      return known.result.error.has_value() == made.result.error.has_value() &&
             engine::same_rows(known.after, made.after);
    };
    if (std::ranges::none_of(outcomes_, is_same)) outcomes_.push_back(std::move(made));
  }
  return outcomes_;
}

const engine::Rows& Trial::table(std::string_view id) {
  const auto known = tables_.find(id);
  return known != tables_.end() ? known->second : tables_.emplace(id, sandbox_.database().rows(id)).first->second;
}

engine::Rows Trial::rows(const plan::Rel& rel) {
  engine::Chooser chooser;
  return rels_.try_emplace(&rel, statement_, rel)
      .first->second.rows(sandbox_.database(), sandbox_.environment(), chooser);
}

Value Trial::value(const plan::Expr& expr, engine::Row target_row, engine::Row source_row) {
  return exprs_.value(expr, target_row, source_row, sandbox_.database(), sandbox_.environment());
}

}  // namespace mergelint::verify
