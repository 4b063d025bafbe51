#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "engine/environment.hpp"
#include "verify/inputs/input_space.hpp"

namespace mergelint::verify {

/// Where the values of an expression or a column come from.
struct Flow {
  /// The slots whose value it passes on more or less unchanged.
  Slots carriers;
  /// All slots that it depends on.
  Slots reads;
  /// Some constants that it may be.
  std::vector<Value> constants;
  /// It is the same for all rows, and `constants` holds it.
  bool constant = false;
  /// It is a carrier's value or a constant, at most truncated to a coarser date, so a search can give it any value.
  bool direct = true;
  /// It depends on how many rows there are.
  bool counts = false;
  /// It is generated anew at each call, as a UUID is.
  bool fresh = false;
  /// It depends on the clock, even if it is `constant`.
  bool timed = false;

  void merge(const Flow& other);
  /// Its carriers, or without any, all that it reads.
  const Slots& origins() const { return carriers.empty() ? reads : carriers; }
};

using SiteId = uint32_t;

/// A point at which coverage is measured: an expression or a relation of a statement.
struct Site {
  const plan::Expr* expr = nullptr;
  const plan::Rel* rel = nullptr;
  Flow flow;
  /// Of an expression, its operands; of a column reference, the expressions that compute the column.
  std::vector<SiteId> operands;
  /// A test that is not made of other tests.
  bool atom = false;
  /// It decides which rows pass: it is part of a filter, a join condition or a guard.
  bool gate = false;

  /// Null unless it is an expression or a relation of this kind.
  template <class Node>
  const Node* as() const {
    if constexpr (std::is_constructible_v<decltype(plan::Rel::node), Node>)
      return rel ? rel->as<Node>() : nullptr;
    else
      return expr ? expr->as<Node>() : nullptr;
  }
};

/// Reads statements once, to learn which inputs they have, what JSON they expect and which values are worth trying.
class InputAnalysis {
 public:
  /// Parameters that have a value in `fixed` are constants.
  InputAnalysis(InputSpace& space, const engine::Environment& fixed) : space_(space), fixed_(fixed) {}

  /// `variables` are those that a SET gives values to.
  void add(const plan::Statement& statement, const std::vector<std::string>& variables = {});
  /// Adds only a table's checks and computed columns, taken from a statement that fills it.
  void add_constraints(const plan::Statement& fill);
  /// An expression over the columns of a statement that was added. What it reads becomes live.
  const Flow& add(const plan::Statement& statement, const plan::Expr& expr);

  const std::vector<Site>& sites() const { return sites_; }
  /// `node` is an Expr or a Rel.
  std::optional<SiteId> find(const void* node) const {
    const auto found = ids_.find(node);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
  }
  const Flow& flow(const plan::Expr& expr) const { return sites_[ids_.at(&expr)].flow; }
  /// The slots that filters, join conditions and guards read.
  Slots gated() const;

 private:
  struct Column {
    Flow flow;
    std::vector<SiteId> makers;
  };

  // input_analysis.cpp
  void enter(const plan::Statement& statement);
  void read_merge(const plan::Merge& merge);
  void read_target(const plan::Target& target);
  void read_assignments(const plan::Target& target, const std::vector<plan::Assignment>& assignments);
  void read_returning(const plan::Target& target, const std::optional<plan::Returning>& returning);
  void read(const plan::RelPtr& node);
  void read_scan(const plan::Rel& rel, const plan::Scan& scan);
  void read_group(const plan::Rel& rel, const plan::Group& group);
  void read_window(const plan::Rel& rel, const plan::Window& window);
  void read_expand(const plan::Rel& rel, const plan::Expand& expand);
  Column read_call(const plan::AggregateCall& call);
  void feed(plan::ColumnId id, const plan::Expr& value);
  void feed(const std::vector<plan::ColumnId>& ids, const std::vector<plan::ColumnId>& from);
  void use_columns(const plan::Rel& rel);
  void gate(const plan::ExprPtr& condition);
  void use(const plan::ExprPtr& value);
  void mark_live(const Slots& slots);

  // input_analysis_expr.cpp
  SiteId read(const plan::Expr& expr);
  void trace(Site& site);
  void trace_cast(Site& site, const plan::Cast& conversion);
  void trace_call(Site& site, const plan::Call& call);
  bool trace_json(Site& site, const plan::Call& call);
  void trace_subquery(Site& site, const plan::Subquery& subquery);
  void trace_arguments(Site& site, const plan::Call& call);
  std::string format_read_by(const plan::Call& call, size_t index) const;
  void fold(Site& site) const;
  Slots parts_at(const Slots& parents, const PathPattern& path);
  void link(const Flow& a, const Flow& b);
  void hint(const Slots& slots, const Value& value);
  void hint_length(const Slots& slots, int64_t length);
  void expect(const Flow& flow, TypeKind content, const std::string& format = "");

  InputSpace& space_;
  const engine::Environment& fixed_;
  std::vector<Site> sites_;
  std::unordered_map<const void*, SiteId> ids_;
  std::unordered_map<const plan::Statement*, std::vector<Column>> columns_of_;
  /// What earlier statements have put into variables, and into the columns of tables that they create.
  std::unordered_map<std::string, Flow> variables_;
  std::unordered_map<SlotId, Flow> stored_;
  const plan::Statement* statement_ = nullptr;
  std::vector<Column>* columns_ = nullptr;
};

}  // namespace mergelint::verify
