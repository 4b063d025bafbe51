#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "dialect/quirks.hpp"
#include "dialect/semantics.hpp"
#include "dialect/type_names.hpp"
#include "plan/binder/binder.hpp"
#include "plan/constants.hpp"
#include "text/ascii.hpp"
#include "text/encoding.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/cast.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

/// Without the case and blanks that mean nothing. Within quotes they may.
std::string spelling_of(std::string_view type) {
  if (type.find_first_of("'\"") != std::string_view::npos) return std::string(type);
  std::string words = to_lower(type);
  std::erase_if(words, is_space);
  return words;
}

std::string bytes_of(std::string_view hex) {
  const auto digit = [](char c) { return is_digit(c) ? c - '0' : to_lower(c) - 'a' + 10; };
  std::string bytes;
  for (size_t i = hex.size() % 2; i <= hex.size(); i += 2) {
    if (i > 0) bytes += static_cast<char>((i > 1 ? digit(hex[i - 2]) * 16 : 0) + digit(hex[i - 1]));
  }
  return bytes;
}

class ExprBinder {
 public:
  ExprBinder(Binder& binder, const Scope& scope, Span span) : binder_(binder), scope_(scope), span_(span) {}

  ExprPtr operator()(const ast::Literal& literal) {
    switch (literal.kind) {
      case ast::Literal::Kind::Null: break;
      case ast::Literal::Kind::Boolean: return constant(Value::boolean(literal.text == "true"));
      case ast::Literal::Kind::Number: return number(literal.text);
      case ast::Literal::Kind::Binary: return constant(Value::binary(bytes_of(literal.text)));
      case ast::Literal::Kind::String:
        if (literal.text.empty() && semantics(binder_.dialect).empty_string_is_null) break;
        // Which characters such bytes stand for is unknown, so they are only known to equal the same bytes.
        if (!is_utf8(literal.text)) return make_opaque("the non-UTF-8 text '" + literal.text + "'", {}, true, span_);
        return constant(Value::text(literal.text));
    }
    return constant(Value());
  }

  ExprPtr operator()(const ast::Reference& node) { return bind_reference(binder_, scope_, node.parts, span_); }
  ExprPtr operator()(const ast::Positional& node) { return bind_positional(binder_, scope_, node, span_); }
  ExprPtr operator()(const ast::Call& node) { return bind_call(binder_, scope_, node, span_); }
  ExprPtr operator()(const ast::Not& node) { return make_condition(Not{condition(node.operand)}, span_); }

  ExprPtr operator()(const ast::Parameter& node) {
    return bind_parameter(binder_, {Parameter::Kind::Variable, node.name}, span_);
  }

  /// As an argument: HASH(*), OBJECT_CONSTRUCT(*), COUNT(t.*).
  ExprPtr operator()(const ast::Star& star) {
    Items items;
    expand_star(binder_, scope_, star, span_, items);
    return make_opaque("*", transformed(items.list, &Item::value), true, span_);
  }

  ExprPtr operator()(const ast::Logical& node) {
    const std::vector<ExprPtr> operands =
        transformed(node.operands, [&](const ast::ExprPtr& operand) { return condition(operand); });
    return make_logical(node.op == ast::Logical::Op::And ? Logical::Op::And : Logical::Op::Or, operands, span_);
  }

  ExprPtr operator()(const ast::Compare& node) { return compare(node.op, *node.left, *node.right); }

  ExprPtr operator()(const ast::Is& node) {
    if (node.test == ast::Is::Test::Null) return null_test(*node.operand, node.negated);
    return make_compare(binder_, node.negated ? CompareOp::Distinct : CompareOp::NotDistinct, condition(node.operand),
                        constant(Value::boolean(node.test == ast::Is::Test::True)), span_);
  }

  ExprPtr operator()(const ast::Between& node) {
    const ExprPtr operand = bind(*node.operand);
    binder_.limits.repeat(*operand, 1);
    const ExprPtr low = make_compare(binder_, CompareOp::GreaterOrEqual, operand, bind(*node.low), span_);
    const ExprPtr high = make_compare(binder_, CompareOp::LessOrEqual, operand, bind(*node.high), span_);
    return negated_if(node.negated, make_logical(Logical::Op::And, {low, high}, span_));
  }

