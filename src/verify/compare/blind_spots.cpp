#include "verify/compare/blind_spots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dialect/execution.hpp"
#include "plan/walk.hpp"
#include "text/one_line.hpp"
#include "text/ranges.hpp"

namespace mergelint::verify {

namespace {

/// Ordinary cases reach row counts and ranks up to this.
constexpr double small_count = 3;
constexpr Seen any_value = seen::yes | seen::no;

bool is_large(const Flow& flow) {
  return flow.constant && is_numeric(flow.constants[0].kind()) && std::abs(flow.constants[0].as_double()) > small_count;
}

class Inspector {
 public:
  Inspector(const Harness& harness, const Suspects& suspects)
      : analysis_(harness.analysis),
        sites_(harness.analysis.sites()),
        coverage_(harness.coverage),
        suspects_(suspects) {}

  std::optional<Doubt> inspect(SiteId id) const {
    if (sites_[id].rel) return inspect_rel(id);
    const Site& site = sites_[id];
    const Suspect& suspect = suspects_[id];
    if (site.flow.constant || (!suspect.any && suspect.needs == 0)) return std::nullopt;
    if (!site.atom) return suspect.any ? inspect_value(id) : std::nullopt;
    if (coverage_.tried(id) == 0) return std::nullopt;

    const auto wanted =
        static_cast<Seen>(suspect.any ? any_value | (suspect.differs ? seen::equal : 0) : suspect.needs);
    if (auto doubt = stuck(id, wanted)) return doubt;
    // A test that always gave one answer may do so only because another, hard to pass, filters its inputs.
    if (!suspect.differs || (coverage_.counted(id) & any_value) == any_value) return std::nullopt;
    for (SiteId other = 0; other < sites_.size(); ++other) {
      if (!sites_[other].atom || coverage_.tried(other) == 0 || !overlap(sites_[other].flow.reads, site.flow.reads))
        continue;
      if (auto doubt = stuck(other, seen::yes)) return doubt;
    }
    return std::nullopt;
  }

 private:
  /// Whether it sets a count of rows against a number that ordinary cases do not reach.
  bool is_threshold(const Site& site) const {
    return site.flow.counts && std::ranges::any_of(site.operands, [&](SiteId id) { return is_large(sites_[id].flow); });
  }

  /// The results that the test could give on real data, but that the search is unlikely to produce.
  Seen hard_results(const Site& test) const {
    if (test.flow.reads.empty() && !test.flow.counts) return test.flow.timed ? seen::yes | seen::no : 0;
    if (test.expr->as<plan::Call>() || test.expr->as<plan::Case>()) return seen::yes;
    const auto is_easy = [&](SiteId operand) {
      const Flow& flow = sites_[operand].flow;
      return flow.direct || flow.constant ||
             (flow.counts && flow.carriers.empty() && sites_[operand].expr->as<plan::ColumnRef>());
    };
    if (!is_threshold(test) && std::ranges::all_of(test.operands, is_easy)) return 0;
    if (test.expr->as<plan::InList>()) return seen::yes;
    const auto* compared = test.expr->as<plan::Compare>();
    if (!compared) return 0;
    switch (compared->op) {
      case plan::CompareOp::Equal:
      case plan::CompareOp::NotDistinct: return seen::yes;
      case plan::CompareOp::NotEqual:
      case plan::CompareOp::Distinct: return seen::no;
      default: return seen::yes | seen::no | seen::equal;
    }
  }

  std::optional<Doubt> stuck(SiteId id, Seen wanted) const {
    const Site& test = sites_[id];
    const int missing = hard_results(test) & wanted & ~coverage_.counted(id);
    if (missing == 0) return std::nullopt;
    if (missing == seen::equal) return doubt_at(test.expr->span, "no case reached the boundary of {}");
    return doubt_at(test.expr->span, (missing & seen::yes) != 0 ? "no case made {} true" : "no case made {} false");
  }

  std::optional<Doubt> inspect_value(SiteId id) const {
    const Site& site = sites_[id];
    if (!site.expr->as<plan::Call>() && !site.expr->as<plan::Cast>()) return std::nullopt;
    const auto had_value = [&](SiteId each) { return (coverage_.tried(each) & any_value) != 0; };
    const auto varies = [&](SiteId operand) { return !sites_[operand].flow.constant && had_value(operand); };
    if ((coverage_.counted(id) & any_value) == 0 && std::ranges::any_of(site.operands, varies))
      return doubt_at(site.expr->span, "no case gave {} a value");
    if (!suspects_[id].differs) return std::nullopt;
    const Seen lively = seen::changed | seen::varied;
    if (had_value(id) && takes_pattern(site) && (coverage_.counted(id) & lively) != lively)
      return doubt_at(site.expr->span, "no case gave {} anything to work on");
    return is_threshold(site) ? std::optional(too_few_rows(site.expr->span)) : std::nullopt;
  }

  /// Whether it is a function of a text and constants, like REPLACE, which affects only texts of some form.
  bool takes_pattern(const Site& site) const {
    const auto is_constant = [&](SiteId operand) { return sites_[operand].flow.constant; };
    return site.expr->as<plan::Call>() && site.operands.size() > 1 && !sites_[site.operands[0]].flow.reads.empty() &&
           sites_[site.operands[0]].expr->type.kind == TypeKind::Text &&
           std::all_of(site.operands.begin() + 1, site.operands.end(), is_constant);
  }

