#include "plan/walk.hpp"

#include <algorithm>
#include <unordered_set>

#include "text/overloaded.hpp"
#include "text/ranges.hpp"
#include "value/function.hpp"

namespace mergelint::plan {
namespace {

using VisitExpr = std::function<void(const ExprPtr&)>;
using VisitRel = std::function<void(const RelPtr&)>;

/// Passes on each expression or relation that its arguments hold directly, in order. Null ones are left out.
template <class Visit>
struct EachHeld {
  const Visit& visit;

  template <class... Parts>
  void operator()(const Parts&... parts) const {
    (part(parts), ...);
  }
  template <class Node>
  void part(const std::shared_ptr<const Node>& node) const {
    if (node) visit(node);
  }
  template <class Item>
  void part(const std::vector<Item>& items) const {
    for (const Item& item : items) part(item);
  }
  void part(const Case::Arm& arm) const { (*this)(arm.when, arm.then); }
  void part(const SortKey& key) const { part(key.value); }
  void part(const AggregateCall& call) const { (*this)(call.arguments, call.filter, call.order_by); }
  void part(const WindowCall& call) const { (*this)(call.call, call.partition_by, call.order_by); }
  void part(const Assignment& assignment) const { part(assignment.value); }
  void part(const Clause& clause) const {
    (*this)(clause.guard, clause.assignments, clause.delete_where, clause.error_message);
  }
  void part(const Target& target) const { (*this)(target.scan, target.checks, target.computed); }
  void part(const std::optional<Returning>& returning) const {
    if (returning) part(returning->values);
  }
};

class Walker {
 public:
  explicit Walker(const Visitor& visitor) : visitor_(visitor) {}

  void rel(const Rel& node) {
    const auto* shared = node.as<Shared>();
    if (visitor_.rel) visitor_.rel(node);
    if (shared != nullptr && !seen_.insert(shared->definition.get()).second) return;
    for_each_expr(node, [&](const ExprPtr& held) { expr(*held); });
    for_each_input(node, [&](const RelPtr& input) { rel(*input); });
  }

  void expr(const Expr& node) {
    if (visitor_.expr) visitor_.expr(node);
    if (node.as<ColumnRef>() != nullptr || node.as<Constant>() != nullptr) return;
    for_each_operand(node, [&](const ExprPtr& operand) { expr(*operand); });
    if (const auto* subquery = node.as<Subquery>()) rel(*subquery->query);
  }

