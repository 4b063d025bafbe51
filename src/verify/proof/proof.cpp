#include "verify/proof/proof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/datetime/calendar.hpp"
#include "verify/compare/unmodelled.hpp"
#include "verify/proof/exhaustive.hpp"
#include "verify/proof/pairing.hpp"
#include "verify/proof/solver.hpp"

namespace mergelint::verify {
namespace {

using Role = Claims::Row::Role;

/// Whether its plan may leave out something that bears on the rows.
bool has_gaps(const plan::Statement& statement) {
  const auto* merge = statement.as<plan::Merge>();
  const auto is_guess = [](const plan::SetOperation& set) { return set.paired_by_guess; };
  return !statement.problems.empty() || plan::has_node<plan::SetOperation>(statement, is_guess) ||
         std::ranges::count(statement.unparsed, ast::Unparsed::Bearing::Anything, &ast::Unparsed::bearing) > 0 ||
         has_duplicate_key_hint(statement) ||
         (merge && (merge->schema_evolution || merge->incomplete ||
                    std::ranges::any_of(merge->clauses, &plan::Clause::incomplete)));
}

/// The statement's text around its edits, and that of its views. Throws if an edit touches what is not modelled.
std::vector<std::string_view> text_around(const plan::Statement& statement, std::vector<Span> edits,
                                          std::span<const plan::Problem> problems) {
  std::ranges::sort(edits, {}, [](Span edit) { return std::pair(edit.begin, UINT32_MAX - edit.end); });
  std::vector<std::string_view> pieces;
  need_alike(static_cast<bool>(statement.span));
  Span rest = statement.span;
  for (const Span edit : edits) {
    need_alike(statement.span.contains(edit));
    const auto touches = [&](Span gap) {
      return !gap || (gap.fragment == edit.fragment && gap.begin < edit.end && edit.begin < gap.end);
    };
    need_alike(std::ranges::none_of(problems, touches, &plan::Problem::span) &&
               std::ranges::none_of(statement.unparsed, touches, &ast::Unparsed::span));
    if (edit.end <= rest.begin) continue;
    need_alike(rest.contains(edit));
    pieces.push_back(trim(Span{rest.fragment, rest.begin, edit.begin}.text()));
    rest.begin = edit.end;
  }
  pieces.push_back(trim(rest.text()));
  for (const auto& definition : statement.definitions) pieces.push_back(definition->span.text());
  return pieces;
}

/// If a mistake is real, the engine rejects both statements. A column that the DDL lacks is reported only once, for all
/// the statements, and is then inferred.
std::set<std::string_view> messages_of(const plan::Statement& statement) {
  std::set<std::string_view> messages;
  for (const plan::Problem& problem : statement.problems) {
    if (!problem.lacking_table) messages.insert(problem.message);
  }
  return messages;
}

std::set<std::string> streams_of(const plan::Statement& statement) {
  std::set<std::string> ids;
  for (const catalog::TablePtr& table : statement.tables) {
    if (table->kind == catalog::Table::Kind::Stream) ids.insert(table->id);
  }
  return ids;
}

class Prover {
 public:
  Prover(const Premises& premises, Dialect dialect, Effort effort)
      : premises_(premises), theory_(dialect), effort_(effort) {}

  /// Each statement must do what its counterpart does, on any tables.
  void pair(const Program& a, const Program& b) {
    need_alike(a.is_atomic == b.is_atomic && a.forgets_commit == b.forgets_commit);
    for_each_pair(a.scratch, b.scratch, [&](const std::string& x, const std::string& y) { scratch_[y] = x; });
    for_each_pair(a.steps, b.steps, [&](const Program::Step& x, const Program::Step& y) {
      need_alike(x.kind == y.kind && x.skips_duplicate_check == y.skips_duplicate_check &&
                 !x.statement == !y.statement);
      for_each_pair(x.names, y.names, [&](const std::string& one, const std::string& other) {
        need_alike(one == (scratch_.contains(other) ? scratch_[other] : other));
      });
      if (x.statement) pair(*x.statement, *y.statement, &x == &a.steps.back(), !x.skips_duplicate_check);
    });
    need_alike(!written_.empty());
  }

  ProofAttempt conclude() {
    Formula& f = theory_.formula;
    attempt_.leads = tabulation_.leads;
    attempt_.write_alike = claims_.write_alike;
    // The solver reasons from types, which other DDL or another branch of a template would change.
    if ((doubts_types_ || effort_ == Effort::Replacement) && !claims_.differences.empty()) return attempt_;
    if (effort_ == Effort::Exhaustive && tabulation_.lemmas.empty()) return attempt_;
    const Node claim = f.all({f.any(claims_.differences), f.all(tabulation_.lemmas)});
    const Solution found = solve(f, claim);
    attempt_.lacks_solver = found.status == Solution::Status::NoSolver;
    if (found.status == Solution::Status::Impossible) {
      attempt_.proof = effort_ == Effort::Exhaustive ? Proof::Exhaustive : Proof::Solver;
      if (claims_.differences.empty()) attempt_.proof = Proof::Identical;
      if (attempt_.proof == Proof::Exhaustive || (attempt_.proof == Proof::Solver && theory_.moves_dates))
        attempt_.assumes.emplace_back("dates stay within the years 1 to 9999");
      if (attempt_.proof != Proof::Identical && theory_.computes_decimals && quirks(theory_.dialect).orders_nan &&
          semantics(theory_.dialect).unbounded_decimals)
        attempt_.assumes.emplace_back("no decimal is NaN");
    } else if (found.status == Solution::Status::Possible) {
      const Solution guided = solve(f, f.all({claim, f.all(theory_.guides)}));
      add_guesses(guided.status == Solution::Status::Possible ? guided : found);
    }
    return attempt_;
  }

