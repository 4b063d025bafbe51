#include "verify/compare/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "text/one_line.hpp"
#include "verify/compare/bases.hpp"
#include "verify/compare/counterexample.hpp"
#include "verify/compare/difference.hpp"
#include "verify/compare/runner.hpp"
#include "verify/compare/session_times.hpp"
#include "verify/compare/unmodelled.hpp"
#include "verify/compare/weak_spots.hpp"
#include "verify/search/hard_cases.hpp"
#include "verify/search/shrink.hpp"

namespace mergelint::verify {

namespace {

/// Even programs that bind to the same plan get this many cases, and more until every clause has fired.
constexpr size_t cases_for_one_plan = 200;
/// The budget is multiplied by this while code is unexercised, or the programs' tests were seen to disagree.
constexpr size_t patience = 4;
/// If the work limit stops the search before this many cases, the verdict is unknown.
constexpr size_t fewest_cases = 300;
constexpr size_t fewest_cases_for_one_plan = 30;
/// Once the programs' differing tests were seen to disagree, `same` needs at least this many cases.
constexpr size_t cases_for_splits = 1000;
/// Past its budget, the search checks whether it may stop after every so many cases.
constexpr size_t cases_between_looks = 100;
/// A difference where the first program fails is a poor example, so search this many more cases for a better one.
constexpr size_t cases_after_failure = 500;

std::vector<size_t> observed_inputs(const InputSpace& space, std::span<const Program> programs) {
  std::vector<size_t> observed;
  for (size_t i = 0; i < space.inputs().size(); ++i) {
    const Input& input = space.inputs()[i];
    const auto discards = [&](const Program& program) { return std::ranges::count(program.scratch, input.name) > 0; };
    const bool is_stream = input.table && input.table->kind == catalog::Table::Kind::Stream;
    if ((input.written || is_stream) && std::ranges::none_of(programs, discards)) observed.push_back(i);
  }
  return observed;
}

/// Adds a proof to what is known of two programs.
Comparison as_proved(Comparison found, const ProofAttempt& attempt) {
  found.verdict = Verdict::Same;
  found.proof = attempt.proof;
  found.write_alike = attempt.write_alike;
  std::ranges::copy(attempt.assumes, std::back_inserter(found.assumes));
  return found;
}

Comparison as_unknown(Comparison found, const Doubt& doubt) {
  found.verdict = Verdict::Unknown;
  found.reason = doubt.reason;
  found.reason_span = doubt.span;
  return found;
}

std::vector<std::string> assumptions(const Harness& harness) {
  std::vector<std::string> assumes = harness.constraints.assumed();
  std::vector<std::string_view> undefined;
  for (const Input& input : harness.space.inputs()) {
    if (input.kind == Input::Kind::Function) {
      assumes.push_back(fmt::format("{} depends on its arguments alone", on_one_line(input.name, 80)));
    } else if (input.kind == Input::Kind::Parameter) {
      assumes.push_back(fmt::format("{} stands for one value", input.name));
    } else if (!input.table->defined) {
      undefined.emplace_back(input.table->name);
    }
  }
  if (!undefined.empty()) {
    assumes.push_back(fmt::format("the types guessed for {}, without DDL", fmt::join(undefined, ", ")));
  }
  return assumes;
}

class Comparer {
 public:
  Comparer(std::span<const Program, 2> programs, const CompareOptions& options, const UnsharedTrait& trait,
           ProofAttempt attempt = {})
      : programs_(programs),
        options_(options),
        trait_(trait),
        attempt_(std::move(attempt)),
        zone_(options.premises.environment.time_zone.value_or(TimeZone()), first_dialect(programs)),
        harness_(programs, options.premises),
        difference_(find_difference(harness_, programs[0], programs[1])),
        observed_(observed_inputs(harness_.space, programs)),
        runners_{runner(0, &harness_.coverage), runner(1, &harness_.coverage)} {
    result_.assumes = assumptions(harness_);
  }

  Comparison run() {
    if (observed_.empty() && !options_.excuses) return as_unknown(result_, {"neither side leaves a table changed", {}});
    if (difference_.guess) return is_proved() ? as_proved(result_, attempt_) : as_unknown(result_, *difference_.guess);
    if (options_.given_rows && try_given_rows()) return result_;
    explore();
    if (!found_ && !difference_.none && (options_.proves || options_.is_strict)) look_harder();
    if (is_proved() && (!found_ || difference_.false_alarm)) return as_proved(result_, attempt_);
    if (found_) {
      if (difference_.false_alarm) return as_unknown(result_, *difference_.false_alarm);
      const CasePredicate reproduces = with_work_limit([&](Case& values) {
        return harness_.admit(values) && differs_robustly(runners_, found_kind_, !found_failure_);
      });
      shrink(harness_, *found_, reproduces);
      conclude(*found_, reproduces, runners_);
      return result_;
    }
    if (difference_.unseen) return as_unknown(result_, *difference_.unseen);
    if (trait_.doubt) return as_unknown(result_, *trait_.doubt);
    if (const std::optional<Doubt> reason = doubt()) return as_unknown(result_, *reason);
    result_.verdict = Verdict::Same;
    return result_;
  }

