#include "changes.hpp"

#include <algorithm>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"
#include "text/ranges.hpp"

namespace mergelint::rules::stream_update_pair::changes {
namespace {

using analysis::Conditions;
using analysis::Feed;
using plan::Expr;
using plan::ExprPtr;

bool is_word(const Expr& expr, std::string_view word) {
  const auto* constant = expr.as<plan::Constant>();
  return constant && constant->value.kind() == TypeKind::Text && equals_ignoring_case(constant->value.as_text(), word);
}

/// Whether the file that holds `place` has a COPY INTO the table, be it a statement or a pipe.
bool copies_into(Span place, const catalog::Table& table) {
  constexpr std::string_view keywords = "copy into";
  const std::string text = place ? to_lower(place.fragment->text()) : "";
  const std::string name = to_lower(table.name.substr(table.name.rfind('.') + 1));
  for (size_t at = text.find(keywords); at != std::string::npos; at = text.find(keywords, at + 1)) {
    const std::string_view rest = trim(std::string_view(text).substr(at + keywords.size()));
    const std::string_view written = rest.substr(0, rest.find_first_of(" \t\r\n("));
    if (written.substr(written.rfind('.') + 1) == name) return true;
  }
  return false;
}

/// Whether the stream's table is only loaded from files, so that the stream holds inserts alone.
bool follows_landing_table(const lint::Context& context, const catalog::Table& stream) {
  const catalog::Table& table = *stream.stream_of;
  const auto changes_rows = [&](const syntax::FoundStatement& found) {
    return changes_stored_rows(found) && analysis::may_name(found.objects, table);
  };
  return (copies_into(stream.origin, table) || copies_into(table.origin, table)) &&
         std::ranges::none_of(context.script().statements(), changes_rows);
}

/// Whether the routine has just created the stream, and written nothing since: it then holds only its initial rows.
bool is_first_read(const lint::Context& context, const catalog::Table& stream) {
  const size_t scope = context.found().scope;
  if (scope == 0 || !stream.show_initial_rows) return false;
  for (size_t index = context.index(); index-- > 0;) {
    const syntax::FoundStatement& found = context.script().statements()[index];
    if (found.scope != scope || changes_stored_rows(found) || found.kind == syntax::StatementKind::Call) return false;
    if (found.span.contains(stream.origin)) return !found.conditional;
  }
  return false;
}

/// Whether the stream can hold updates. One without DDL, or on a table that is only loaded from files, is taken to hold
/// none unless the statement itself expects deletes.
bool holds_updates(const lint::Context& context, const catalog::Table& table) {
  const std::optional<Feed> feed = analysis::feed_of(table);
  if (!feed || feed == Feed::AppendOnlyStream || is_first_read(context, table)) return false;
  if (feed == Feed::ChangeFeed || (table.stream_of && !table.uncertain && !follows_landing_table(context, table)))
    return true;
  return plan::any_expr(context.statement(), [](const Expr& part) { return is_word(part, "delete"); });
}

class Examiner {
 public:
  Examiner(const lint::Context& context, const analysis::RowPath& row_path) : context_(context), row_path_(row_path) {}

  std::optional<Fault> fault() {
    std::optional<Fault::Kind> kind = row_path_.deduplication ? chosen_wrongly() : both_reach();
    if (!kind) return std::nullopt;
    // Changes that are joined under DISTINCT mostly just pick keys, and then the two rows become one.
    const bool may_collapse =
        plan::has_node<plan::Distinct>(*merge_.source) && plan::has_node<plan::Join>(*merge_.source);
    return Fault{*kind, row_path_, row_path_.partial || unsure_ || may_collapse};
  }

 private:
  std::optional<Fault::Kind> both_reach() {
    const std::optional<plan::Action> before = action_on(Image::Before);
    const std::optional<plan::Action> after = action_on(Image::After);
    if (before && after) return Fault::Kind::UpdateActsTwice;
    // A MERGE that only deletes is the first half of a delete and insert.
    if (before == plan::Action::Delete && !analysis::insert_clauses(merge_).empty()) return Fault::Kind::UpdateDeletes;
    if (!joins_on_row_id() && action_on(Image::Deleted) && action_on(Image::Inserted))
      return Fault::Kind::ReinsertActsTwice;
    return std::nullopt;
  }

  std::optional<Fault::Kind> chosen_wrongly() {
    const auto competes = [&](Image image) { return can_pass(row_path_.conditions_before, image); };
    if (!competes(Image::Before) || !competes(Image::After) || !action_on(Image::After)) return std::nullopt;
    bool orders = false;
    for (const plan::SortKey& key : row_path_.order) {
      if (!key.value) return std::nullopt;
      const std::optional<bool> prefers_new = prefers_after_image(key);
      if (prefers_new) return *prefers_new ? std::nullopt : std::optional(Fault::Kind::BeforeImageWins);
      const auto is_key = [&](const ExprPtr& part) { return plan::same_expr(*part, *written_key(key)); };
      orders = orders ||
               (!analysis::is_fixed(*key.value) && std::ranges::none_of(row_path_.deduplication->partition_by, is_key));
    }
    // An ORDER BY that tells no rows apart is reported by arbitrary-winner.
    return orders ? std::optional(Fault::Kind::BeforeImageWins) : std::nullopt;
  }

  const ExprPtr& written_key(const plan::SortKey& key) const {
    return row_path_.deduplication->order_by[static_cast<size_t>(&key - row_path_.order.data())].value;
  }

