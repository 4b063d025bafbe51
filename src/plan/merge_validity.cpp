#include "plan/merge_validity.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plan/walk.hpp"
#include "syntax/print/style.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"

namespace mergelint::plan {
namespace {

using ast::Shorthand;

/// Removes the token and the blanks before it on its line.
Replacement removal(Span token) {
  const std::string_view text = token.fragment->text();
  while (token.begin > 0 && text[token.begin - 1] == ' ') --token.begin;
  return {token, ""};
}

std::optional<MergeForm> form_of(Shorthand shorthand) {
  switch (shorthand) {
    case Shorthand::None: return std::nullopt;
    case Shorthand::Star: return MergeForm::Star;
    case Shorthand::Bare: return MergeForm::NoColumns;
    case Shorthand::Row: return MergeForm::InsertRow;
    case Shorthand::AllByName: return MergeForm::AllByName;
    case Shorthand::ByName:
    case Shorthand::ByPosition: return MergeForm::ByNameOrPosition;
    case Shorthand::DefaultValues: return MergeForm::DefaultValues;
  }
  return std::nullopt;
}

bool scans_in_subquery(const Expr& condition) { return has_node<Scan>(condition); }

/// Subqueries are not entered.
void for_each_own_part(const Expr& expr, const std::function<void(const Expr&)>& visit) {
  visit(expr);
  for_each_operand(expr, [&](const ExprPtr& operand) { for_each_own_part(*operand, visit); });
}

class FaultFinder {
 public:
  FaultFinder(const Statement& statement, const Merge& merge, bool of_releases)
      : statement_(statement),
        merge_(merge),
        syntax_(*merge.syntax),
        dialect_(statement.dialect),
        of_releases_(of_releases) {}

  std::vector<MergeFault> find() {
    check_head();
    check_alias(syntax_.target);
    check_alias(syntax_.source);
    check_target();
    check_on();
    check_condition_parts();
    for (const ast::MergeClause& clause : syntax_.clauses) {
      check_condition(clause);
      check_action(clause);
      check_columns(clause);
    }
    check_clause_counts();
    check_tail();
    return std::move(faults_);
  }

 private:
  void note(MergeForm form, Span span, const std::vector<Replacement>& repair = {}) {
    const std::string_view engine = of_releases_ ? rejecting_releases(dialect_, form) : engine_name(dialect_);
    if (of_releases_ ? engine.empty() : !rejects(dialect_, form)) return;
    auto fault = std::ranges::find(faults_, form, &MergeFault::form);
    if (fault == faults_.end()) {
      fault = faults_.insert(fault, {form, fmt::format("{} {}", engine, objection(form)), span, {}});
    }
    fault->repair.insert(fault->repair.end(), repair.begin(), repair.end());
  }

  std::vector<syntax::Token> tokens(Span span) const { return syntax::scan(span, dialect_); }

  /// The first token after the span, in whatever text follows it.
  syntax::Token token_after(Span span) const {
    syntax::Scanner scanner({span.fragment, span.end, span.fragment->whole().end}, dialect_);
    syntax::Token token = scanner.next();
    while (token.kind == syntax::TokenKind::Comment) token = scanner.next();
    return token;
  }

  void check_head() {
    if (!syntax_.with.ctes.empty()) {
      const Span with = token_after(statement_.span.start()).span;
      note(MergeForm::LeadingWith, with);
      if (syntax_.with.recursive) note(MergeForm::RecursiveWith, with);
    } else if (of_releases_ && !rejecting_releases(dialect_, MergeForm::InnerWith).empty()) {
      check_inner_with();
    }
    if (syntax_.schema_evolution) note(MergeForm::SchemaEvolution, syntax_.keyword);
    if (syntax_.top) note(MergeForm::Top, syntax_.top->span);
    if (!syntax_.has_into) {
      note(MergeForm::NoInto, syntax_.keyword,
           {{syntax_.target.span.start(), syntax::in_case_of(syntax_.keyword, "INTO ", dialect_)}});
    }
    if (std::holds_alternative<ast::Derived>(syntax_.target.node)) note(MergeForm::QueryAsTarget, syntax_.target.span);
  }

