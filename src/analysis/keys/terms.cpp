#include "analysis/keys/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_set>

#include "analysis/expression.hpp"
#include "dialect/semantics.hpp"
#include "plan/walk.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"
#include "value/aggregate.hpp"
#include "value/collation.hpp"

namespace mergelint::analysis::keys {
namespace {

using Kind = Term::Kind;
using plan::CompareOp;

constexpr size_t longest_list = 16;

template <class Number>
void append_bytes(std::string& text, Number number) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  text.append(bytes.data(), bytes.size());
}

std::string label_of(const void* address) {
  std::string label;
  append_bytes(label, address);
  return label;
}

bool is_plain(const Type& type) { return type.collation.empty() && !type.padded; }

std::string label_of(const Type& type) {
  return fmt::format("{} {} {} {} {} {} {} {} {}", kind_name(type.kind), type.precision, type.scale, type.padded,
                     type.zoned, type.local, type.narrow, type.collation, type.name);
}

Term condition(Kind kind, std::vector<TermId> operands) {
  return {.kind = kind, .operands = std::move(operands), .type = {TypeKind::Boolean}, .type_known = true};
}

/// Whether the relation may give other rows when it is run again, as with a LIMIT or ANY_VALUE.
bool picks_arbitrarily(const plan::Rel& rel) {
  const auto* sort = rel.as<plan::Sort>();
  const auto* group = rel.as<plan::Group>();
  const auto order_matters = [](const plan::AggregateCall& call) {
    return !call.function || call.function->order_sensitive;
  };
  return rel.as<plan::Window>() || (sort && (sort->limit || sort->offset)) ||
         (group && std::ranges::any_of(group->calls, order_matters));
}

}  // namespace

bool Term::is_strict() const {
  if (kind == Kind::Call) return expr->as<plan::Call>()->function->strict;
  if (kind == Kind::Compare) return !plan::is_null_safe(op);
  return kind == Kind::Cast || kind == Kind::Not;
}

Terms::Terms(const plan::Statement& statement) : statement_(statement), columns_(statement.columns.size(), no_term) {}

TermId Terms::make(Term&& term) {
  const auto is_constant = [&](TermId id) { return terms_[id]->kind == Kind::Constant; };
  if (std::ranges::any_of(term.operands, is_constant) && !term.varies && is_plain(term.type)) {
    std::vector<TermId> values = term.operands;
    std::ranges::replace_if(values, std::not_fn(is_constant), no_term);
    if (const TermId value = evaluate(term, values); value != no_term) return value;
  }
  const auto id = static_cast<TermId>(terms_.size());
  if (!term.varies && term.kind != Kind::Column) {
    std::string key{static_cast<char>(term.kind), static_cast<char>(term.op)};
    append_bytes(key, static_cast<TermId>(term.operands.size()));
    for (const TermId operand : term.operands) append_bytes(key, operand);
    const auto [found, added] = ids_.try_emplace(std::move(key.append(term.label)), id);
    if (!added) return found->second;
  }
  for (const TermId operand : term.operands) term.depth = std::max(term.depth, terms_[operand]->depth + 1);
  if (!term.type_known) term.type.kind = is_plain(term.type) ? TypeKind::Unknown : TypeKind::Text;
  term.exact = term.kind == Kind::Constant || text_comparison(dialect(), term.type).is_exact();
  terms_.push_back(std::make_unique<const Term>(std::move(term)));
  return id;
}

TermId Terms::column(plan::ColumnId id) {
  if (columns_[id] == no_term) {
    const plan::Column& bound = statement_.columns[id];
    columns_[id] = make({.kind = Kind::Column, .column = id, .type = bound.type, .type_known = bound.type_known});
  }
  return columns_[id];
}

TermId Terms::constant(const Value& value) {
  return make({.kind = Kind::Constant,
               .label = static_cast<char>(value.kind()) + to_text(value),
               .value = value,
               .type = {value.kind()},
               .type_known = !value.is_null()});
}