  ExprPtr operator()(const ast::InList& node) {
    if (node.items.empty()) return constant(Value::boolean(node.negated));
    if (row_items(*node.operand) != nullptr) {
      const std::vector<ExprPtr> arms = transformed(
          node.items, [&](const ast::ExprPtr& item) { return compare(CompareOp::Equal, *node.operand, *item); });
      return negated_if(node.negated, make_logical(Logical::Op::Or, arms, span_));
    }
    std::vector<ExprPtr> all = bind_exprs(binder_, scope_, node.items);
    all.push_back(bind(*node.operand));
    unify(binder_, all, Purpose::Compare);
    ExprPtr operand = std::move(all.back());
    all.pop_back();
    return negated_if(node.negated, make_condition(InList{std::move(operand), std::move(all)}, span_));
  }

  ExprPtr operator()(const ast::Subquery& node) {
    const size_t mark = binder_.outer_reads.size();
    Bound query = bind_query(binder_, &scope_, *node.query);
    Subquery subquery{.query = query.rel, .op = node.op};
    subquery.correlated = binder_.outer_reads_since(mark, scope_.depth);
    if (node.kind == ast::Subquery::Kind::Exists) {
      subquery.kind = Subquery::Kind::Exists;
      return make_condition(std::move(subquery), span_);
    }
    if (node.operand) {
      const auto* items = row_items(*node.operand);
      subquery.operands = items != nullptr ? bind_exprs(binder_, scope_, *items) : std::vector{bind(*node.operand)};
    }
    const size_t width = std::max<size_t>(subquery.operands.size(), 1);
    if (query.columns.size() != width || node.kind == ast::Subquery::Kind::Array) {
      if (query.is_fully_placed() && node.kind != ast::Subquery::Kind::Array) {
        binder_.invalid(fmt::format("the subquery gives {} columns where {} fit", query.columns.size(), width), span_,
                        !binder_.facts.struct_fields);
      }
      return opaque_subquery(std::move(subquery));
    }
    if (node.kind == ast::Subquery::Kind::Scalar) {
      const Column& column = binder_.result.columns[query.rel->columns.front()];
      return make_expr(std::move(subquery), column.type, column.type_known, span_);
    }
    subquery.kind = node.kind == ast::Subquery::Kind::Any ? Subquery::Kind::Any : Subquery::Kind::All;
    match_types(subquery, query);
    return make_condition(std::move(subquery), span_);
  }

  ExprPtr operator()(const ast::Case& node) {
    const ExprPtr operand = node.operand ? bind(*node.operand) : nullptr;
    if (operand) binder_.limits.repeat(*operand, node.arms.size() - 1);
    Case bound;
    for (const ast::Case::Arm& arm : node.arms) {
      ExprPtr when = operand ? make_compare(binder_, CompareOp::Equal, operand, bind(*arm.when), arm.when->span)
                             : condition(arm.when);
      bound.arms.push_back({std::move(when), bind(*arm.then)});
    }
    if (node.otherwise) bound.otherwise = bind(*node.otherwise);
    return make_case(binder_, std::move(bound), span_);
  }

  ExprPtr operator()(const ast::Cast& node) {
    Type type = named_type(binder_.dialect, node.type.name, node.type.arguments);
    const bool is_unsized = node.type.arguments.empty() && node.type.name.find("char") != std::string::npos;
    if (is_unsized && binder_.facts.unsized_cast_length > 0) type.precision = binder_.facts.unsized_cast_length;
    // TIMESTAMP '...' keeps its digits, though the type's name alone may stand for fewer.
    const auto* text = node.operand->as<ast::Literal>();
    if (text != nullptr && type.kind == TypeKind::Timestamp && type.precision >= 0 && node.type.arguments.empty() &&
        equals_ignoring_case(span_.text().substr(0, 9), "timestamp")) {
      const std::string_view fraction =
          std::string_view(text->text).substr(std::min(text->text.find('.'), text->text.size()));
      const auto digits =
          fraction.empty() ? 0 : std::min(fraction.find_first_not_of("0123456789", 1), fraction.size()) - 1;
      type.precision = std::max(type.precision, static_cast<int>(std::min<size_t>(digits, 6)));
    }
    Cast cast{.null_on_failure = node.null_on_failure};
    if (node.type.is_partial || is_approximate_type(binder_.dialect, node.type.name, !node.type.arguments.empty()))
      cast.approximate_type = spelling_of(node.type.span.text());
    return make_cast(binder_, bind(*node.operand), type, std::move(cast), span_);
  }

