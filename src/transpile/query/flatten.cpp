// Table functions in FROM: the elements of a JSON array, a written list and a short series.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dialect/json_syntax.hpp"
#include "plan/walk.hpp"
#include "syntax/print/names.hpp"
#include "text/ascii.hpp"
#include "transpile/functions/calls.hpp"
#include "transpile/json/access.hpp"
#include "transpile/query/block.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

/// How often each column is read, and how often that is for the text of a scalar.
struct Reads {
  std::map<plan::ColumnId, int> all;
  std::map<plan::ColumnId, int> as_scalar;
};

Reads count_reads(const Writer& writer) {
  Reads reads;
  plan::walk(writer.statement, {.expr = [&](const plan::Expr& expr) {
               if (const auto* column = expr.as<plan::ColumnRef>()) ++reads.all[column->id];
               const auto* cast = expr.as<plan::Cast>();
               const std::optional<JsonAccess> access = json_access(expr, writer.from);
               const bool takes_scalar = access && access->path.empty() && access->gives == JsonAccess::Gives::Scalar;
               const plan::Expr* read = cast != nullptr ? cast->operand.get() : (takes_scalar ? access->root : nullptr);
               if (const auto* column = read != nullptr ? read->as<plan::ColumnRef>() : nullptr)
                 ++reads.as_scalar[column->id];
             }});
  return reads;
}

std::string wanted_alias(const Writer& writer, const plan::Rel& rel) {
  const auto found = writer.from_items.find(&rel);
  if (found == writer.from_items.end() || !found->second->alias) return "item";
  const ast::Name& alias = *found->second->alias;
  // Some engines make more names out of it.
  return syntax::is_word(spell(alias, writer.to)) ? alias.text : "item";
}

/// Where the engine keeps JSON as text, so must this be.
Sql element_of(Writer& writer, const JsonDocument& element, bool only_as_scalar, bool as_scalar, Span span) {
  const JsonSyntax& syntax = json_syntax(writer.to);
  if (syntax.stores_json) return {element.sql};
  if (!element.is_text) return stored_text(writer, element.sql);
  if (as_scalar && !only_as_scalar && element.scalar != element.sql)
    writer.lacks(span, "element that is both a scalar and an object");
  return {only_as_scalar ? element.scalar : element.sql};
}

/// `events.body.lines` would be the name of a table, unless `events` is an alias.
void alias_tables(Block& block) {
  for (const Range& range : block.ranges) {
    if (range.sql && !range.sql->alias) range.sql->alias = build::verbatim_name(range.qualifier);
  }
}

void add_elements(Writer& writer, const plan::Rel& rel, const JsonArray& array, Block& block) {
  Reads reads = count_reads(writer);
  for (const plan::ColumnId id : rel.columns) {
    if (id != array.element && id != array.position && reads.all[id] > 0) {
      refuse(rel.span, "of the columns of FLATTEN only VALUE and INDEX are translated, not {}",
             to_upper(writer.column(id).name));
    }
    writer.bindings[id] = {{"NULL"}};
  }
  const std::string_view own = json_syntax(writer.to).elements.otherwise;
  if (own != array.otherwise) {
    writer.job.differ(
        Difference::NonArrays, rel.span, "what is flattened is taken to be an array: {} gives {}, and {} does not",
        array.otherwise.empty() ? writer.to : writer.from, array.otherwise.empty() ? own : array.otherwise,
        array.otherwise.empty() ? writer.from : writer.to);
  }

  JsonDocument document = json_document(writer, array.access);
  // A bare name could be one of the function's own columns.
  if (const auto* column = array.access.root->as<plan::ColumnRef>();
      column != nullptr && !column->guessed && !writer.bindings[column->id].name.empty()) {
    document.sql = writer.text(writer.bindings[column->id].sql);
  }
  if (json_syntax(writer.to).elements.by_name) alias_tables(block);
  const std::string alias = claim_qualifier(writer, wanted_alias(writer, rel));
  const bool numbered = reads.all[array.position] > 0;
  const JsonElements elements =
      json_elements_sql(writer.to, document, array.access.path, {alias, numbered, array.outer});
  const int as_scalar = reads.as_scalar[array.element];
  writer.bindings[array.element] = {
      element_of(writer, elements.element, as_scalar == reads.all[array.element], as_scalar > 0, rel.span)};
  if (numbered)
    writer.bindings[array.position] = {plus(elements.position, array.first_position - elements.first_position)};

  block.ranges.push_back({.qualifier = alias, .columns = rel.columns});
  if (block.from) return add_join(block, {.span = rel.span, .verbatim = elements.join});
  if (elements.alone == elements.join) writer.lacks(rel.span, "such a table function at the start of FROM");
  block.from = table_sql(elements.alone);
}

