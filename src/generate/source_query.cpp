#include "generate/source_query.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/constructs.hpp"
#include "dialect/semantics.hpp"
#include "syntax/print/build.hpp"
#include "text/ranges.hpp"
#include "transpile/names.hpp"

namespace mergelint::generate {
namespace {

using transpile::JsonDocument;

constexpr std::string_view event_rank = "event_rank";

void add(std::vector<const Field*>& fields, const Field& field) {
  if (std::ranges::count(fields, field.name, &Field::name) == 0) fields.push_back(&field);
}

std::vector<const Field*> merged_fields(const Load& load) {
  std::vector<const Field*> fields;
  for (const TargetColumn& column : load.columns) {
    if (column.field) add(fields, *column.field);
  }
  if (load.deletes) add(fields, load.deletes->field);
  return fields;
}

ast::ExprPtr among(const ast::ExprPtr& value, const build::Exprs& values, bool negated) {
  if (values.size() > 1) return build::expr(ast::InList{value, values, negated});
  return build::compare(value, negated ? ast::CompareOp::NotEqual : ast::CompareOp::Equal, values.front());
}

/// Casts the source's columns and reads its payload.
class Projection {
 public:
  Projection(const Load& load, const std::vector<const Field*>& fields) : load_(load), fields_(fields) {
    documents_.push_back({"raw_row." + load.payload, load.payload_is_text});
    const size_t depth = load.row.arrays.size();
    for (size_t level = 0; level < depth; ++level) {
      const auto reads_position = [&](const Field* field) {
        return !field->attributes.empty() && field->attributes.front().position &&
               field->attributes.front().arrays.size() == level + 1;
      };
      arrays_.push_back(transpile::json_elements_sql(
          load.dialect, documents_.back(), load.row.arrays[level],
          {depth == 1 ? "item" : fmt::format("item{}", level + 1), std::ranges::any_of(fields, reads_position)}));
      documents_.push_back(arrays_.back().element);
    }
  }

  ast::QueryPtr query() const {
    std::vector<ast::SelectItem> items;
    for (const Field* field : fields_) {
      items.push_back({value_of(*field)});
      if (!field->is_plain()) items.back().alias = build::verbatim_name(field->name);
    }
    ast::Joins from{events()};
    for (const transpile::JsonElements& array : arrays_) from.steps.push_back({.verbatim = array.join});
    return build::select(std::move(items), std::make_shared<ast::Relation>(std::move(from)), is_newest());
  }

  ast::QueryPtr newest_events() const {
    std::vector<ast::SelectItem> items;
    for (const std::vector<Field>* group : {&load_.event_key, &load_.event_revision}) {
      for (const Field& field : *group) items.push_back({value_of(field), build::verbatim_name(field.name)});
    }
    return build::select(std::move(items), events(), is_newest());
  }

 private:
  /// The source, with each event's rank among its revisions if one is chosen. Ties are left to the choice of each row.
  ast::RelationPtr events() const {
    ast::RelationPtr source = table_of(load_.source, "raw_row");
    if (load_.event_key.empty()) return source;
    ast::WindowSpec window;
    for (const Field& field : load_.event_key) window.partition_by.push_back(value_of(field));
    if (const ast::ExprPtr removal = is_removal())
      window.partition_by.push_back(build::case_when({{removal, build::number(1)}}, build::number(0)));
    std::vector<Field> order = load_.event_revision;
    if (load_.feed && load_.feed->commit)
      order.insert(load_.deletes && load_.deletes->by_feed ? order.begin() : order.end(), *load_.feed->commit);
    for (const Field& field : order)
      window.order_by.push_back(
          {value_of(field), true, nulls_sort_first(load_.dialect, true) ? std::optional(false) : std::nullopt});

    std::vector<std::string> columns{load_.payload};
    const auto keep = [&](const Field& field) {
      if (!field.column.empty() && std::ranges::count(columns, field.column) == 0) columns.push_back(field.column);
    };
    for (const Field* field : fields_) keep(*field);
    std::ranges::for_each(load_.event_key, keep);
    std::ranges::for_each(order, keep);
    if (is_removal()) keep(load_.feed->action);
    std::vector<ast::SelectItem> items =
        transformed(columns, [](const std::string& name) { return ast::SelectItem{column_of("raw_row", name)}; });
    items.push_back(
        {build::expr(ast::Call{.name = {build::name("RANK")}, .over = std::move(window)}), build::name(event_rank)});
    return build::derived(build::select(std::move(items), source), build::name("raw_row"));
  }