 private:
  void pair(const plan::Statement& a, const plan::Statement& b, bool is_last, bool checks_duplicates) {
    need_alike(a.dialect == theory_.dialect && b.dialect == theory_.dialect && streams_of(a) == streams_of(b));
    PairingState state{theory_,  premises_, claims_, effort_ == Effort::Replacement || has_gaps(a) || has_gaps(b),
                       written_, scratch_,  is_last, checks_duplicates && premises_.environment.checks_duplicates};
    need_alike(messages_of(a) == messages_of(b));
    for (const plan::Statement* statement : {&a, &b}) {
      plan::walk(*statement, {.rel = [&](const plan::Rel& rel) {
        if (const auto* shared = rel.as<plan::Shared>()) ++state.readers[shared->definition.get()];
      }});
    }
    theory_.name_subquery = [&](const plan::Statement& owner, const plan::Subquery& query) {
      return name_subquery(state, owner, query);
    };
    claims_.edits.clear();
    Pairer pairer(state, claims_, a, b);
    pairer.pair_statements();
    if (effort_ == Effort::Exhaustive) tabulate(theory_, pairer.sides, tabulation_);
    if (const plan::Target* target = plan::target_of(a)) written_.insert(target->table->id);
    if (!state.is_literal) return;

    // One statement must be the other with some expressions replaced by equal ones.
    const auto edits = [&](size_t side) {
      return transformed(claims_.edits, [&](const Both<Span>& each) { return each[side]; });
    };
    std::vector<plan::Problem> problems = a.problems;
    std::ranges::copy(b.problems, std::back_inserter(problems));
    need_alike(text_around(a, edits(0), problems) == text_around(b, edits(1), problems));
    std::ranges::copy(claims_.edits, std::back_inserter(attempt_.edits));
    if (!problems.empty() && attempt_.assumes.empty())
      attempt_.assumes.push_back(fmt::format("what could not be run does the same in both: {}", problems[0].message));
    const auto is_unmodelled = [](const plan::Problem& problem) {
      return problem.kind == plan::Problem::Kind::Unmodelled;
    };
    doubts_types_ = doubts_types_ || !std::ranges::all_of(problems, is_unmodelled);
  }

  std::optional<Value> value_in(const Solution& solution, const Term& cell,
                                std::map<std::string, std::string>& texts) const {
    const auto null = solution.values.find(cell.null);
    if (null != solution.values.end() && null->second == "true") return Value();
    const auto found = solution.values.find(cell.variable);
    if (found == solution.values.end()) return std::nullopt;
    const TypeKind kind = cell.type.kind;
    if (kind == TypeKind::Boolean) return Value::boolean(found->second == "true");
    if (kind == TypeKind::Text)
      return Value::text(texts.try_emplace(found->second, fmt::format("t{}", texts.size())).first->second);
    std::optional<Decimal> number = parse_decimal(found->second);
    if (number) number = multiply(*number, cell.unit);
    if (number && is_numeric(kind)) return exact_value(trimmed(*number));
    if (number) number = rescale(*number, 0);
    if (!number || !is_datetime(kind) || digit_count(number->unscaled) > 18) return std::nullopt;
    return Value::timestamp(static_cast<int64_t>(number->unscaled));
  }

  /// A solution does not say whether the target row and the second source row play a part, so each way is a guess.
  void add_guesses(const Solution& solution) {
    std::map<std::string, std::string> texts;
    for (const auto& [text, variable] : theory_.texts) {
      if (solution.values.contains(variable)) texts[solution.values.at(variable)] = text;
    }
    const auto is_true = [&](Node node) {
      return node == Formula::yes || (solution.values.contains(node) && solution.values.at(node) == "true");
    };
    attempt_.guesses.resize(4);
    for (const Claims::Row& row : claims_.rows) {
      if (std::ranges::any_of(row.absent, is_true)) continue;
      const ProofAttempt::Row made{
          row.table_id, transformed(row.cells, [&](const Term& cell) { return value_in(solution, cell, texts); })};
      if (row.role != Role::SecondSource) attempt_.guesses[0].push_back(made);
      if (row.role == Role::Source) attempt_.guesses[1].push_back(made);
      if (row.role == Role::Target) attempt_.guesses[2].push_back(made);
      attempt_.guesses[3].push_back(made);
    }
  }

  const Premises& premises_;
  Theory theory_;
  Effort effort_;
  bool doubts_types_ = false;
  Claims claims_;
  Tabulation tabulation_;
  std::set<std::string> written_;
  std::map<std::string, std::string> scratch_;
  ProofAttempt attempt_;
};

}  // namespace

std::string_view proof_name(Proof proof) {
  switch (proof) {
    case Proof::Identical: return "identical";
    case Proof::Solver: return "solver";
    case Proof::Exhaustive: return "exhaustive";
    case Proof::None: break;
  }
  return "";
}

ProofAttempt prove(const Program& before, const Program& after, const Premises& premises, Effort effort) {
  if (unshared_syntax(before, after, true)) return {};
  try {
    Prover prover(premises, first_dialect({&before, 1}), effort);
    prover.pair(before, after);
    return prover.conclude();
  } catch (const SqlError&) {
    return {};
  }
}

}  // namespace mergelint::verify