  /// Whether the sort key puts an update's new row first. Nullopt if it sorts the old and the new row alike.
  std::optional<bool> prefers_after_image(const plan::SortKey& key) const {
    const ExprPtr before = in_image(key.value, Image::Before);
    const ExprPtr after = in_image(key.value, Image::After);
    if (plan::same_expr(*before, *after)) return std::nullopt;
    const std::optional<Value> first = plan::constant_value(*before, context_.dialect());
    const std::optional<Value> second = plan::constant_value(*after, context_.dialect());
    if (first && second) {
      return *first == *second ? std::nullopt : std::optional((compare(*second, *first) > 0) == key.descending);
    }
    const auto can_be = [&](plan::CompareOp op) {
      return analysis::can_hold({analysis::compared(op, after, before)}, context_.dialect());
    };
    if (!can_be(plan::CompareOp::Distinct)) return std::nullopt;
    return can_be(key.descending ? plan::CompareOp::Greater : plan::CompareOp::Less);
  }

  ExprPtr in_image(const ExprPtr& expr, Image image) const {
    const std::vector<std::pair<size_t, Value>> metadata = metadata_of(table_, image);
    return analysis::substitute(expr, [&](const ExprPtr& reference) {
      for (const auto& [column, value] : metadata) {
        if (row_path_.scan->columns[column] == reference->as<plan::ColumnRef>()->id) return analysis::literal(value);
      }
      return reference;
    });
  }

  /// Turns the texts 'TRUE' and 'FALSE' into booleans, since without DDL the binder leaves them uncast.
  static ExprPtr with_booleans(const ExprPtr& expr) {
    if (is_word(*expr, "true") || is_word(*expr, "false"))
      return analysis::literal(Value::boolean(is_word(*expr, "true")));
    const auto* cast = expr->as<plan::Cast>();
    return cast && cast->implicit ? with_booleans(cast->operand) : plan::map_operands(expr, with_booleans);
  }

  bool can_pass(const Conditions& conditions, Image image) const {
    const Conditions known =
        transformed(conditions, [&](const ExprPtr& condition) { return with_booleans(in_image(condition, image)); });
    return analysis::can_hold(known, context_.dialect());
  }

  /// Whether a stream row of this kind can reach the clause. Conditions on the target are assumed to pass.
  bool reaches(size_t clause, Image image) {
    const Conditions written =
        analysis::both(analysis::conditions_to_reach(merge_, clause, context_.dialect()), plan::conjuncts(merge_.on));
    Conditions conditions = row_path_.conditions;
    for (const ExprPtr& condition : written) {
      const ExprPtr own = analysis::may_be_volatile(*condition) ? nullptr : row_path_.over_scan(condition);
      if (own) conditions.push_back(own);
      const bool is_key = analysis::equates_sides(*condition, merge_);
      unsure_ = unsure_ || (!own && !is_key && analysis::side_of(*condition, merge_) != analysis::Side::Target);
    }
    return can_pass(conditions, image);
  }

  /// The action of the first MATCHED clause that a stream row of this kind can reach.
  std::optional<plan::Action> action_on(Image image) {
    for (size_t i = 0; i < merge_.clauses.size(); ++i) {
      const plan::Clause& clause = merge_.clauses[i];
      const bool acts = clause.action == plan::Action::Update || clause.action == plan::Action::Delete;
      if (clause.match == plan::Match::Matched && acts && reaches(i, image)) return clause.action;
    }
    return std::nullopt;
  }

  bool joins_on_row_id() const {
    const std::optional<size_t> row_id = table_.find_column("metadata$row_id");
    return row_id && std::ranges::any_of(context_.on().keys, [&](const analysis::KeyPair& key) {
             const ExprPtr own = row_path_.over_scan(key.source);
             return own && std::ranges::count(plan::columns_read(*own), row_path_.scan->columns[*row_id]) > 0;
           });
  }

  const lint::Context& context_;
  const plan::Merge& merge_ = context_.merge();
  const analysis::RowPath& row_path_;
  const catalog::Table& table_ = analysis::table_of(*row_path_.scan);
  bool unsure_ = false;
};

}  // namespace

std::vector<std::pair<size_t, Value>> metadata_of(const catalog::Table& table, Image image) {
  const bool removes = image == Image::Before || image == Image::Deleted;
  const bool updates = image == Image::Before || image == Image::After;
  const char* update_type = removes ? "update_preimage" : "update_postimage";
  const char* plain_type = removes ? "delete" : "insert";
  std::vector<std::pair<size_t, Value>> metadata;
  const auto add = [&](std::string_view key, Value value) {
    if (const std::optional<size_t> column = table.find_column(key)) metadata.emplace_back(*column, std::move(value));
  };
  add("metadata$action", Value::text(removes ? "DELETE" : "INSERT"));
  add("metadata$isupdate", Value::boolean(updates));
  add("_change_type", Value::text(updates ? update_type : plain_type));
  return metadata;
}

bool changes_stored_rows(const syntax::FoundStatement& found) {
  using Kind = syntax::StatementKind;
  return found.kind == Kind::Update || found.kind == Kind::Delete || found.kind == Kind::Merge;
}

std::optional<Fault> find_fault(const lint::Context& context) {
  const auto wanted = [&](const catalog::Table& table) { return holds_updates(context, table); };
  if (std::ranges::none_of(context.statement().tables,
                           [&](const catalog::TablePtr& table) { return wanted(*table); })) {
    return std::nullopt;
  }
  for (const analysis::RowPath& row_path : analysis::row_paths(context.statement(), wanted)) {
    if (std::optional<Fault> fault = Examiner(context, row_path).fault()) return fault;
  }
  return std::nullopt;
}

}  // namespace mergelint::rules::stream_update_pair::changes