  std::optional<Doubt> weak_spot() const {
    return options_.is_strict && !difference_.none ? find_weak_spot(harness_, difference_.suspects) : std::nullopt;
  }

  TimeDependence time_dependence() const { return find_time_dependence(harness_, difference_, options_.premises); }

 private:
  using Runners = std::array<Runner, 2>;

  Runner runner(size_t side, engine::Probe* probe) {
    return {harness_, programs_[side], observed_, difference_.fresh_columns, probe};
  }

  bool is_proved() const { return attempt_.proof != Proof::None; }

  /// Runs a case that was made without regard to the constraints. Nullopt if it breaks one, or cannot be run.
  std::optional<Reaction> try_case(Case& values, Rng& rng) {
    if (!harness_.repair(values, rng)) return std::nullopt;
    harness_.coverage.begin_case();
    const std::array<OutcomeSet, 2> ends{runners_[0].run(nullptr), runners_[1].run(nullptr)};
    if (ends[0].unknown || ends[1].unknown) return std::nullopt;
    judge(values, ends);
    Reaction reaction{.outcome = ends[0].can_succeed() ? 1U : 0U};
    for (const std::vector<SiteId>& tests : difference_.focus.tests) {
      for (const SiteId id : tests)
        reaction.tests = mix_bits(reaction.tests ^ (harness_.coverage.hits().bits[id] & (seen::yes | seen::no)));
    }
    for (const engine::Rows& rows : ends[0].outcomes[0].tables) {
      for (size_t row = 0; row < rows.size(); ++row)
        reaction.outcome += std::accumulate(rows[row].begin(), rows[row].end(), uint64_t{1}, hash_combine);
    }
    return reaction;
  }

  /// Runs the solver's rows, then tries every value of small inputs, and then the hard cases. A proof leaves only the
  /// values that are not finite.
  void look_harder() {
    if (attempt_.proof == Proof::Identical) return;
    Rng rng;
    std::vector<Case> bases = bases_.all(programs_, observed_);
    for (size_t i = 0; i < attempt_.guesses.size(); ++i) {
      Case values = case_of_guess(harness_, attempt_.guesses[i]);
      if (try_case(values, rng) && i < 2) add_base(bases, values);
    }
    if (found_) return;
    if (!attempt_.guesses.empty() && !trait_.rules_out_proof)
      attempt_ = prove(programs_[0], programs_[1], options_.premises, Effort::Exhaustive);
    const uint64_t last_work =
        Budget::units_spent() + std::max(options_.most_work, options_.budget * usual_work_per_case);
    HardCases hard(
        harness_, std::move(bases), difference_.focus.slots, [&](Case& values) { return try_case(values, rng); },
        [&] { return found_ || Budget::units_spent() >= last_work; });
    hard.try_non_finite();
    if (!is_proved() && (options_.is_strict || !attempt_.leads.empty())) hard.try_all(attempt_.leads, options_.budget);
  }

  /// How the two sets of outcomes differ. Nullopt if they are equal, or not fully known.
  std::optional<Inclusion> relation(const OutcomeSet& before, const OutcomeSet& after) const {
    if (before.unknown || after.unknown) return std::nullopt;
    const bool narrows = std::ranges::all_of(after.outcomes, [&](const Outcome& each) { return before.has(each); });
    const bool widens = std::ranges::all_of(before.outcomes, [&](const Outcome& each) { return after.has(each); });
    if (narrows && widens) return std::nullopt;
    if (options_.excuses && options_.excuses(harness_.sandbox.database(), before.outcomes, after.outcomes))
      return std::nullopt;
    if (narrows) return Inclusion::Narrows;
    return widens ? Inclusion::Widens : Inclusion::Neither;
  }

  bool differs_robustly(Runners& runners, Inclusion kind, bool first_must_succeed) {
    const auto differs = [&] {
      const OutcomeSet before = runners[0].run(nullptr);
      if (first_must_succeed && !before.can_succeed()) return false;
      return relation(before, runners[1].run(nullptr)) == kind;
    };
    return differs() && harness_.holds_for_other_functions(differs);
  }