  void check_target() {
    const ast::Relation& target = syntax_.target;
    if (merge_.form != LoadForm::Merge) return;
    if (target.alias) note(MergeForm::TargetAlias, target.alias->span);
    const auto* scan = merge_.source->as<Scan>();
    if (scan != nullptr && scan->table->id == merge_.target.table->id)
      note(MergeForm::TargetAsSource, merge_.source_span);
    if (!rejects(dialect_, MergeForm::DirtyReadOfTarget) || merge_.target_name == nullptr) return;
    const Span name = merge_.target_name->span;
    if (!name || name.fragment != merge_.source_span.fragment || name.end > merge_.source_span.begin) return;
    for (const syntax::Token& token : tokens({name.fragment, name.end, merge_.source_span.begin})) {
      if (token.spells("nolock") || token.spells("readuncommitted")) note(MergeForm::DirtyReadOfTarget, token.span);
    }
  }

  void check_condition_parts() {
    const auto check = [&](const ExprPtr& condition, MergeForm subquery_form) {
      if (!condition) return;
      for_each_own_part(*condition, [&](const Expr& part) {
        if (part.as<Subquery>()) note(subquery_form, part.span);
        if (is_draw(part)) note(MergeForm::RandomCondition, part.span);
      });
    };
    check(merge_.on, MergeForm::AnySubqueryInOn);
    const auto check_correlation = [&](const Expr& part) {
      const auto* subquery = part.as<Subquery>();
      // One over an array of the row itself is taken.
      if (subquery != nullptr && !subquery->correlated.empty() && scans_in_subquery(part) && !statement_.has_guesses)
        note(MergeForm::CorrelatedSubqueryInWhen, part.span);
    };
    for (const Clause& clause : merge_.clauses) {
      check(clause.guard, MergeForm::SubqueryInGuard);
      if (clause.guard) for_each_own_part(*clause.guard, check_correlation);
      for (const Assignment& assignment : clause.assignments) for_each_own_part(*assignment.value, check_correlation);
    }
  }

  /// A view's own WITH does not count.
  void check_inner_with() {
    walk(statement_, {.rel = [&](const Rel& rel) {
           const auto* shared = rel.as<Shared>();
           if (shared != nullptr && shared->definition->span && statement_.span.contains(shared->definition->span))
             note(MergeForm::InnerWith, rel.span);
         }});
  }

  void check_alias(const ast::Relation& relation) {
    if (!relation.alias || relation.span.contains(relation.alias->span)) return;
    if (rejects(dialect_, MergeForm::AliasWithAs)) {
      const Span next = token_after(relation.span).span;
      if (equals_ignoring_case(next.text(), "AS")) note(MergeForm::AliasWithAs, next, {removal(next)});
    }
    // Only a subquery's alias is checked: a table function may have a list of columns.
    if (!relation.column_aliases.empty() && relation.span.text().starts_with('(')) {
      note(MergeForm::AliasWithColumns,
           relation.column_aliases.front().span.through(relation.column_aliases.back().span));
    }
  }

  /// Whether one pair of brackets holds all of it, unlike `(a) AND (b)`.
  bool is_bracketed(Span condition) const {
    int depth = 0;
    for (const syntax::Token& token : tokens(condition)) {
      if (token.span.text() == "(") ++depth;
      if (token.span.text() == ")") --depth;
      if (depth == 0) return token.span.text() == ")" && token.span.end == condition.end;
    }
    return false;
  }