  ExprPtr operator()(const ast::Operation& node) {
    const std::string_view name = node.name;
    if (name == "next value") {
      if (const auto* sequence = node.operands.front()->as<ast::Reference>()) {
        return next_value(binder_, {sequence->parts, {}}, span_);
      }
    }
    if (name == "overlaps" && find_function(binder_.dialect, "periods overlap", 4) != nullptr) {
      const auto* first = row_items(*node.operands.front());
      const auto* second = row_items(*node.operands.back());
      if (first != nullptr && second != nullptr && first->size() == 2 && second->size() == 2)
        return make_call(binder_, "periods overlap",
                         {bind(*first->front()), bind(*first->back()), bind(*second->front()), bind(*second->back())},
                         span_);
    }
    std::vector<ExprPtr> operands = bind_exprs(binder_, scope_, node.operands);
    if ((name == "@>" || name == "<@" || name == "&&") && operands.size() == 2) {
      if (ExprPtr test = range_test(node.name, operands)) return test;
    }
    if (name == "between symmetric") {
      for (const ExprPtr& operand : operands) binder_.limits.repeat(*operand, 3);
      const auto between = [&](size_t low, size_t high) {
        return make_logical(Logical::Op::And,
                            {make_compare(binder_, CompareOp::GreaterOrEqual, operands[0], operands[low], span_),
                             make_compare(binder_, CompareOp::LessOrEqual, operands[0], operands[high], span_)},
                            span_);
      };
      return make_logical(Logical::Op::Or, {between(1, 2), between(2, 1)}, span_);
    }
    if (name == "outer join mark") {
      binder_.unmodelled("a join written with (+)", span_);
    } else if (name == "collate") {
      return collate(operands);
    } else if (name == "like any" || name == "ilike any" || name == "like all") {
      return like_several(node.name, std::move(operands));
    } else if (name == "+" || name == "-" || name == "*" || name == "/" || name == "%" || name == "negate") {
      for (const ExprPtr& operand : operands) expect_arithmetic(*operand, name, operands);
      if (operands.size() == 2 && quirks(binder_.dialect).narrow_arithmetic) narrow_literals(node, operands);
    } else if (name == "path" || name == "subscript") {
      expect_kind(binder_, *operands.front(), TypeKind::Variant, Inference::Strength::Strong);
    }
    ExprPtr call = make_call(binder_, node.name, std::move(operands), span_);
    if (const auto* opaque = call->as<Opaque>()) return make_opaque(node.name, opaque->arguments, true, span_);
    return name == "negate" ? folded(call) : call;
  }

  ExprPtr operator()(const ast::Lambda& node) {
    const size_t before = binder_.lambda_parameters.size();
    for (const ast::Name& name : node.parameters) binder_.lambda_parameters.push_back(name.key);
    ExprPtr body = bind(*node.body);
    binder_.lambda_parameters.resize(before);
    binder_.unmodelled("a lambda", span_, true);
    return make_opaque("lambda", {std::move(body)}, true, span_);
  }

  ExprPtr operator()(const ast::Verbatim& /*node*/) { throw std::logic_error("only parsed SQL can be bound"); }

  ExprPtr operator()(const ast::Default& /*node*/) {
    binder_.invalid("DEFAULT is not allowed here", span_);
    return constant(Value());
  }

 private:
  ExprPtr bind(const ast::Expr& expr) { return bind_expr(binder_, scope_, expr); }
  ExprPtr condition(const ast::ExprPtr& expr) { return bind_condition(binder_, scope_, expr); }
  ExprPtr constant(Value value) { return make_constant(binder_, std::move(value), span_); }
  ExprPtr negated_if(bool negated, ExprPtr expr) {
    return negated ? make_condition(Not{std::move(expr)}, span_) : expr;
  }

  ExprPtr null_test(const ast::Expr& operand, bool negated) {
    const auto test = [&](const ast::Expr& value) { return make_condition(IsNull{bind(value), negated}, span_); };
    const auto* items = row_items(operand);
    if (items == nullptr) return test(operand);
    if (!quirks(binder_.dialect).orders_rows || items->empty())
      return make_opaque("row is null", {bind(operand)}, true, span_);
    if (quirks(binder_.dialect).rows_are_values) return constant(Value::boolean(negated));
    return make_logical(Logical::Op::And, transformed(*items, [&](const ast::ExprPtr& item) { return test(*item); }),
                        span_);
  }

  ExprPtr number(const std::string& digits) {
    try {
      return constant(parse_number(binder_.dialect, digits));
    } catch (const SqlError&) {
      return make_opaque(digits, {}, true, span_);
    }
  }

  /// Folds the negation of a numeric literal into a constant.
  ExprPtr folded(const ExprPtr& negation) {
    const Call& call = *negation->as<Call>();
    const auto* operand = call.arguments.front()->as<Constant>();
    if (operand == nullptr || !is_numeric(operand->value.kind())) return negation;
    std::optional<Value> value = apply_to_constants(*negation, {&operand->value, 1}, binder_.dialect);
    return value ? make_expr(Constant{*std::move(value)}, negation->type, true, span_) : negation;
  }