  ast::ExprPtr is_removal() const {
    return load_.feed && !load_.feed->removals.empty()
               ? among(value_of(load_.feed->action), load_.feed->removals, false)
               : nullptr;
  }

  /// A feed's removals all count, since each may be an element's last change.
  ast::ExprPtr is_newest() const {
    if (load_.event_key.empty()) return nullptr;
    build::Exprs absent;
    for (const Field& field : load_.event_key) absent.push_back(build::is_null(value_of(field)));
    return build::any_of({build::equal(column_of("raw_row", event_rank), build::number(1)), is_removal(),
                          load_.guesses_event_key ? build::all_of(absent) : nullptr});
  }

  ast::ExprPtr value_of(const Field& field) const {
    if (!field.column.empty()) return build::verbatim(converted(field), ast::Precedence::Or);
    build::Exprs choices;
    for (const Attribute& attribute : field.attributes)
      choices.push_back(build::verbatim(read(attribute, field), ast::Precedence::Or));
    return choices.size() == 1 ? choices.front() : build::call("COALESCE", choices);
  }

  std::string converted(const Field& field) const {
    std::string column = "raw_row." + field.column;
    if (!field.converts) return column;
    if (field.type.kind == TypeKind::Variant && field.stored_kind == TypeKind::Text) {
      return transpile::json_item_sql(load_.dialect, {column, true}, {});
    }
    // A cast would cut a text that is too long, where storing it fails.
    const bool is_text = field.type.kind == TypeKind::Text && field.type.name.empty();
    return transpile::cast_sql(load_.dialect, column, is_text ? Type{TypeKind::Text} : field.type);
  }

  std::string read(const Attribute& attribute, const Field& field) const {
    const Dialect dialect = load_.dialect;
    const size_t level = attribute.arrays.size();
    if (attribute.position) {
      const transpile::JsonElements& array = arrays_[level - 1];
      const std::string position = array.position + (array.first_position == 1 ? " - 1" : "");
      const bool is_number = is_numeric(field.type.kind) || field.type.kind == TypeKind::Unknown;
      return is_number ? position : transpile::cast_sql(dialect, position, field.type);
    }
    if (field.type.kind != TypeKind::Variant) {
      return field.is_container ? transpile::json_text_sql(dialect, documents_[level], attribute.path)
                                : transpile::json_scalar_sql(dialect, documents_[level], attribute.path, field.type);
    }
    std::string item = transpile::json_item_sql(dialect, documents_[level], attribute.path);
    if (field.type.name.empty()) return item;
    if (semantics(dialect).variant_arrays) return fmt::format("{}::{}", item, type_sql(dialect, field.type));
    throw Refusal("{} is a typed array or structure, which is not filled from JSON: --exclude it", field.name);
  }