TermId Terms::coalesce(TermId first, TermId second) {
  Term term{.kind = Kind::Coalesce, .type = terms_[first]->type, .type_known = terms_[first]->type_known};
  for (const TermId part : {first, second}) {
    const std::vector<TermId> parts = terms_[part]->kind == Kind::Coalesce ? terms_[part]->operands : std::vector{part};
    term.operands.insert(term.operands.end(), parts.begin(), parts.end());
  }
  return make(std::move(term));
}

TermId Terms::any_of(std::vector<TermId> conditions) {
  return conditions.size() == 1 ? conditions.front() : make(condition(Kind::Or, std::move(conditions)));
}

TermId Terms::of(const plan::Expr& expr, const Columns& columns, bool trusts_guesses) {
  if (const auto* column = expr.as<plan::ColumnRef>(); column && !column->guessed) return columns(column->id);
  if (const auto* given = expr.as<plan::Constant>(); given && is_plain(expr.type) && !may_lose_more_than_type(expr))
    return constant(given->value);
  Term term{.expr = &expr, .type = expr.type, .type_known = expr.type_known, .varies = varies_by_itself(expr)};
  const auto add = [&](const plan::ExprPtr& operand) {
    term.operands.push_back(of(*operand, columns, trusts_guesses));
  };
  const auto as = [&](Kind kind, std::string label = {}) {
    term.kind = kind;
    term.label = std::move(label);
    return make(std::move(term));
  };
  if (const std::optional<Equality> equality = as_equality(expr)) {
    add(equality->left);
    add(equality->right);
    term.op = equality->null_safe ? CompareOp::NotDistinct : CompareOp::Equal;
    const auto* compare = expr.as<plan::Compare>();
    const bool spelled_out = expr.as<plan::Logical>() || (compare && compare->left != equality->left);
    const TermId core = as(Kind::Compare);
    // The long form of a null-safe equality is true in the same cases, but may be NULL where the short one is false.
    if (!spelled_out) return core;
    Term test = condition(Kind::SpelledOut, {core});
    test.label = compare ? "decode" : "or";
    return make(std::move(test));
  }
  if (const auto* choice = expr.as<plan::Case>()) {
    for (const plan::Case::Arm& arm : choice->arms) {
      add(arm.when);
      add(arm.then);
    }
    add(choice->otherwise);
  } else {
    plan::for_each_operand(expr, add);
  }
  return std::visit(
      Overloaded{
          [&](const plan::Constant& node) {
            return as(Kind::Other, label_of(expr.type) + node.approximate_type + to_text(node.value));
          },
          [&](const plan::ColumnRef& node) {
            term.column = node.id;
            term.type_known = false;
            term.varies = !trusts_guesses;
            return as(Kind::Guess, std::to_string(node.id));
          },
          [&](const plan::Parameter& node) { return as(Kind::Other, "$" + node.name); },
          [&](const plan::Compare& node) {
            term.op = node.op;
            return as(Kind::Compare);
          },
          [&](const plan::Logical& node) { return as(node.op == plan::Logical::Op::And ? Kind::And : Kind::Or); },
          [&](const plan::Not&) { return as(Kind::Not); },
          [&](const plan::IsNull& node) {
            const TermId test = as(Kind::IsNull);
            return node.negated ? make(condition(Kind::Not, {test})) : test;
          },
          [&](const plan::InList&) { return of_list(std::move(term)); },
          [&](const plan::Case&) { return as(Kind::Case); },
          [&](const plan::Coalesce&) {
            TermId all = term.operands.front();
            if (term.operands.size() > longest_list || !is_plain(expr.type)) return as(Kind::Other, "coalesce");
            for (size_t i = 1; i < term.operands.size(); ++i) all = coalesce(all, term.operands[i]);
            return all;
          },
          [&](const plan::Cast& node) {
            return as(Kind::Cast, label_of(expr.type) + node.approximate_type + (node.null_on_failure ? "?" : ""));
          },
          [&](const plan::Call& node) { return as(Kind::Call, label_of(node.function)); },
          [&](const plan::Opaque& node) { return as(Kind::Other, node.name + "()"); },
          [&](const plan::NextValue&) { return as(Kind::Other); },
          [&](const plan::Subquery& node) { return of_subquery(std::move(term), node, columns); },
      },
      expr.node);
}

