#include "verify/compare/unmodelled.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "dialect/execution.hpp"
#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "dialect/type_names.hpp"
#include "dialect/word_list.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ascii.hpp"
#include "value/datetime/calendar.hpp"
#include "value/function.hpp"
#include "verify/compare/difference.hpp"
#include "verify/compare/fingerprint.hpp"

namespace mergelint::verify {
namespace {

using Bearing = ast::Unparsed::Bearing;

/// Whether the result depends on time zone rules that cases cover poorly: daylight saving, or a value's own offset.
bool needs_every_zone(const plan::Expr& expr, Dialect dialect) {
  if (const auto* cast = expr.as<plan::Cast>()) {
    const Type& from = cast->operand->type;
    const bool changes_zone = from.zoned != expr.type.zoned || from.local != expr.type.local;
    return semantics(dialect).session_zone != SessionZone::UsuallyUtc && !cast->implicit && changes_zone &&
           from.kind == TypeKind::Timestamp && expr.type.kind == TypeKind::Timestamp;
  }
  const auto* call = expr.as<plan::Call>();
  if (call == nullptr) return false;
  const bool is_arithmetic =
      expr.type.zoned && call->arguments.size() > 1 &&
      std::ranges::any_of(call->arguments, [](const plan::ExprPtr& each) { return each->type.zoned; });
  return call->function->has(NamesZone) ||
         (is_arithmetic && semantics(dialect).session_zone != SessionZone::UsuallyUtc);
}

/// Whether the column's boolean type is only a guess from its use, and it is compared with more than TRUE or FALSE.
bool is_guessed_truth(const plan::Expr& column, const plan::Expr& other) {
  const bool is_plain = other.span && is_listed("true false", to_lower(other.span.text()));
  return !column.type_known && column.type.kind == TypeKind::Boolean && !is_plain;
}

/// Values that the engine calls equal may still differ when stored: in a type that is not modelled, such as CITEXT, or
/// in their offsets, which matters to a test for a change.
bool has_loose_equality(const plan::Compare& test, Dialect dialect) {
  const Type& type = test.left->type;
  const bool keeps_zone = type.zoned && !type.local && semantics(dialect).kept_zone != KeptZone::None;
  const bool tests_change = test.op == plan::CompareOp::NotEqual || test.op == plan::CompareOp::Distinct;
  return type.kind == TypeKind::Other || (keeps_zone && tests_change && test.right->as<plan::Constant>() == nullptr);
}

const plan::Expr& as_written(const plan::Expr& operand) {
  const auto* cast = operand.as<plan::Cast>();
  return cast != nullptr && cast->implicit ? *cast->operand : operand;
}

/// Whether the engine may compute a sum or a product in a narrower type than the executor.
bool may_stay_narrow(const plan::Expr& expr) {
  if (!expr.calls(Fn::Add, Fn::Subtract, Fn::Multiply) || expr.type.kind != TypeKind::Integer) return false;
  // A literal beside a narrow value takes its type there, even within a CASE or a COALESCE.
  const auto is_chosen = [](const plan::ExprPtr& each) { return each->as<plan::Case>() || each->as<plan::Coalesce>(); };
  const auto is_narrow = [&](const plan::Expr& part) {
    return part.type_known && part.type.kind == TypeKind::Integer && part.type.precision < expr.type.precision &&
           part.as<plan::Constant>() == nullptr;
  };
  return std::ranges::any_of(expr.as<plan::Call>()->arguments, [&](const plan::ExprPtr& each) {
    return is_narrow(as_written(*each)) || (is_chosen(each) && plan::any_expr(*each, is_narrow));
  });
}

/// Whether two decimals are compared in a type that cannot hold both, so that the comparison itself can fail.
bool compares_too_many_digits(const plan::Expr& expr) {
  constexpr int most_digits = 38;
  const auto* test = expr.as<plan::Compare>();
  if (test == nullptr) return false;
  int whole = 0;
  int places = 0;
  for (const plan::ExprPtr& side : {test->left, test->right}) {
    const plan::Expr& operand = as_written(*side);
    if (!operand.type_known || operand.as<plan::Constant>() != nullptr || !is_exact(operand.type.kind)) return false;
    const int scale = std::max<int>(operand.type.scale, 0);
    whole = std::max(whole, operand.type.precision - scale);
    places = std::max(places, scale);
  }
  return whole + places > most_digits;
}

/// Whether a bound is the last microsecond of a second. The executor has no later time in it, but an engine may.
bool is_last_microsecond(const plan::Expr& expr) {
  const auto* constant = expr.as<plan::Constant>();
  return constant != nullptr && constant->value.kind() == TypeKind::Timestamp &&
         (constant->value.as_micros() + 1) % micros_per_second == 0;
}

/// Whether it is made of constants, and fails.
bool is_failing_constant(const plan::Expr& expr, Dialect dialect) {
  if (!expr.calls(Fn::Add, Fn::Subtract, Fn::Multiply, Fn::Divide, Fn::Remainder) || !is_exact(expr.type.kind))
    return false;
  const auto is_known = [&](const plan::ExprPtr& each) { return plan::constant_value(*each, dialect).has_value(); };
  const auto is_literal = [](const plan::ExprPtr& each) { return each->as<plan::Constant>() != nullptr; };
  const std::vector<plan::ExprPtr>& operands = expr.as<plan::Call>()->arguments;
  return is_literal(operands.back()) && std::ranges::all_of(operands, is_known) && !plan::constant_value(expr, dialect);
}

/// Whether ON CONFLICT may fail on a value that it would not store. The search looks for a NULL there, but not for one
/// that a CHECK or the column's type refuses.
bool may_refuse_unstored_row(const plan::Merge& merge, Dialect dialect) {
  if (!merge.conflict || execution(dialect).conflicts != ConflictRule::RowByRow) return false;
  const plan::Clause& action = merge.clauses.front();
  const auto& proposed = *merge.source->as<plan::Project>();
  const auto may_not_fit = [&](const plan::Assignment& given) {
    const auto* read = given.value->as<plan::ColumnRef>();
    const auto stores_it = [&](const plan::Assignment& set) {
      return set.column == given.column && plan::same_expr(*set.value, *given.value);
    };
    if (read == nullptr || (!action.guard && std::ranges::any_of(action.assignments, stores_it))) return false;
    const plan::Expr& value = *proposed.values[*plan::find_position(merge.source->columns, read->id)];
    const catalog::Column& column = merge.target.table->columns[given.column];
    return !value.as<plan::Constant>() && column.type_known && (value.as<plan::Cast>() || value.type != column.type);
  };
  return !merge.target.checks.empty() || std::ranges::any_of(merge.clauses.back().assignments, may_not_fit);
}

/// A COLLATE outranks a column's collation, even where it only repeats one. An item of IN may give its own to all.
const plan::Expr* collation_giver(const plan::Expr& expr) {
  if (const auto* list = expr.as<plan::InList>()) {
    for (const plan::ExprPtr& item : list->items) {
      if (!item->type.collation.empty() && item->type.collation != list->operand->type.collation) return item.get();
    }
  }
  const auto* cast = expr.as<plan::Cast>();
  const bool is_written = cast != nullptr ? !cast->implicit : expr.as<plan::Constant>() != nullptr;
  return is_written && !expr.type.collation.empty() ? &expr : nullptr;
}

/// Whether a cast that seems to change nothing may take a column out of a type with rules of its own, such as MONEY.
bool leaves_approximate_type(const plan::Expr& expr, const plan::Statement& statement) {
  const auto* cast = expr.as<plan::Cast>();
  if (cast == nullptr || cast->implicit || !cast->approximate_type.empty() || cast->operand->as<plan::Constant>() ||
      !is_widening_cast(cast->operand->type, expr.type))
    return false;
  const auto may_be_it = [&](const catalog::Column& column) {
    return column.type == cast->operand->type && is_approximate_type(statement.dialect, column.type_name, false);
  };
  return std::ranges::any_of(
      statement.tables, [&](const catalog::TablePtr& table) { return std::ranges::any_of(table->columns, may_be_it); });
}

struct Trait {
  enum class Kind { Quirk, Approximation, GuessedType } kind{};
  std::string name;
  /// Uses are the same only if these are, in any order.
  std::vector<const plan::Expr*> parts;
};

std::optional<Trait> trait_of(const plan::Expr& expr, const plan::Statement& statement) {
  using enum Trait::Kind;
  const Dialect dialect = statement.dialect;
  const auto* test = expr.as<plan::Compare>();
  const auto* cast = expr.as<plan::Cast>();
  const auto* call = expr.as<plan::Call>();
  const auto of_operands = [&](Trait::Kind kind, std::string name) {
    Trait trait{kind, std::move(name)};
    plan::for_each_operand(expr, [&](const plan::ExprPtr& operand) { trait.parts.push_back(operand.get()); });
    return trait;
  };
  if (quirks(dialect).narrow_arithmetic && (may_stay_narrow(expr) || compares_too_many_digits(expr)))
    return of_operands(Quirk, fmt::format("width {}", call != nullptr ? call->function->name : ""));
  if (quirks(dialect).folds_constants && is_failing_constant(expr, dialect)) return Trait{Quirk, "failure"};
  if (test != nullptr && plan::any_expr(expr, is_last_microsecond)) return of_operands(Quirk, "microseconds");
  if (const plan::Expr* part = collation_giver(expr)) return Trait{Quirk, "collation " + part->type.collation};
  if (leaves_approximate_type(expr, statement)) return of_operands(Quirk, "cast " + type_sql(dialect, expr.type));

  if (const auto* next = expr.as<plan::NextValue>()) return Trait{Approximation, "sequence " + next->sequence};
  if (cast != nullptr && !cast->implicit && !cast->operand->type_known &&
      cast->operand->as<plan::Constant>() == nullptr)
    return of_operands(GuessedType, type_sql(dialect, expr.type));
  if (test != nullptr && (is_guessed_truth(*test->left, *test->right) || is_guessed_truth(*test->right, *test->left)))
    return of_operands(GuessedType, "truth");
  if (test != nullptr && has_loose_equality(*test, dialect)) return of_operands(Approximation, "equality");
  const auto text = [&] {
    const bool is_short = expr.span && !expr.as<plan::ColumnRef>() && expr.span.text().size() < 200;
    std::string words = is_short ? to_lower(expr.span.text()) : "";
    std::erase_if(words, is_space);
    return words;
  };
  if (needs_every_zone(expr, dialect)) return Trait{Approximation, "zone " + text()};
  if (call != nullptr && expr.type.kind == TypeKind::Timestamp && call->function->volatility == Volatility::Clock)
    return Trait{Approximation, fmt::format("{} {}", call->function->name, call->arguments.empty() ? "" : text())};
  const auto* constant = expr.as<plan::Constant>();
  if (cast != nullptr && !cast->approximate_type.empty()) return Trait{Approximation, cast->approximate_type};
  if (constant != nullptr && !constant->approximate_type.empty())
    return Trait{Approximation, constant->approximate_type};
  const std::string words = constant != nullptr ? text() : "";
  const bool is_wide = std::ranges::any_of(words, [](char c) { return (static_cast<unsigned char>(c) & 0x80U) != 0; });
  return is_wide && words.starts_with("n'") ? std::optional(Trait{Approximation, words}) : std::nullopt;
}

/// A program's uses of traits, each with its text. A use is a trait in a place.
class Uses {
 public:
  using Use = std::tuple<Trait::Kind, std::string, uint64_t, std::string>;
  std::map<Use, Span> found;

