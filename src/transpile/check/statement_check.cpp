// Compares a statement with its translation on generated rows, each under its own engine's rules.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "dialect/semantics.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "transpile/check/read_back.hpp"
#include "transpile/check/row_equality.hpp"
#include "transpile/json/assumptions.hpp"
#include "transpile/statements.hpp"
#include "value/collation.hpp"
#include "value/function.hpp"
#include "value/functions/families.hpp"
#include "value/unicode.hpp"

namespace mergelint::transpile {
namespace {

using verify::Outcome;

/// For a statement that reads no table.
constexpr size_t cases_for_constants = 20;

/// Values that one case in so many holds are ordinary.
constexpr size_t ordinary_share = 3;

bool are_same(const Outcome& a, const Outcome& b) {
  return !a.error && !b.error && std::ranges::equal(a.tables, b.tables, are_same_rows) &&
         std::ranges::equal(a.returned, b.returned, are_same_rows);
}

/// With NULL for each empty text, and with no text ending in blanks, as far as each is asked for.
Outcome levelled(Outcome outcome, bool drops_empty, bool drops_padding) {
  for (std::vector<engine::Rows>* group : {&outcome.tables, &outcome.returned}) {
    for (engine::Rows& rows : *group) {
      for (size_t i = 0; i < rows.size(); ++i) {
        for (Value& cell : rows.edit(i)) {
          if (cell.kind() != TypeKind::Text) continue;
          if (drops_padding) cell = Value::text(without_trailing_blanks(cell.as_text()));
          if (drops_empty && cell.as_text().empty()) cell = Value();
        }
      }
    }
  }
  return outcome;
}

/// An error that comes from the size of the new engine's numbers, from the texts that it can convert, or from its not
/// knowing infinity.
bool is_about_values(const SqlError& error) {
  return error.code == ErrorCode::DivisionByZero || error.code == ErrorCode::Conversion;
}

/// Decides which differences are the engines' own, and not the translation's.
class Judge {
 public:
  Judge(const Job& job, const plan::Statement& original) : job_(job), json_(original, job.to) {
    const TextComparison before = text_comparison(job.from, {TypeKind::Text});
    const TextComparison after = text_comparison(job.to, {TypeKind::Text});
    blurred_ = {.ignores_case = before.ignores_case != after.ignores_case,
                .ignores_trailing_blanks = before.ignores_trailing_blanks != after.ignores_trailing_blanks};
    loses_empty_ = semantics(job.to).empty_string_is_null && !semantics(job.from).empty_string_is_null;
    for (const catalog::TablePtr& table : original.tables) {
      tables_.push_back(table);
      for (const catalog::Column& column : table->columns) {
        blurred_.ignores_case |= !column.type.collation.empty() && text_comparison(job.from, column.type).ignores_case;
        blurred_.ignores_trailing_blanks |= column.type.padded;
        has_padding_ |= column.type.padded;
      }
    }
    plan::walk(original, {.expr = [&](const plan::Expr& expr) {
                 const auto* constant = expr.as<plan::Constant>();
                 if (constant == nullptr || constant->value.kind() != TypeKind::Text) return;
                 constants_.emplace(comparison_key(constant->value, blurred_).as_text(), constant->value.as_text());
                 spells_empty_ = spells_empty_ || constant->value.as_text().empty();
               }});
  }

  bool may_blame_texts() const { return loses_empty_ || !blurred_.is_exact(); }
  void blame_texts() {
    blames_texts_ = true;
    failures_ = 0;
  }
  size_t failures() const { return failures_; }
  const std::string& failure() const { return failure_; }

  std::string text_warning() const {
    if (loses_empty_)
      return fmt::format(
          "{} takes an empty text for NULL, and results differ where a table holds one or a function gives one",
          job_.to);
    return fmt::format("results differ where texts are alike but for {}, which {} and {} compare differently",
                       !blurred_.ignores_case ? "trailing blanks" : "case or trailing blanks", job_.from, job_.to);
  }