  bool try_given_rows() {
    Runners runners{runner(0, nullptr), runner(1, nullptr)};
    Case values = harness_.case_of(*options_.given_rows);
    harness_.sandbox.set_step_budget(options_.premises.environment.step_budget);
    harness_.sandbox.load(values);
    const std::array<OutcomeSet, 2> ends{runners[0].run(nullptr), runners[1].run(nullptr)};
    const std::optional<Inclusion> kind = relation(ends[0], ends[1]);
    if (const auto& error = ends[0].unknown ? ends[0].unknown : ends[1].unknown) {
      result_.given_rows_skipped = error->what();
    } else {
      ++result_.cases;
    }
    const CasePredicate reproduces = [&](Case& candidate) {
      harness_.sandbox.load(candidate);
      return differs_robustly(runners, *kind, false);
    };
    // If one side's outcomes only include the other's on the given rows, other rows may differ more: keep searching.
    const bool decides = kind && !difference_.false_alarm && (kind == Inclusion::Neither || !harness_.admit(values));
    if (decides && reproduces(values)) {
      found_kind_ = *kind;
      shrink_rows(harness_.space, values, reproduces);
      conclude(values, reproduces, runners);
      result_.counterexample->from_given_rows = true;
    }
    harness_.sandbox.reset_step_budget();
    return result_.counterexample.has_value();
  }

  /// The work limit for one case, which grows with the size of the programs.
  uint64_t work_per_case() const {
    constexpr uint64_t work_per_site = 25;
    const uint64_t most = options_.most_work / std::max<uint64_t>(options_.budget, 1000);
    return std::max(usual_work_per_case, std::min(work_per_site * harness_.analysis.sites().size(), most));
  }

  void explore() {
    Explorer explorer(harness_, difference_.focus, options_.budget, work_per_case());
    const size_t least = difference_.none ? std::min(options_.budget, cases_for_one_plan) : options_.budget;
    const size_t most = std::max(options_.budget, std::min(options_.budget * patience, size_t{8000}));
    const size_t fewest = std::min(least, difference_.none ? fewest_cases_for_one_plan : fewest_cases);
    for (size_t tried = 0; tried < most && result_.cases < last_case_; ++tried) {
      const bool may_end = tried >= least && (tried - least) % cases_between_looks == 0;
      const bool has_leads = !explorer.sweep().is_done() || (explorer.has_splits() && tried < cases_for_splits);
      if (may_end && (found_ || is_proved() || (!has_leads && !doubt()))) return;
      const bool is_hopeless = result_.cases < fewest / 8 && explorer.has_spent_a_quarter();
      const Case* values = is_hopeless ? nullptr : explorer.next();
      cut_short_ = !values && (is_hopeless || explorer.is_out_of_work()) && result_.cases < fewest;
      if (!values) return;
      Feedback feedback;
      const std::array<OutcomeSet, 2> ends{runners_[0].run(&feedback), runners_[1].run(&feedback)};
      const std::optional<SqlError>& error = ends[0].unknown ? ends[0].unknown : ends[1].unknown;
      feedback.counts = !error && ends[0].can_succeed();
      if (feedback.counts && (options_.proves || options_.is_strict)) bases_.offer(*values, feedback.acts);
      explorer.learn(std::move(feedback));
      has_entries_left_ = explorer.sweep().has_entries_left();
      if (error) {
        ++skipped_;
        skip_cause_ = error;
        if (result_.cases == 0 && skipped_ >= hopeless_after) return;
        continue;
      }
      judge(*values, ends);
    }
  }

  void judge(const Case& values, const std::array<OutcomeSet, 2>& ends) {
    ++result_.cases;
    result_.max_rows = std::max(result_.max_rows, longest_input(values));
    if (const auto kind = relation(ends[0], ends[1])) take(values, *kind, !ends[0].can_succeed());
  }

  /// Keeps the case if it is a better counterexample. Where one side only narrows the other, the search goes on.
  void take(const Case& values, Inclusion kind, bool first_fails) {
    const bool is_stronger = !found_ || (!mixed_ && found_kind_ != Inclusion::Neither && kind != found_kind_);
    const bool is_clearer = found_failure_ && !first_fails && (mixed_ || kind == found_kind_);
    if (!is_stronger && !is_clearer) return;
    if (!differs_robustly(runners_, kind, !first_fails)) {
      depends_on_functions_ = true;
      return;
    }
    mixed_ = mixed_ || (found_ && is_stronger);
    found_ = values;
    found_kind_ = kind;
    found_failure_ = first_fails;
    if (mixed_ || kind == Inclusion::Neither) last_case_ = result_.cases + (first_fails ? cases_after_failure : 0);
  }