  explicit Uses(const Program& program) : program_(program) {
    for (const plan::Statement* statement : program.statements()) {
      add_expressions(*statement);
      if (const auto* merge = statement->as<plan::Merge>()) add_merge(*statement, *merge);
      if (const auto* query = statement->as<plan::Query>()) add_order(*query->rows);
      if (has_duplicate_key_hint(*statement)) found[{Trait::Kind::Approximation, "dupkey", 0, ""}] = statement->span;
    }
  }

 private:
  using Exprs = std::set<const plan::Expr*>;

  /// Returned rows are compared in any order.
  void add_order(const plan::Rel& rows) {
    if (const auto* project = rows.as<plan::Project>()) return add_order(*project->input);
    const auto* sort = rows.as<plan::Sort>();
    for (size_t i = 0; sort != nullptr && i < sort->keys.size(); ++i) {
      const plan::SortKey& key = sort->keys[i];
      const std::string name = fmt::format("order {} {} {}", i, key.descending, key.nulls_first);
      found[{Trait::Kind::Approximation, name, print_of(*key.value), ""}] = rows.span;
    }
  }

  void add_merge(const plan::Statement& statement, const plan::Merge& merge) {
    const catalog::Table& table = *merge.target.table;
    if (merge.schema_evolution) found[{Trait::Kind::Approximation, "evolution", 0, table.id}] = statement.span;
    if (may_refuse_unstored_row(merge, statement.dialect))
      found[{Trait::Kind::Approximation, "proposed row", 0, table.id}] = merge.clauses.front().head;
    size_t updates = 0;
    for (const plan::Clause& clause : merge.clauses) {
      if (clause.action != plan::Action::Update) continue;
      updates += clause.match == plan::Match::Matched ? 1 : 0;
      for (const plan::Assignment& set : clause.assignments) {
        const std::string& column = table.columns[set.column].key;
        const auto holds = [&](const catalog::Key& key) { return std::ranges::count(key.columns, column) > 0; };
        if (quirks(statement.dialect).reinserts_on_key_update && std::ranges::any_of(table.keys, holds))
          found[{Trait::Kind::Quirk, "key " + column, clause.guard ? print_of(*clause.guard) : 0,
                 fmt::format("{} {}", table.id, static_cast<int>(clause.match))}] =
              set.value->span ? set.value->span : clause.span;
      }
    }
    if (updates > 1 && quirks(statement.dialect).applies_every_clause)
      found[{Trait::Kind::Quirk, "updates", updates, table.id}] = statement.span;
  }