  void check_on() {
    if (!syntax_.on) return note(MergeForm::UsingColumns, syntax_.on_keyword);
    const Span on = syntax_.on->span;
    if (rejects(dialect_, MergeForm::UnbracketedOn) && !is_bracketed(on) &&
        !token_after(syntax_.on_keyword).placeholder) {
      note(MergeForm::UnbracketedOn, on, {{on.start(), "("}, {on.finish(), ")"}});
    }
    // Only scalar subqueries in ON are rejected: the engine may turn IN and EXISTS into joins.
    const auto check_subquery = [&](const Expr& part) {
      const auto* subquery = part.as<Subquery>();
      if (subquery != nullptr && subquery->kind == Subquery::Kind::Scalar && scans_in_subquery(part))
        note(MergeForm::SubqueryInOn, part.span);
    };
    if (rejects(dialect_, MergeForm::SubqueryInOn)) for_each_own_part(*merge_.on, check_subquery);
    if (rejects(dialect_, MergeForm::UpdateOfOnColumn)) check_updated_columns(*merge_.on);
  }

  /// Finds ON's columns that are updated. Oracle's check misses those in a subquery or a row comparison, so this does.
  void check_updated_columns(const Expr& expr) {
    const auto* read = expr.as<ColumnRef>();
    if (read == nullptr || read->guessed) {
      const bool is_row = expr.span && expr.span.text().starts_with('(') && expr.span != syntax_.on->span;
      if (!is_row) for_each_operand(expr, [&](const ExprPtr& operand) { check_updated_columns(*operand); });
      return;
    }
    for (const Clause& clause : merge_.clauses) {
      if (clause.action != Action::Update) continue;
      for (const Assignment& assignment : clause.assignments) {
        if (merge_.target.scan->columns[assignment.column] == read->id)
          note(MergeForm::UpdateOfOnColumn, assignment.span);
      }
    }
  }

  void check_condition(const ast::MergeClause& clause) {
    if (clause.match == ast::Match::NotMatchedBySource) note(MergeForm::BySource, clause.head);
    if (clause.by_target && rejects(dialect_, MergeForm::ByTarget)) {
      const std::vector<syntax::Token> words = tokens(clause.head);
      note(MergeForm::ByTarget, words[3].span.through(words[4].span), {removal(words[3].span), removal(words[4].span)});
    }
    if (clause.guard && !token_after(clause.head).placeholder) {
      note(clause.guard_is_where ? MergeForm::WhereGuard : MergeForm::AndGuard, clause.guard->span);
    }
    if (clause.delete_where) note(MergeForm::DeleteWhere, clause.delete_where->span);
  }

  void check_action(const ast::MergeClause& clause) {
    const bool has_target_row = clause.match != ast::Match::NotMatched;
    const bool changes = clause.action == ast::Action::Update || clause.action == ast::Action::Delete;
    if (changes && !has_target_row) note(MergeForm::ChangeOfMissingRow, clause.head);
    if (clause.action == ast::Action::Insert && has_target_row) note(MergeForm::InsertOfExistingRow, clause.head);
    if (clause.action == ast::Action::Delete && has_target_row) note(MergeForm::Delete, clause.span);
    if (clause.action == ast::Action::Nothing) note(MergeForm::DoNothing, clause.span);
    if (clause.action == ast::Action::Error) note(MergeForm::Error, clause.span);
  }

  void check_columns(const ast::MergeClause& clause) {
    if (const auto form = form_of(clause.shorthand); form && !syntax_.incomplete) note(*form, clause.span);
    if (!clause.excepted.empty()) note(MergeForm::StarExcept, clause.span);
    if (clause.overriding != ast::MergeClause::Overriding::None) note(MergeForm::Overriding, clause.span);
    if (clause.insert_columns.empty() && !clause.insert_values.empty() && !clause.incomplete) {
      note(MergeForm::ValuesWithoutColumns, clause.span);
    }
    for (const ast::QualifiedName& column : clause.insert_columns) check_qualifier(MergeForm::QualifiedInsert, column);
    for (const ast::Assignment& assignment : clause.assignments) {
      if (assignment.columns.size() > 1) note(MergeForm::SeveralColumnsAtOnce, assignment.span);
      for (const ast::QualifiedName& column : assignment.columns) check_qualifier(MergeForm::QualifiedSet, column);
    }
  }