using Rows = std::vector<std::vector<Sql>>;

/// Of UNNEST over a list that is written out.
Rows listed_rows(Writer& writer, const plan::Rel& rel, const plan::Call& list) {
  const auto reads_a_row = [](const plan::ExprPtr& item) { return !plan::columns_read(*item).empty(); };
  if (list.arguments.empty() || std::ranges::any_of(list.arguments, reads_a_row))
    refuse(rel.span, "only a list of constants is translated here");
  Rows rows;
  int position = rel.as<plan::Expand>()->first_position;
  for (const plan::ExprPtr& item : list.arguments) rows.push_back({value(writer, *item), std::to_string(position++)});
  return rows;
}

Rows series_rows(const Writer& writer, const plan::Rel& rel, const plan::Expand& expand) {
  constexpr int64_t most = 100;
  const auto refuse_series = [&] {
    refuse(rel.span, "only a constant series of 1 to {} integers is translated", most);
  };
  std::vector<Int128> bounds;
  for (const plan::ExprPtr& argument : expand.arguments) {
    const Value bound = writer.constant(*argument);
    if (bound.kind() != TypeKind::Integer) refuse_series();
    bounds.push_back(bound.as_integer());
  }
  const Int128 length = bounds[1] - bounds[0];
  const Int128 step = bounds[2];
  if (step == 0 || (length != 0 && (length < 0) != (step < 0)) || length / step >= most) refuse_series();
  Rows rows;
  for (Int128 i = 0; i <= length / step; ++i)
    rows.push_back({std::to_string(static_cast<int64_t>(bounds[0] + i * step))});
  return rows;
}

void add_table(Writer& writer, const plan::Rel& rel, Rows rows, Block& block) {
  Block table = combined(writer, rel);
  table.rows = std::move(rows);
  Range& range = block.ranges.emplace_back(close(writer, table, wanted_alias(writer, rel), {}));
  range.exact = false;
  if (block.from) return add_join(block, {ast::JoinKind::Cross, range.sql});
  block.from = range.sql;
}

}  // namespace

void write_expansion(Writer& writer, const plan::Rel& rel, const plan::Join::Step* step, Block& block) {
  using Kind = plan::Join::Kind;
  const plan::Expand& expand = *rel.as<plan::Expand>();
  const bool is_left = step != nullptr && step->kind == Kind::Left;
  const plan::ExprPtr on = step != nullptr ? step->condition : nullptr;
  const bool always = !on || writer.constant(*on).is_true();
  if (step != nullptr && step->kind != Kind::Inner && !(is_left && always))
    refuse(step->span, "this join to a table function is not translated");

  const bool unnests = expand.kind == plan::Expand::Kind::Unnest;
  const auto* list = unnests ? expand.arguments[0]->as<plan::Call>() : nullptr;
  if (list != nullptr && list->function->is(Fn::Array)) {
    add_table(writer, rel, listed_rows(writer, rel, *list), block);
  } else if (expand.kind == plan::Expand::Kind::Series) {
    add_table(writer, rel, series_rows(writer, rel, expand), block);
  } else if (std::optional<JsonArray> array = json_array(rel, writer.statement)) {
    array->outer = array->outer || is_left;
    add_elements(writer, rel, *array, block);
  } else {
    if (unnests) refuse_typed_array(rel.span);
    refuse(rel.span, "this table function is not translated");
  }
  if (!always) block.where = both(block.where, condition(writer, on));
}

}  // namespace mergelint::transpile