  void add_expressions(const plan::Statement& statement) {
    traits_.clear();
    plan::walk(statement, {.expr = [&](const plan::Expr& expr) {
                 if (auto trait = trait_of(expr, statement)) traits_.emplace(&expr, *std::move(trait));
               }});
    if (traits_.empty()) return;

    makers_.assign(statement.columns.size(), {});
    copies_.assign(statement.columns.size(), {});
    reached_.clear();
    placed_.clear();
    std::vector<plan::ExprPtr> choosers;
    plan::walk(statement, {.rel = [&](const plan::Rel& rel) {
                 const auto* project = rel.as<plan::Project>();
                 if (project == nullptr)
                   plan::for_each_expr(rel, [&](const plan::ExprPtr& expr) { choosers.push_back(expr); });
                 for (size_t i = 0; i < rel.columns.size(); ++i) {
                   if (project != nullptr) makers_[rel.columns[i]] = project->values[i].get();
                   if (!rel.as<plan::Shared>() && !rel.as<plan::SetOperation>()) continue;
                   plan::for_each_input(rel, [&](const plan::RelPtr& input) {
                     if (i < input->columns.size()) copies_[rel.columns[i]].push_back(input->columns[i]);
                   });
                 }
               }});
    if (const auto* update = statement.as<plan::Update>()) choosers.push_back(update->where);
    if (const auto* removal = statement.as<plan::Delete>()) choosers.push_back(removal->where);
    if (const auto* merge = statement.as<plan::Merge>()) {
      choosers.push_back(merge->on);
      for (const plan::Clause& clause : merge->clauses) {
        for (const plan::ExprPtr& test : {clause.guard, clause.delete_where})
          place(test.get(),
                fmt::format("guard {} {}", static_cast<int>(clause.match), static_cast<int>(clause.action)));
      }
    }
    for (const auto& [table_id, set] : assignments_of({&statement})) {
      const bool is_scratch = std::ranges::count(program_.scratch, table_id) > 0;
      place(set.value.get(), is_scratch ? "rows" : fmt::format("{} {}", table_id, set.column));
    }
    for (const plan::ExprPtr& expr : choosers) place(expr.get(), "rows");
    for (const auto& entry : traits_) {
      if (!placed_.contains(entry.first)) place(entry.first, "rows");
    }
  }