  const Load& load_;
  const std::vector<const Field*>& fields_;
  /// The payload, then an element of each array.
  std::vector<JsonDocument> documents_;
  std::vector<transpile::JsonElements> arrays_;
};

bool can_be_sorted(const Type& type) { return type.kind != TypeKind::Variant && type.kind != TypeKind::Other; }

/// Newest first. Rows that tie on all of it agree on all that is stored, so a rerun chooses the same values.
std::vector<ast::OrderItem> ranking(const Load& load) {
  std::vector<ast::OrderItem> order;
  std::vector<const Field*> used;
  const auto descending = [&](const Field& field) {
    if (std::ranges::count(used, field.name, &Field::name) > 0) return;
    used.push_back(&field);
    const bool nulls_lead = field.nullable && nulls_sort_first(load.dialect, true);
    order.push_back({column_of("", field.name), true, nulls_lead ? std::optional(false) : std::nullopt});
  };
  const auto deletes = [&](bool first) {
    order.push_back(
        {build::case_when({{is_delete(load.deletes.value(), ""), build::number(1)}}, build::number(0)), first});
  };
  for (const TargetColumn* key : load.with(Role::Key)) used.push_back(&key->field.value());

  const bool by_feed = load.deletes && load.deletes->by_feed;
  if (by_feed && load.feed.value().commit) {
    descending(*load.feed->commit);
    deletes(false);
  } else if (by_feed) {
    descending(load.deletes->field);
  }
  for (const Field& field : load.revision) descending(field);
  if (load.feed && load.feed->commit) descending(*load.feed->commit);
  // A delete often repeats the last revision of its row.
  if (load.deletes && !by_feed) deletes(true);
  for (const TargetColumn& column : load.columns) {
    if (load.may_tie && column.field && can_be_sorted(column.field->type)) descending(*column.field);
  }
  return order;
}

ast::ExprPtr row_number(const Load& load) {
  ast::WindowSpec window{.order_by = ranking(load)};
  for (const Field& part : load.key_fields()) window.partition_by.push_back(column_of("", part.name));
  return build::expr(ast::Call{.name = {build::name("ROW_NUMBER")}, .over = std::move(window)});
}

}  // namespace

ast::QueryPtr source_query(const Load& load) {
  std::vector<const Field*> fields = merged_fields(load);
  for (const Field& field : load.revision) add(fields, field);
  if (load.feed && load.feed->commit) add(fields, *load.feed->commit);
  build::Exprs filters;
  if (load.feed && load.feed->skips_removals) {
    add(fields, load.feed->action);
    filters.push_back(among(column_of("", load.feed->action.name), load.feed->removals, true));
  }
  for (const Field& field : load.required) filters.push_back(build::is_null(column_of("", field.name), true));

  const bool is_plain = std::ranges::all_of(fields, &Field::is_plain);
  ast::QueryPtr projection = is_plain ? nullptr : Projection(load, fields).query();
  if (filters.empty() && !load.ranks) return projection;
  const std::vector<std::string> names = merged_names(load);
  ast::Select select{.from = is_plain ? table_of(load.source) : build::derived(projection, build::name("typed")),
                     .where = build::all_of(filters)};
  for (const std::string& name : names) select.items.push_back({column_of("", name)});
  if (!load.ranks) return build::query(select);
  if (offers(load.dialect, Construct::Qualify)) {
    select.qualify = build::equal(row_number(load), build::number(1));
    return build::query(select);
  }
  const ast::Name rank = build::name(transpile::unused_name("row_num", names));
  ast::Select ranked = select;
  ranked.items.push_back({row_number(load), rank});
  return build::select(select.items, build::derived(build::query(ranked), build::name("ranked")),
                       build::equal(build::column(rank), build::number(1)));
}

ast::QueryPtr newest_events(const Load& load) {
  const std::vector<const Field*> no_elements;
  return Projection(load, no_elements).newest_events();
}

std::vector<std::string> merged_names(const Load& load) {
  return transformed(merged_fields(load), [](const Field* field) { return field->name; });
}

ast::ExprPtr column_of(std::string_view alias, std::string_view name) {
  const ast::Name own = build::verbatim_name(name);
  return alias.empty() ? build::column(own) : build::column(build::verbatim_name(alias), own);
}

ast::RelationPtr table_of(std::string_view name, std::string_view alias) {
  return build::table(build::qualified(build::verbatim_name(name)),
                      alias.empty() ? std::nullopt : std::optional(build::name(alias)));
}

ast::ExprPtr is_delete(const Load::Deletes& deletes, std::string_view alias) {
  return among(column_of(alias, deletes.field.name), deletes.values, false);
}

ast::ExprPtr is_no_delete(const Load::Deletes& deletes, std::string_view alias) {
  const ast::ExprPtr value = column_of(alias, deletes.field.name);
  return build::any_of({deletes.field.nullable ? build::is_null(value) : nullptr, among(value, deletes.values, true)});
}

}  // namespace mergelint::generate