  bool excuses(const engine::Database& rows, std::span<const Outcome> before, std::span<const Outcome> after) {
    // What should happen where the original fails is not defined, and duplicate matches have a warning of their own.
    if (std::ranges::any_of(before, [](const Outcome& outcome) { return outcome.error.has_value(); })) return true;
    if ((blames_texts_ && holds_doubtful_texts(rows)) || (job_.divides_roughly && holds_large_numbers(rows)))
      return true;
    if (holds(rows, [&](const Value& cell, const Type&) { return json_.covers(cell); })) return true;
    return std::ranges::all_of(after, [&](const Outcome& outcome) {
      if (outcome.error && json_.covers(*outcome.error)) return true;
      if (outcome.error && is_about_values(*outcome.error) && failures_++ == 0) failure_ = outcome.error->what();
      if (outcome.error) return outcome.error->code == ErrorCode::MultiMatch || is_about_values(*outcome.error);
      // An empty text that the statement spells out is no accident of the data.
      const bool may_lose_empty = blames_texts_ && loses_empty_ && !spells_empty_;
      // The blanks that fill a CHAR belong to its type, which not every engine has.
      const bool may_lose_padding = blames_texts_ && has_padding_;
      const auto level = [&](const Outcome& each) { return levelled(each, may_lose_empty, may_lose_padding); };
      return std::ranges::any_of(before, [&](const Outcome& own) {
        return may_lose_empty || may_lose_padding ? are_same(level(own), level(outcome)) : are_same(own, outcome);
      });
    });
  }

 private:
  bool holds_large_numbers(const engine::Database& database) const {
    // With six places, this is where a float's digits run out.
    constexpr double large = 1e9;
    return holds(database, [](const Value& cell, const Type&) {
      return is_numeric(cell.kind()) && std::abs(cell.as_double()) > large;
    });
  }

  bool holds_doubtful_texts(const engine::Database& database) const {
    std::map<std::string, std::string> spellings;
    const auto clashes = [&](const Value& text) {
      const std::string key(comparison_key(text, blurred_).as_text());
      if (const auto constant = constants_.find(key); constant != constants_.end())
        return constant->second != text.as_text();
      return spellings.emplace(key, text.as_text()).first->second != text.as_text();
    };
    const auto is_uncertain = [&](const Value& text, const Type& type) {
      const bool is_blank = text.as_text().find_first_not_of(' ') == std::string_view::npos;
      // Every CHAR may end in blanks and every UUID have capitals, which would excuse all cases.
      const bool has_capital = blurred_.ignores_case && type.name.empty() && to_lower(text.as_text()) != text.as_text();
      return clashes(text) || has_capital || (loses_empty_ && is_blank) ||
             (blurred_.ignores_trailing_blanks && !type.padded && text.as_text().ends_with(' '));
    };
    return holds(database, [&](const Value& cell, const Type& type) {
      return std::ranges::any_of(texts_in(cell), [&](const Value& text) {
        return is_uncertain(text, cell.kind() == TypeKind::Text ? type : Type{});
      });
    });
  }

  template <class Test>
  bool holds(const engine::Database& database, const Test& test) const {
    for (const catalog::TablePtr& table : tables_) {
      const engine::Rows rows = database.rows(table->id);
      for (size_t i = 0; i < rows.size(); ++i) {
        for (size_t column = 0; column < std::min(rows.width(), table->columns.size()); ++column) {
          if (test(rows[i][column], table->columns[column].type)) return true;
        }
      }
    }
    return false;
  }