  /// Reports a column that is qualified by the target's name. Any other qualifier is a column whose field is set.
  void check_qualifier(MergeForm form, const ast::QualifiedName& column) {
    if (column.parts.size() != 2) return;
    const std::string& qualifier = column.parts.front().key;
    const auto* table = std::get_if<ast::TableRef>(&syntax_.target.node);
    const bool names_target = (syntax_.target.alias && syntax_.target.alias->key == qualifier) ||
                              (table != nullptr && table->name.last().key == qualifier);
    if (!names_target || merge_.target.table->find_column(qualifier)) return;
    note(form, column.span, {{{column.span.fragment, column.span.begin, column.last().span.begin}, ""}});
  }

  void check_clause_counts() {
    const std::vector<ast::MergeClause>& clauses = syntax_.clauses;
    for (const ast::Match match : {ast::Match::Matched, ast::Match::NotMatched, ast::Match::NotMatchedBySource}) {
      std::vector<ast::Action> actions;
      bool covered = false;
      for (const ast::MergeClause& clause : clauses) {
        if (clause.match != match) continue;
        if (covered) {
          note(MergeForm::AfterUnconditional, clause.head);
          if (!clause.guard) note(MergeForm::SecondUnconditional, clause.head);
          continue;
        }
        covered = !clause.guard;
        if (!actions.empty()) note(MergeForm::SecondClauseOfAKind, clause.head);
        if (std::ranges::count(actions, clause.action) > 0) note(MergeForm::SecondClauseOfAnAction, clause.head);
        actions.push_back(clause.action);
      }
    }
    const auto late = std::ranges::is_sorted_until(merge_.clauses, {}, &Clause::match);
    if (late != merge_.clauses.end() && merge_.form == LoadForm::Merge) note(MergeForm::KindsOutOfOrder, late->head);
    const auto is_like_first = [&](const ast::MergeClause& clause) { return clause.match == clauses.front().match; };
    if (!clauses.empty() && !syntax_.incomplete && std::ranges::all_of(clauses, is_like_first)) {
      note(MergeForm::OnlyOneKindOfClause, clauses.front().head);
    }
  }

  void check_tail() {
    if (syntax_.remove_duplicates) note(MergeForm::RemoveDuplicates, syntax_.keyword);
    if (syntax_.returning)
      note(syntax_.returning->output ? MergeForm::Output : MergeForm::Returning, syntax_.returning->span);
    if (!rejects(dialect_, MergeForm::NoSemicolon) || syntax_.incomplete) return;
    // Only before another statement: a nested MERGE needs no semicolon, and a client may add the last one.
    const syntax::Token next = token_after(statement_.span);
    if (next.kind == syntax::TokenKind::Word && !next.placeholder) {
      note(MergeForm::NoSemicolon, syntax_.keyword, {{statement_.span.finish(), ";"}});
    }
  }

  const Statement& statement_;
  const Merge& merge_;
  const ast::Merge& syntax_;
  Dialect dialect_;
  bool of_releases_;
  std::vector<MergeFault> faults_;
};

std::vector<MergeFault> find_faults(const Statement& statement, bool of_releases) {
  const auto* merge = statement.as<Merge>();
  const bool is_written_as_merge = merge != nullptr && !merge->syntax->insert && merge->form != LoadForm::UpdateFrom;
  return is_written_as_merge ? FaultFinder(statement, *merge, of_releases).find() : std::vector<MergeFault>();
}

}  // namespace

std::vector<MergeFault> merge_faults(const Statement& statement) { return find_faults(statement, false); }
std::vector<MergeFault> release_faults(const Statement& statement) { return find_faults(statement, true); }

}  // namespace mergelint::plan