 private:
  const Visitor& visitor_;
  std::unordered_set<const Definition*> seen_;
};

void collect_columns(const Expr& expr, std::vector<ColumnId>& columns) {
  if (const auto* ref = expr.as<ColumnRef>()) columns.push_back(ref->id);
  if (const auto* subquery = expr.as<Subquery>()) {
    columns.insert(columns.end(), subquery->correlated.begin(), subquery->correlated.end());
  }
  for_each_operand(expr, [&](const ExprPtr& operand) { collect_columns(*operand, columns); });
}

/// Compares what two nodes of one kind hold besides their operands.
bool same_head(const Expr& a, const Expr& b) {
  return std::visit(
      Overloaded{
          [&](const Constant& x) {
            const Constant& y = *b.as<Constant>();
            return a.type.kind == b.type.kind && x.value == y.value && x.approximate_type == y.approximate_type;
          },
          [&](const ColumnRef& x) { return x.id == b.as<ColumnRef>()->id; },
          [&](const Parameter& x) { return x.name == b.as<Parameter>()->name && x.kind == b.as<Parameter>()->kind; },
          [&](const Compare& x) { return x.op == b.as<Compare>()->op; },
          [&](const Logical& x) { return x.op == b.as<Logical>()->op; },
          [](const Not&) { return true; },
          [&](const IsNull& x) { return x.negated == b.as<IsNull>()->negated; },
          [](const InList&) { return true; },
          [](const Case&) { return true; },
          [](const Coalesce&) { return true; },
          [&](const Cast& x) {
            const Cast& y = *b.as<Cast>();
            return a.type == b.type && x.null_on_failure == y.null_on_failure &&
                   x.approximate_type == y.approximate_type;
          },
          [&](const Call& x) { return x.function == b.as<Call>()->function; },
          [&](const Opaque& x) { return x.name == b.as<Opaque>()->name; },
          [&](const NextValue& x) { return x.sequence == b.as<NextValue>()->sequence; },
          [&](const Subquery& x) { return x.query == b.as<Subquery>()->query; },
      },
      a.node);
}

std::vector<const Expr*> operands_of(const Expr& expr) {
  std::vector<const Expr*> operands;
  for_each_operand(expr, [&](const ExprPtr& operand) { operands.push_back(operand.get()); });
  return operands;
}

}  // namespace

void for_each_operand(const Expr& expr, const VisitExpr& visit) {
  const EachHeld<VisitExpr> each{visit};
  std::visit(Overloaded{
                 [](const Constant&) {},
                 [](const ColumnRef&) {},
                 [](const Parameter&) {},
                 [](const NextValue&) {},
                 [&](const Compare& node) { each(node.left, node.right); },
                 [&](const Logical& node) { each(node.operands); },
                 [&](const Not& node) { each(node.operand); },
                 [&](const IsNull& node) { each(node.operand); },
                 [&](const InList& node) { each(node.operand, node.items); },
                 [&](const Case& node) { each(node.arms, node.otherwise); },
                 [&](const Coalesce& node) { each(node.operands); },
                 [&](const Cast& node) { each(node.operand); },
                 [&](const Call& node) { each(node.arguments); },
                 [&](const Opaque& node) { each(node.arguments); },
                 [&](const Subquery& node) { each(node.operands); },
             },
             expr.node);
}

ExprPtr map_operands(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& change) {
  auto copy = std::make_shared<Expr>(*expr);
  bool changed = false;
  for_each_operand(*copy, [&](const ExprPtr& operand) {
    ExprPtr replacement = change(operand);
    changed = changed || replacement != operand;
    // The cast is safe: the operand belongs to our own mutable copy.
    const_cast<ExprPtr&>(operand) = std::move(replacement);
  });
  return changed ? copy : expr;
}

void for_each_input(const Rel& rel, const VisitRel& visit) {
  const EachHeld<VisitRel> each{visit};
  std::visit(Overloaded{
                 [](const Scan&) {},
                 [](const Values&) {},
                 [](const Expand&) {},
                 [](const Previous&) {},
                 [&](const Shared& node) { visit(node.definition->query); },
                 [&](const Join& node) {
                   visit(node.first);
                   for (const Join::Step& step : node.steps) visit(step.right);
                 },
                 [&](const SetOperation& node) { each(node.inputs); },
                 [&](const Recursion& node) { each(node.anchor, node.step); },
                 [&](const auto& node) { visit(node.input); },
             },
             rel.node);
}

void for_each_expr(const Rel& rel, const VisitExpr& visit) {
  const EachHeld<VisitExpr> each{visit};
  std::visit(Overloaded{
                 [](const Scan&) {},
                 [](const Shared&) {},
                 [](const Distinct&) {},
                 [](const SetOperation&) {},
                 [](const Recursion&) {},
                 [](const Previous&) {},
                 [&](const Values& node) { each(node.rows); },
                 [&](const Filter& node) { each(node.condition); },
                 [&](const Project& node) { each(node.values); },
                 [&](const Join& node) {
                   for (const Join::Step& step : node.steps) each(step.condition);
                 },
                 [&](const Group& node) { each(node.keys, node.calls); },
                 [&](const Window& node) { each(node.calls); },
                 [&](const Sort& node) { each(node.keys, node.limit, node.offset); },
                 [&](const Expand& node) { each(node.arguments); },
             },
             rel.node);
}

void walk(const Rel& rel, const Visitor& visitor) { Walker(visitor).rel(rel); }
void walk(const Expr& expr, const Visitor& visitor) { Walker(visitor).expr(expr); }

void walk(const Statement& statement, const Visitor& visitor) {
  Walker walker(visitor);
  const Overloaded enter{[&](const RelPtr& rel) { walker.rel(*rel); },
                         [&](const ExprPtr& expr) { walker.expr(*expr); }};
  const EachHeld<decltype(enter)> each{enter};
  std::visit(
      Overloaded{
          [&](const Merge& node) { each(node.target, node.source, node.on, node.clauses, node.returning); },
          [&](const Insert& node) { each(node.target, node.rows, node.assignments, node.returning); },
          [&](const Update& node) { each(node.target, node.from, node.where, node.assignments, node.returning); },
          [&](const Delete& node) { each(node.target, node.from, node.where, node.returning); },
          [&](const Query& node) { each(node.rows); },
          [&](const Evaluate& node) { each(node.values); },
      },
      statement.node);
}

bool is_draw(const Expr& expr) {
  const auto* call = expr.as<Call>();
  return expr.as<NextValue>() != nullptr || (call != nullptr && call->function->volatility == Volatility::Volatile);
}

std::optional<size_t> find_position(const std::vector<ColumnId>& columns, ColumnId id) {
  const auto found = std::ranges::find(columns, id);
  return found != columns.end() ? std::optional<size_t>(found - columns.begin()) : std::nullopt;
}

std::vector<ColumnId> columns_read(const Expr& expr) {
  std::vector<ColumnId> columns;
  collect_columns(expr, columns);
  return sorted_unique(std::move(columns));
}

bool only_reads(const Expr& expr, const std::function<bool(ColumnId)>& test) {
  const std::vector<ColumnId> read = columns_read(expr);
  return !read.empty() && std::ranges::all_of(read, test);
}

std::vector<ExprPtr> conjuncts(const ExprPtr& condition) {
  if (!condition) return {};
  const auto* logical = condition->as<Logical>();
  if (logical != nullptr && logical->op == Logical::Op::And) return logical->operands;
  return {condition};
}

bool same_expr(const Expr& a, const Expr& b) {
  if (&a == &b) return true;
  if (a.node.index() != b.node.index() || !same_head(a, b)) return false;
  if (a.as<ColumnRef>() != nullptr || a.as<Constant>() != nullptr) return true;
  if (const auto* x = a.as<Compare>()) {
    const auto* y = b.as<Compare>();
    return same_expr(*x->right, *y->right) && same_expr(*x->left, *y->left);
  }
  if (const auto* x = a.as<Cast>()) return same_expr(*x->operand, *b.as<Cast>()->operand);
  if (const auto* x = a.as<Call>()) {
    return std::ranges::equal(x->arguments, b.as<Call>()->arguments,
                              [](const ExprPtr& one, const ExprPtr& other) { return same_expr(*one, *other); });
  }
  const auto left = operands_of(a);
  const auto right = operands_of(b);
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](const Expr* x, const Expr* y) { return same_expr(*x, *y); });
}