  const Job& job_;
  JsonAssumptions json_;
  TextComparison blurred_;
  bool loses_empty_ = false;
  bool has_padding_ = false;
  bool blames_texts_ = false;
  std::vector<catalog::TablePtr> tables_;
  /// The statement's texts: the first spelling of each, by its blurred form.
  std::map<std::string, std::string> constants_;
  bool spells_empty_ = false;
  std::string failure_;
  size_t failures_ = 0;
};

verify::Comparison compare(const plan::Statement& original, const Counterpart& translation, Judge& judge,
                           size_t cases) {
  const auto* insert = original.as<plan::Insert>();
  const bool reads_rows = insert == nullptr || plan::has_node<plan::Scan>(*insert->rows);
  verify::CompareOptions options{.budget = reads_rows ? cases : std::min(cases, cases_for_constants)};
  options.excuses = [&](const engine::Database& rows, auto before, auto after) {
    return judge.excuses(rows, before, after);
  };
  options.premises.environment.time_zone = TimeZone();
  return verify::compare(verify::Program::of(original), translation.program(), options);
}

/// One whose DDL is in doubt may gain columns as the translation is bound. No rows then fit both. Null if there is
/// none.
catalog::TablePtr reshaped_table(const plan::Statement& original, const verify::Program& translation) {
  for (const auto& step : translation.steps) {
    for (const catalog::TablePtr& table : step.statement->tables) {
      const auto own = std::ranges::find(original.tables, table->id, &catalog::Table::id);
      if (own != original.tables.end() && (*own)->columns.size() != table->columns.size()) return *own;
    }
  }
  return nullptr;
}

bool draws_values(const plan::Statement& statement) {
  const auto is_random = [](const plan::Call& call) { return call.function->has(IsRandom | functions::RunOnly); };
  return plan::has_node<plan::Opaque>(statement) || plan::has_node<plan::Call>(statement, is_random);
}

}  // namespace

Check check_translation(Job& job, const plan::BindRequest& request, std::span<const std::string> translation) {
  const plan::Statement original = plan::bind(request);
  const Span place = job.found().keyword;
  std::optional<Counterpart> counterpart;
  try {
    counterpart.emplace(job, original, translation, false);
  } catch (const SqlError& error) {
    refuse(place, "the translation could not be read back: {}", error.what());
  }
  const std::optional<plan::Problem> fault = counterpart->fault();
  // The tables of the translation have each column that was guessed for them, so two may have one.
  if (original.has_guesses && fault && fault->cause == plan::Problem::Cause::Ambiguous)
    return {.reason = "without DDL it is a guess which table each bare name belongs to"};
  if (fault) refuse(place, "the translation would be invalid: {}", fault->message);
  if (job.options.cases == 0) return {.reason = "it was not asked for"};

  if (const catalog::TablePtr table = reshaped_table(original, counterpart->program()))
    return {.reason = fmt::format("the columns of {} are not certain", table->name)};
  job.has_drawn_values = job.has_drawn_values || draws_values(original);
  Judge judge(job, original);
  verify::Comparison found = compare(original, *counterpart, judge, job.options.cases);
  if (found.verdict == verify::Verdict::Different && judge.may_blame_texts()) {
    judge.blame_texts();
    found = compare(original, Counterpart(job, original, translation, true), judge, job.options.cases);
    if (found.verdict != verify::Verdict::Different) job.note(place, "{}", judge.text_warning());
  }
  // An error on odd values is loud, and can be told of. One on ordinary values is a wrong translation.
  if (judge.failures() * ordinary_share > found.cases && found.verdict != verify::Verdict::Different) {
    refuse(place, "{} would fail where {} does not: {}", job.to, job.from, judge.failure());
  }
  if (judge.failures() > 0) {
    job.differ(Difference::NewErrors, place, "on some rows {} fails where {} does not: {}", job.to, job.from,
               judge.failure());
  }
  if (found.verdict != verify::Verdict::Different)
    return {found.verdict == verify::Verdict::Same, found.cases, found.reason};
  if (job.expected_difference) {
    return {false, found.cases,
            fmt::format("it gives other rows in some cases, which `{}` may explain",
                        facts_of(*job.expected_difference).name)};
  }
  if (draws_values(original))
    return {false, found.cases, "it draws new values, or calls a function that is not modelled"};
  job.remarks.push_back({Remark::Level::Refusal,
                         fmt::format("no translation was found that does the same on {}", engine_name(job.to)),
                         place,
                         {},
                         std::move(found.counterexample)});
  return {};
}

}  // namespace mergelint::transpile