TermId Terms::of_list(Term&& term) {
  if (term.operands.size() < 2 || term.operands.size() > longest_list) {
    term.label = "in";
    return make(std::move(term));
  }
  const auto equals = [&](TermId item) { return make(condition(Kind::Compare, {term.operands.front(), item})); };
  return any_of(transformed(std::span(term.operands).subspan(1), equals));
}

TermId Terms::of_subquery(Term&& term, const plan::Subquery& subquery, const Columns& columns) {
  const bool correlated = !subquery.correlated.empty();
  const auto note_rel = [&](const plan::Rel& rel) { term.varies |= correlated && picks_arbitrarily(rel); };
  const auto note_expr = [&](const plan::Expr& part) {
    const auto* reference = part.as<plan::ColumnRef>();
    term.varies |= varies_by_itself(part) || (reference && reference->guessed);
  };
  plan::walk(*subquery.query, {note_rel, note_expr});
  for (const plan::ColumnId id : subquery.correlated) term.operands.push_back(columns(id));
  term.label = label_of(&subquery);
  return make(std::move(term));
}

TermId Terms::substitute(TermId term, const Columns& columns) {
  if (terms_[term]->kind == Kind::Column) return columns(terms_[term]->column);
  std::unordered_map<TermId, TermId> done;
  return substitute(term, columns, done);
}

TermId Terms::substitute(TermId term, const Columns& columns, std::unordered_map<TermId, TermId>& done) {
  if (terms_[term]->kind == Kind::Column) return columns(terms_[term]->column);
  if (terms_[term]->operands.empty()) return term;
  if (const auto found = done.find(term); found != done.end()) return found->second;
  Term copy = *terms_[term];
  for (TermId& operand : copy.operands) {
    operand = substitute(operand, columns, done);
    if (operand == no_term) return no_term;
  }
  return done[term] = make(std::move(copy));
}

TermId Terms::evaluate(const Term& term, std::span<const TermId> values) {
  const auto is_null = [&](TermId value) { return value != no_term && terms_[value]->value.is_null(); };
  if (term.is_strict() && std::ranges::any_of(values, is_null)) return null_;
  if (term.kind == Kind::And || term.kind == Kind::Or) return evaluate_logic(term, values);
  if (term.kind == Kind::Case || term.kind == Kind::Coalesce) return evaluate_choice(term, values);
  if (values.empty() || std::ranges::count(values, no_term) > 0) return no_term;

  const Value& first = terms_[values[0]]->value;
  if (term.kind == Kind::IsNull) return truth(first.is_null());
  if (term.kind == Kind::SpelledOut) return first.is_true() ? values[0] : no_term;
  if (term.kind == Kind::Not) return first.kind() == TypeKind::Boolean ? truth(!first.is_true()) : no_term;
  if (term.kind == Kind::Cast || term.kind == Kind::Call) return evaluate_function(term, values);
  if (term.kind != Kind::Compare || !is_plain(terms_[term.operands[0]]->type) ||
      !is_plain(terms_[term.operands[1]]->type)) {
    return no_term;
  }
  const std::optional<Value> result = plan::compare_constants(term.op, first, terms_[values[1]]->value, dialect());
  return result ? constant(*result) : no_term;
}

