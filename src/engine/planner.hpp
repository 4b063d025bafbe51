#pragma once

#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "engine/operator.hpp"

namespace mergelint::engine {

/// The rows of a CTE or a view, which all its readers share.
struct SharedRows {
  Operator query;
  /// Columns that no reader needs are NULL.
  Rows rows;
  /// The run that filled `rows`.
  uint64_t run_number = 0;
};

/// Turns a plan into operators, from the top down: whoever reads a column says so before its producer is built, and so
/// nothing is computed or copied that is not read.
class Planner {
 public:
  explicit Planner(Context& context) : context_(context), needed_(context.statement().columns.size()) {}

  const plan::Statement& statement() const { return context_.statement(); }

  void need(plan::ColumnId column) { needed_[column] = true; }
  /// Marks the columns that the expression reads as needed, and builds its subqueries. May be null.
  void need(const plan::Expr* expr);
  void need(const plan::ExprPtr& expr) { need(expr.get()); }
  void need(const plan::SortKey& key) { need(key.value); }
  void need(const plan::Assignment& assignment) { need(assignment.value); }
  void need(const plan::AggregateCall& call);
  template <class Item>
  void need(const std::vector<Item>& items) {
    for (const Item& item : items) need(item);
  }

  bool is_needed(plan::ColumnId column) const { return needed_[column]; }
  Columns needed_of(const Columns& columns) const;
  /// The same, as indexes of `columns`.
  std::vector<size_t> needed_positions(const Columns& columns) const;

  Operator build(const plan::Rel& rel);
  /// The same for the input of a filter: it may leave out rows that the condition rejects.
  Operator build_filtered(const plan::Rel& rel, const plan::ExprPtr& condition);
  /// Builds the definitions that were met. Call it last.
  void finish();

  /// Notes a filter that caps a ROW_NUMBER, as `rn = 1` does, so that ties past the cap need no choice.
  void note_caps(const plan::Filter& filter);
  /// The greatest value of the column in any row that is kept; SIZE_MAX if there is none.
  size_t cap_of(plan::ColumnId column) const;

  std::shared_ptr<SharedRows> shared_rows(const plan::Definition& definition);
  /// The last round's rows, by plan::Recursion::id.
  std::shared_ptr<Rows> recursion_rows(size_t id);
  /// For an operator that can multiply rows: see Context::count_row().
  size_t tally_for(Span span) { return context_.add_tally(span); }
  bool in_correlated_subquery() const { return correlated_depth_ > 0; }

 private:
  /// The longest chain of definitions that read one another beneath.
  size_t height(const plan::Definition& definition);
  size_t height(const plan::Rel& rel);
  size_t height(const plan::Expr& expr);
  size_t readers_of(const plan::Definition& definition);
  void note_cap(const plan::Rel& rel, plan::ColumnId column, size_t greatest);

  Context& context_;
  std::vector<bool> needed_;
  std::unordered_map<const plan::Definition*, std::shared_ptr<SharedRows>> shared_;
  std::unordered_map<const plan::Definition*, size_t> readers_;
  /// By definition or expression.
  std::unordered_map<const void*, size_t> heights_;
  std::unordered_set<const plan::Expr*> seen_;
  std::vector<const plan::Definition*> waiting_;
  std::unordered_map<size_t, std::shared_ptr<Rows>> recursions_;
  std::unordered_map<plan::ColumnId, size_t> caps_;
  int correlated_depth_ = 0;
};

PreparedSubquery make_subquery(Planner& planner, const plan::Subquery& subquery);

// One for each kind of node. A scan or a join may leave out rows that the filter above it rejects.
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Scan& node,
                       const plan::ExprPtr& filter = nullptr);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Values& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Shared& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Filter& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Project& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Join& node,
                       const plan::ExprPtr& filter = nullptr);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Group& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Window& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Distinct& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::SetOperation& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Sort& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Expand& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Recursion& node);
Operator make_operator(Planner& planner, const plan::Rel& rel, const plan::Previous& node);

}  // namespace mergelint::engine