  void place(const plan::Expr* root, const std::string& where) {
    if (root == nullptr) return;
    for (const plan::Expr* expr : reached(*root)) {
      const Trait& trait = traits_.at(expr);
      uint64_t print = 0;
      for (const plan::Expr* part : trait.parts) print += print_of(*part);
      Span& span = found[{trait.kind, trait.name, print, where}];
      if (!span || (expr->span && expr->span.begin < span.begin)) span = expr->span;
      placed_.insert(expr);
    }
  }

  /// The expressions with traits that its value is made from.
  const Exprs& reached(const plan::Expr& expr) {
    const auto [known, is_new] = reached_.try_emplace(&expr);
    Exprs& own = known->second;
    if (!is_new) return own;
    const auto add = [&](const plan::Expr& part) { std::ranges::copy(reached(part), std::inserter(own, own.end())); };
    if (traits_.contains(&expr)) own.insert(&expr);
    plan::for_each_operand(expr, [&](const plan::ExprPtr& operand) { add(*operand); });
    std::vector<plan::ColumnId> columns;
    if (const auto* column = expr.as<plan::ColumnRef>()) columns = {column->id};
    if (const auto* subquery = expr.as<plan::Subquery>()) columns = subquery->query->columns;
    for (size_t i = 0; i < columns.size(); ++i) {
      if (makers_[columns[i]] != nullptr) add(*makers_[columns[i]]);
      for (const plan::ColumnId from : copies_[columns[i]]) {
        if (std::ranges::count(columns, from) == 0) columns.push_back(from);
      }
    }
    return own;
  }