TermId Terms::evaluate_logic(const Term& term, std::span<const TermId> values) {
  const TermId decisive = truth(term.kind == Kind::Or);
  const TermId neutral = truth(term.kind != Kind::Or);
  if (std::ranges::count(values, decisive) > 0) return decisive;
  if (std::ranges::all_of(values, [&](TermId value) { return value == neutral; })) return neutral;
  return std::ranges::all_of(values, [&](TermId value) { return value == neutral || value == null_; }) ? null_
                                                                                                       : no_term;
}

TermId Terms::evaluate_choice(const Term& term, std::span<const TermId> values) const {
  const size_t stride = term.kind == Kind::Case ? 2 : 1;
  size_t chosen = 0;
  for (; chosen + 1 < values.size(); chosen += stride) {
    if (values[chosen] == no_term) return no_term;
    const Value& test = terms_[values[chosen]]->value;
    if (term.kind == Kind::Case && !test.is_null() && test.kind() != TypeKind::Boolean) return no_term;
    if (term.kind == Kind::Case ? test.is_true() : !test.is_null()) {
      chosen += stride - 1;
      break;
    }
  }
  const Term& result = *terms_[term.operands[chosen]];
  return result.exact || result.type.collation == term.type.collation ? values[chosen] : no_term;
}

TermId Terms::evaluate_function(const Term& term, std::span<const TermId> values) {
  if (may_lose_more_than_type(*term.expr)) return no_term;
  const Term& operand = *terms_[term.operands[0]];
  const bool widens = term.kind == Kind::Cast && operand.type_known && is_widening_cast(operand.type, term.type) &&
                      operand.type.kind == term.type.kind && is_plain(operand.type);
  // Fold only over true constants: a column that equals 1 may hold 1.0, which a function can tell apart.
  if (!widens && !std::ranges::equal(values, term.operands)) return no_term;
  const std::vector<Value> operands = transformed(values, [&](TermId value) { return terms_[value]->value; });
  const std::optional<Value> result = apply_to_constants(*term.expr, operands, dialect());
  return result ? constant(*result) : no_term;
}

bool Terms::conflict(TermId term, TermId first, TermId second) const {
  const Value& a = terms_[first]->value;
  const Value& b = terms_[second]->value;
  if (a.is_null() != b.is_null()) return true;
  const std::optional<Value> differ = plan::compare_constants(CompareOp::Distinct, a, b, dialect());
  return is_plain(terms_[term]->type) && differ && differ->is_true();
}

bool Terms::carries(TermId from, TermId to) const {
  const Term& a = *terms_[from];
  const Term& b = *terms_[to];
  const bool both_known = a.type_known && b.type_known;
  if (both_known && a.type.kind != b.type.kind && !(is_exact(a.type.kind) && is_exact(b.type.kind))) return false;
  // Where the clocks skip an hour, two local times are one instant.
  const bool may_skip = semantics(dialect()).session_zone == SessionZone::Everything;
  if (both_known && may_skip && a.type.zoned && !b.type.zoned) return false;
  // A column without DDL is guessed to have the collation of what it is compared with, but may tell more values apart.
  const bool is_guessed = a.type_known && !b.type_known && b.kind == Kind::Column && !a.type.collation.empty();
  if (!a.exact && is_guessed && text_comparison(dialect(), {TypeKind::Text}).is_exact()) return false;
  return a.exact || (a.type.collation == b.type.collation && a.type.padded == b.type.padded);
}

bool Terms::any_beneath(TermId root, const std::function<bool(TermId)>& test) const {
  if (terms_[root]->operands.empty()) return test(root);
  std::unordered_set<TermId> seen{root};
  std::vector<TermId> pending{root};
  while (!pending.empty()) {
    const TermId next = pending.back();
    pending.pop_back();
    if (test(next)) return true;
    for (const TermId operand : terms_[next]->operands) {
      if (seen.insert(operand).second) pending.push_back(operand);
    }
  }
  return false;
}

}  // namespace mergelint::analysis::keys