const Target* target_of(const Statement& statement) {
  return std::visit(Overloaded{
                        [](const Query&) -> const Target* { return nullptr; },
                        [](const Evaluate&) -> const Target* { return nullptr; },
                        [](const auto& write) -> const Target* { return &write.target; },
                    },
                    statement.node);
}

Span mention_of(const Statement& statement, const catalog::Table& table) {
  const auto mention = std::ranges::find(statement.table_mentions, table.id, &TableMention::id);
  return mention != statement.table_mentions.end() ? mention->span : statement.span;
}

ExprPtr carried_value(const Statement& statement, const Merge& merge, size_t target_column) {
  const std::vector<ColumnId>& source = merge.source->columns;
  const auto is_of_source = [&](ColumnId id) { return find_position(source, id).has_value(); };
  bool inserted_otherwise = false;
  for (const Action action : {Action::Insert, Action::Update}) {
    for (const Clause& clause : merge.clauses) {
      if (clause.action != action) continue;
      for (const Assignment& assignment : clause.assignments) {
        if (assignment.column != target_column || assignment.defaulted) continue;
        if (only_reads(*assignment.value, is_of_source)) return assignment.value;
        inserted_otherwise = inserted_otherwise || action == Action::Insert;
      }
    }
  }
  if (inserted_otherwise) return nullptr;
  const std::string& key = merge.target.table->columns[target_column].key;
  for (const ColumnId id : source) {
    const Column& column = statement.columns[id];
    if (column.key == key && !column.rest) {
      return std::make_shared<const Expr>(Expr{ColumnRef{id}, column.type, column.type_known, {}});
    }
  }
  return nullptr;
}

Fn Expr::function_id() const { return as<Call>() != nullptr ? as<Call>()->function->id : Fn::Other; }

}  // namespace mergelint::plan