  std::optional<Doubt> inspect_rel(SiteId id) const {
    const plan::Rel& rel = *sites_[id].rel;
    if (coverage_.tried(id) != 0 && (coverage_.counted(id) & seen::yes) == 0 && is_starved(rel))
      return doubt_at(rel.span, "no case got a row through {}");
    if (!suspects_[id].differs) return std::nullopt;
    if (const auto* sort = rel.as<plan::Sort>()) {
      const auto reached = static_cast<double>(coverage_.most_rows(*analysis_.find(sort->input.get())));
      for (const plan::ExprPtr& bound : {sort->limit, sort->offset}) {
        if (bound && is_large(analysis_.flow(*bound)) && analysis_.flow(*bound).constants[0].as_double() >= reached) {
          return too_few_rows(bound->span);
        }
      }
    }
    if (const auto* window = rel.as<plan::Window>()) {
      const auto far = std::ranges::find_if(window->calls, [&](const auto& call) { return looks_far(call); });
      if (far != window->calls.end()) return too_few_rows(far->call.span);
    }
    return std::nullopt;
  }

  /// Whether the relation got rows and never passed any on, though its text does not rule that out.
  bool is_starved(const plan::Rel& rel) const {
    bool starved = !rel.as<plan::Scan>() && !rel.as<plan::Previous>();
    plan::for_each_input(rel, [&](const plan::RelPtr& input) {
      starved = starved && (coverage_.counted(*analysis_.find(input.get())) & seen::yes) != 0;
    });
    if (const auto* filter = rel.as<plan::Filter>()) {
      const Flow& condition = analysis_.flow(*filter->condition);
      starved = starved && (!condition.reads.empty() || condition.counts || condition.timed);
    }
    return starved;
  }

  bool looks_far(const plan::WindowCall& call) const {
    const auto is_far = [](std::optional<long long> bound) {
      return bound && std::abs(static_cast<double>(*bound)) > small_count;
    };
    if (is_far(call.frame_start) || is_far(call.frame_end)) return true;
    if (call.kind == plan::WindowCall::Kind::Aggregate) return false;
    const size_t offset = call.kind == plan::WindowCall::Kind::Ntile ? 0 : 1;
    return offset < call.call.arguments.size() && is_large(analysis_.flow(*call.call.arguments[offset]));
  }

  static Doubt too_few_rows(Span span) { return doubt_at(span, "{} depends on more rows than the cases have"); }

  const InputAnalysis& analysis_;
  const std::vector<Site>& sites_;
  const Coverage& coverage_;
  const Suspects& suspects_;
};

}  // namespace

std::string excerpt(Span span) {
  return span ? fmt::format("`{}`", on_one_line(span.text(), 60)) : "a part of the statement";
}

Doubt doubt_at(Span span, std::string_view reason) { return {fmt::format(fmt::runtime(reason), excerpt(span)), span}; }

bool is_plainly_unreachable(const Harness& harness, const plan::Statement& statement, size_t clause) {
  const auto& merge = std::get<plan::Merge>(statement.node);
  const plan::Clause& own = merge.clauses[clause];
  // A test that reads no input always gives the same result, so one evaluation settles it.
  const auto never = [&](const plan::ExprPtr& test, Seen result) {
    return std::ranges::any_of(plan::conjuncts(test), [&](const plan::ExprPtr& part) {
      const SiteId id = *harness.analysis.find(part.get());
      const Flow& flow = harness.analysis.sites()[id].flow;
      const Seen tried = harness.coverage.tried(id);
      return flow.reads.empty() && !flow.counts && !flow.fresh && !flow.timed && tried != 0 && (tried & result) == 0;
    });
  };
  if (never(own.guard, seen::yes) || (own.match == plan::Match::Matched && never(merge.on, seen::yes))) return true;
  for (size_t i = 0; i < clause; ++i) {
    const plan::Clause& earlier = merge.clauses[i];
    if (earlier.match != own.match) continue;
    if (!earlier.guard && !execution(statement.dialect).tries_unconditional_clause_last) return true;
    if (earlier.guard && own.guard && plan::same_expr(*earlier.guard, *own.guard)) return true;
  }
  return false;
}

std::optional<Doubt> find_blind_spot(const Harness& harness, const Suspects& suspects) {
  const Inspector inspector(harness, suspects);
  for (SiteId id = 0; id < suspects.size(); ++id) {
    if (auto doubt = inspector.inspect(id)) return doubt;
  }
  return std::nullopt;
}

std::string blind_spot_in_gates(const Harness& harness, const plan::Statement& statement, Suspect gate) {
  if (statement.has_guesses) return "without DDL it is a guess which tables some columns belong to";
  const auto suspect = [&](const Site& site) { return site.gate ? gate : Suspect(); };
  return find_blind_spot(harness, transformed(harness.analysis.sites(), suspect)).value_or(Doubt()).reason;
}

}  // namespace mergelint::verify
