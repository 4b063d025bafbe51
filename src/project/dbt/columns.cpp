#include "project/dbt/columns.hpp"

#include <algorithm>
#include <set>

#include "project/dbt/table_names.hpp"
#include "syntax/parse/parser.hpp"
#include "text/error.hpp"

namespace mergelint::project::dbt {
namespace {

using Names = std::vector<const ast::Name*>;

/// False for the fields of a struct, as in `SELECT latest.* FROM ranked`.
bool is_of_table(const ast::Star& star, const ast::Relation& from) {
  if (star.qualifier.empty()) return true;
  const auto* table = std::get_if<ast::TableRef>(&from.node);
  const std::string& key = star.qualifier.back().key;
  return from.alias ? from.alias->key == key : table != nullptr && table->name.last().key == key;
}

/// Follows `SELECT * FROM final`, in which most models end, back to a list of names.
class ColumnFinder {
 public:
  bool add(const ast::Query& query, Names& names) {
    if (steps_left_-- <= 0) return false;
    for (const ast::Cte& cte : query.with.ctes) ctes_.push_back(&cte);
    if (const auto* inner = std::get_if<ast::QueryPtr>(&query.body)) return add(**inner, names);
    if (const auto* set = std::get_if<ast::SetOperation>(&query.body))
      return !set->by_name && add(*set->inputs.front(), names);
    const auto* select = std::get_if<ast::Select>(&query.body);
    return select && std::ranges::all_of(select->items, [&](const auto& item) { return add(item, *select, names); });
  }

 private:
  bool add(const ast::SelectItem& item, const ast::Select& select, Names& names) {
    if (const auto* star = item.value->as<ast::Star>()) {
      return star->excluded.empty() && star->renamed.empty() && !star->filtered && select.from &&
             is_of_table(*star, *select.from) && add(*select.from, names);
    }
    const auto* reference = item.value->as<ast::Reference>();
    if (!item.alias && !reference) return false;
    names.push_back(item.alias ? &*item.alias : &reference->parts.back());
    return !names.back()->placeholder;
  }

  bool add(const ast::Relation& relation, Names& names) {
    if (!relation.column_aliases.empty()) return false;
    if (const auto* derived = std::get_if<ast::Derived>(&relation.node)) return add(*derived->query, names);
    const auto* table = std::get_if<ast::TableRef>(&relation.node);
    if (!table || table->name.parts.size() != 1) return false;
    const auto is_it = [table](const ast::Cte* cte) { return cte->name.key == table->name.last().key; };
    if (std::ranges::count_if(ctes_, is_it) != 1) return false;
    const ast::Cte& cte = **std::ranges::find_if(ctes_, is_it);
    return cte.columns.empty() && cte.query && add(*cte.query, names);
  }

  std::vector<const ast::Cte*> ctes_;
  int steps_left_ = 200;
};

}  // namespace

std::vector<std::string> spelled_columns(Span query, Dialect dialect) {
  std::unique_ptr<ast::Statement> statement;
  try {
    statement = syntax::parse_statement(query, dialect);
  } catch (const SqlError&) {
    return {};  // The error is reported when the model's MERGE is parsed.
  }
  const auto* parsed = statement->as<ast::QueryPtr>();
  Names names;
  if (!parsed || !ColumnFinder().add(**parsed, names)) return {};
  std::set<std::string_view> keys;
  std::vector<std::string> columns;
  for (const ast::Name* name : names) {
    if (!keys.insert(name->key).second) return {};
    // After a dot, as in `t.from`, a reserved word needs no quotes, but it does in the derived statement.
    columns.push_back(name->span.text() == name->text ? sql_name(name->text, dialect) : std::string(name->span.text()));
  }
  return columns;
}

}  // namespace mergelint::project::dbt