  ExprPtr compare(CompareOp op, const ast::Expr& left, const ast::Expr& right) {
    const auto* left_row = row_items(left);
    const auto* right_row = row_items(right);
    const bool all_equal = is_equality(op);
    const bool any_differs = op == CompareOp::NotEqual || op == CompareOp::Distinct;
    if (left_row != nullptr && right_row != nullptr && !left_row->empty() && left_row->size() == right_row->size()) {
      if (all_equal || any_differs) {
        if (quirks(binder_.dialect).rows_are_values) op = all_equal ? CompareOp::NotDistinct : CompareOp::Distinct;
        std::vector<ExprPtr> pairs;
        pairs.reserve(left_row->size());
        for (size_t i = 0; i < left_row->size(); ++i) pairs.push_back(compare(op, *(*left_row)[i], *(*right_row)[i]));
        return make_logical(all_equal ? Logical::Op::And : Logical::Op::Or, pairs, span_);
      }
      constexpr size_t most_ordered_parts = 16;
      if (quirks(binder_.dialect).orders_rows && left_row->size() <= most_ordered_parts) {
        const bool is_less = satisfies(op, -1);
        return row_is_less(is_less ? *left_row : *right_row, is_less ? *right_row : *left_row, satisfies(op, 0));
      }
    }
    binder_.last_guess = nullptr;
    ExprPtr bound_left = bind(left);
    ExprPtr bound_right = bind(right);
    binder_.last_guess = nullptr;
    return make_compare(binder_, op, std::move(bound_left), std::move(bound_right), span_);
  }

  /// Null unless one operand makes a range, and the other does too or is a number or a date.
  ExprPtr range_test(const std::string& name, std::vector<ExprPtr> operands) {
    size_t ranges = 0;
    for (ExprPtr& operand : operands) {
      const auto* made = operand->as<Opaque>();
      if (made != nullptr &&
          find_function(binder_.dialect, "tested " + made->name, made->arguments.size()) != nullptr) {
        operand = make_call(binder_, "tested " + made->name, made->arguments, operand->span);
        ++ranges;
      } else if (!is_numeric(operand->type.kind) && !is_datetime(operand->type.kind)) {
        return nullptr;
      }
    }
    return ranges == 0 ? nullptr : make_call(binder_, name + " of range", std::move(operands), span_);
  }

  /// The first parts that differ decide.
  ExprPtr row_is_less(std::span<const ast::ExprPtr> left, std::span<const ast::ExprPtr> right, bool or_equal) {
    const ExprPtr a = bind(*left.front());
    const ExprPtr b = bind(*right.front());
    for (const ExprPtr& part : {a, b}) binder_.limits.repeat(*part, 2);
    const bool has_null_last = quirks(binder_.dialect).rows_are_values;
    ExprPtr less = make_compare(binder_, CompareOp::Less, a, b, span_);
    if (has_null_last) {
      const ExprPtr by_nulls = make_logical(
          Logical::Op::And, {make_condition(IsNull{a, true}, span_), make_condition(IsNull{b}, span_)}, span_);
      less = make_coalesce(binder_, {less, by_nulls}, span_);
    }
    if (left.size() == 1 && !or_equal) return less;
    std::vector<ExprPtr> tie{
        make_compare(binder_, has_null_last ? CompareOp::NotDistinct : CompareOp::Equal, a, b, span_)};
    if (left.size() > 1) tie.push_back(row_is_less(left.subspan(1), right.subspan(1), or_equal));
    return make_logical(Logical::Op::Or, {less, make_logical(Logical::Op::And, tie, span_)}, span_);
  }

  /// Beside a narrow or an unsigned integer, a literal that fits takes that type.
  void narrow_literals(const ast::Operation& node, std::vector<ExprPtr>& operands) const {
    for (const size_t side : {0, 1}) {
      const auto* literal = operands[side]->as<Constant>();
      const Expr& other = *operands[1 - side];
      const bool is_narrow =
          (other.type.kind == TypeKind::Integer && other.type.precision < operands[side]->type.precision) ||
          unsigned_bits(other.type.name) > 0;
      if (literal != nullptr && literal->value.kind() == TypeKind::Integer &&
          node.operands[side]->as<ast::Cast>() == nullptr && other.type_known && is_narrow &&
          try_cast(literal->value, other.type, binder_.dialect))
        operands[side] = make_expr(Constant{literal->value}, other.type, true, operands[side]->span);
    }
  }