  void conclude(Case& values, const CasePredicate& reproduces, Runners& runners) {
    harness_.sandbox.load(values);
    std::array<OutcomeSet, 2> ends{runners[0].run(nullptr), runners[1].run(nullptr)};
    result_.counterexample = make_counterexample(harness_, programs_, values, reproduces, observed_,
                                                 difference_.focus.slots, std::move(ends));
    result_.verdict = Verdict::Different;
    result_.inclusion = mixed_ ? Inclusion::Neither : found_kind_;
  }

  std::optional<Doubt> doubt() const {
    if (skip_cause_ && skipped_ > result_.cases) return Doubt{skip_cause_->what(), skip_cause_->span};
    if (cut_short_) return Doubt{too_much_work, {}};
    if (has_entries_left_) return Doubt{"they differ in more literal rows or arms of a CASE than could be tried", {}};
    if (result_.cases == 0) return Doubt{"no rows were found that meet the tables' constraints", {}};
    if (depends_on_functions_) return Doubt{"they differ for some results of a function that is not modelled", {}};
    std::optional<Doubt> found = runners_[0].idle_part();
    if (!found) found = runners_[1].idle_part();
    if (!found && !difference_.none) found = find_blind_spot(harness_, difference_.suspects);
    if (found && skip_cause_ && skip_cause_->code == ErrorCode::Unsupported) {
      found->reason += fmt::format("; some could not be run: {}", skip_cause_->what());
    }
    return found;
  }

  std::span<const Program, 2> programs_;
  const CompareOptions& options_;
  const UnsharedTrait& trait_;
  ProofAttempt attempt_;
  SessionTimeZone zone_;
  Harness harness_;
  Difference difference_;
  std::vector<size_t> observed_;
  Runners runners_;
  Bases bases_{harness_, difference_.focus};

  Comparison result_;
  std::optional<Case> found_;
  Inclusion found_kind_ = Inclusion::Neither;
  /// The first program fails on the case that was found.
  bool found_failure_ = false;
  size_t last_case_ = SIZE_MAX;
  /// Each side was seen to allow something that the other does not, on different cases.
  bool mixed_ = false;
  bool depends_on_functions_ = false;
  bool cut_short_ = false;
  bool has_entries_left_ = false;
  size_t skipped_ = 0;
  std::optional<SqlError> skip_cause_;
};

/// Finds a table whose columns differ between statements, so that no case's rows could fit them all.
std::optional<Doubt> mismatched_table(std::span<const Program> programs) {
  std::map<std::string_view, const catalog::Table*> known;
  for (const plan::Statement* statement : statements_of(programs)) {
    for (const catalog::TablePtr& table : statement->tables) {
      const catalog::Table& first = *known.try_emplace(table->id, table.get()).first->second;
      if (!std::ranges::equal(first.columns, table->columns, {}, &catalog::Column::key, &catalog::Column::key))
        return Doubt{fmt::format("{} does not have the same columns throughout", table->name), statement->span};
    }
  }
  return std::nullopt;
}

}  // namespace

Comparison compare(const Program& before, const Program& after, const CompareOptions& options) {
  const std::array<Program, 2> programs{before, after};
  std::optional<Doubt> doubt = options.excuses ? std::nullopt : mismatched_table(programs);
  ProofAttempt attempt;
  if (options.proves && !doubt) attempt = prove(before, after, options.premises, Effort::Solver);
  const UnsharedTrait trait = unshared_trait(before, after);
  if (trait.rules_out_proof) attempt.proof = Proof::None;
  const bool is_proved = attempt.proof != Proof::None;
  for (const plan::Statement* statement : statements_of(programs)) {
    if (!doubt) doubt = unmodelled(*statement);
  }
  if (doubt && is_proved) return as_proved({.assumes = assumptions(Harness(programs, options.premises))}, attempt);
  if (doubt) return as_unknown({.lacks_solver = attempt.lacks_solver}, *doubt);

  // The executor checks a proof too, but briefly.
  CompareOptions first = options;
  if (is_proved) {
    first.budget = std::min(options.budget, cases_for_one_plan);
    first.most_work = 0;
  }
  Comparer comparer(programs, first, trait, attempt);
  Comparison found = comparer.run();
  found.lacks_solver = attempt.lacks_solver;
  if (found.proof != Proof::None) return found;
  found = at_other_times(std::move(found), comparer.time_dependence(), options,
                         [&](const CompareOptions& later) { return Comparer(programs, later, trait).run(); });
  const std::optional<Doubt> weak = found.verdict == Verdict::Same ? comparer.weak_spot() : std::nullopt;
  return weak ? as_unknown(found, *weak) : found;
}

}  // namespace mergelint::verify