  uint64_t print_of(const plan::Expr& expr) {
    if (!prints_) prints_.emplace(program_);
    return prints_->has_part(&expr) ? prints_->of(&expr) : 0;
  }

  const Program& program_;
  std::optional<Fingerprints> prints_;
  // Of the statement at hand.
  std::map<const plan::Expr*, Trait> traits_;
  std::map<const plan::Expr*, Exprs> reached_;
  Exprs placed_;
  /// For each column, the expression that computes it, or the columns that it copies.
  std::vector<const plan::Expr*> makers_;
  std::vector<std::vector<plan::ColumnId>> copies_;
};

bool is_translation(const Program& before, const Program& after) {
  return first_dialect({&before, 1}) != first_dialect({&after, 1});
}

}  // namespace

std::optional<Doubt> unshared_syntax(const Program& before, const Program& after, bool have_one_plan) {
  std::map<std::string_view, std::pair<int, const ast::Unparsed*>> balance;
  for (const Program* program : {&before, &after}) {
    for (const plan::Statement* statement : program->statements()) {
      for (const ast::Unparsed* part : statement->unparsed) {
        if (is_translation(before, after) && part->bearing == Bearing::Hint) continue;
        balance[part->words] = {balance[part->words].first + (program == &before ? 1 : -1), part};
      }
    }
  }
  for (const auto& [words, entry] : balance) {
    const auto& [surplus, part] = entry;
    if (surplus != 0 || (part->bearing == Bearing::Anything && !have_one_plan))
      return doubt_at(part->span, "{} is not modelled");
  }
  return std::nullopt;
}

bool has_duplicate_key_hint(const plan::Statement& statement) {
  return statement.span && to_lower(statement.span.text()).find("_dupkey_") != std::string::npos;
}

UnsharedTrait unshared_trait(const Program& before, const Program& after) {
  // A translation spells all these in its own way, and remarks on them itself.
  if (is_translation(before, after)) return {};
  std::map<Uses::Use, Span> alone = Uses(before).found;
  const Uses others(after);
  for (const auto& [use, span] : others.found) {
    if (alone.erase(use) == 0) alone.emplace(use, span);
  }
  if (alone.empty()) return {};
  // Quirks sort first.
  const Trait::Kind kind = std::get<Trait::Kind>(alone.begin()->first);
  const char* reason = kind == Trait::Kind::GuessedType ? "without DDL it is a guess what {} changes"
                                                        : "only one side has {}, whose effect is not modelled in full";
  return {doubt_at(alone.begin()->second, reason), kind == Trait::Kind::Quirk};
}

}  // namespace mergelint::verify