  /// Keeps the query in the plan, so that its tables and outer columns are still seen to be read.
  ExprPtr opaque_subquery(Subquery subquery) {
    binder_.unmodelled("this form of subquery", span_, true);
    std::vector<ExprPtr> arguments = std::move(subquery.operands);
    subquery.operands.clear();
    for (const ColumnId id : subquery.correlated) arguments.push_back(binder_.read(id));
    subquery.kind = Subquery::Kind::Exists;
    arguments.push_back(make_condition(std::move(subquery), span_));
    return make_opaque(to_lower(span_.text()), std::move(arguments), false, span_);
  }

  void match_types(Subquery& subquery, Bound& query) {
    std::vector<ExprPtr> values;
    bool cast = false;
    for (size_t i = 0; i < subquery.operands.size(); ++i) {
      ExprPtr value = binder_.read(query.rel->columns[i]);
      unify(binder_, std::array{&subquery.operands[i], &value}, Purpose::Compare);
      cast = cast || value->as<ColumnRef>() == nullptr;
      values.push_back(std::move(value));
    }
    if (cast) project(binder_, query, std::move(values), span_);
    subquery.query = query.rel;
  }

  ExprPtr collate(const std::vector<ExprPtr>& operands) {
    const auto* name = operands.back()->as<Constant>();
    Type type = operands.front()->type;
    if (type.kind != TypeKind::Text) type = default_type(binder_.dialect, TypeKind::Text);
    type.collation = name != nullptr && name->value.kind() == TypeKind::Text ? to_lower(name->value.as_text()) : "?";
    return make_cast(binder_, operands.front(), type, {}, span_);
  }

  ExprPtr like_several(const std::string& name, std::vector<ExprPtr> operands) {
    if (const ExprPtr list = operands.back();
        operands.size() == 2 && list->calls(Fn::Array) && !list->as<Call>()->arguments.empty()) {
      operands.pop_back();
      std::ranges::copy(list->as<Call>()->arguments, std::back_inserter(operands));
    }
    if (operands.size() > 2) binder_.limits.repeat(*operands.front(), operands.size() - 2);
    std::vector<ExprPtr> tests;
    for (size_t i = 1; i < operands.size(); ++i) {
      tests.push_back(make_call(binder_, name.substr(0, name.find(' ')), {operands.front(), operands[i]}, span_));
    }
    return make_logical(name.ends_with("all") ? Logical::Op::And : Logical::Op::Or, tests, span_);
  }

  void expect_arithmetic(const Expr& operand, std::string_view name, const std::vector<ExprPtr>& all) {
    const auto has = [&](TypeKind kind) {
      return std::ranges::any_of(all, [&](const ExprPtr& other) { return other->type.kind == kind; });
    };
    TypeKind kind = TypeKind::Integer;
    if (has(TypeKind::Interval) && (name == "+" || name == "-")) kind = TypeKind::Timestamp;
    if (has(TypeKind::Text) && name == "+" && semantics(binder_.dialect).plus_concatenates) kind = TypeKind::Text;
    expect_kind(binder_, operand, kind, Inference::Strength::Weak);
  }

  Binder& binder_;
  const Scope& scope_;
  Span span_;
};

}  // namespace

ExprPtr bind_expr(Binder& binder, const Scope& scope, const ast::Expr& expr) {
  binder.limits.enter_expression(expr.span);
  ExprPtr bound = std::visit(ExprBinder(binder, scope, expr.span), expr.node);
  binder.limits.leave_expression();
  return bound;
}

ExprPtr bind_condition(Binder& binder, const Scope& scope, const ast::ExprPtr& expr) {
  return expr ? as_condition(binder, bind_expr(binder, scope, *expr)) : nullptr;
}

std::vector<ExprPtr> bind_exprs(Binder& binder, const Scope& scope, const std::vector<ast::ExprPtr>& exprs) {
  std::vector<ExprPtr> bound;
  bound.reserve(exprs.size() + 1);
  for (const ast::ExprPtr& expr : exprs) bound.push_back(bind_expr(binder, scope, *expr));
  return bound;
}

const std::vector<ast::ExprPtr>* row_items(const ast::Expr& expr) {
  const auto* operation = expr.as<ast::Operation>();
  return operation != nullptr && operation->name == "row" ? &operation->operands : nullptr;
}

SortKey sort_key(const Binder& binder, const ast::OrderItem& item, ExprPtr value) {
  return {std::move(value), item.descending,
          item.nulls_first.value_or(nulls_sort_first(binder.dialect, item.descending))};
}

}  // namespace mergelint::plan
