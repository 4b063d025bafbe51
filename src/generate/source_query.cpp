#include "generate/source_query.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect/constructs.hpp"
#include "dialect/json_syntax.hpp"
#include "dialect/semantics.hpp"
#include "generate/layout.hpp"
#include "transpile/names.hpp"

namespace mergelint::generate {
namespace {

using transpile::JsonDocument;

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

std::string among(std::string_view value, const std::vector<std::string>& values, bool negated) {
  if (values.size() == 1) return fmt::format("{} {} {}", value, negated ? "<>" : "=", values.front());
  return fmt::format("{} {}IN ({})", value, negated ? "NOT " : "", fmt::join(values, ", "));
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

  std::string sql() const {
    std::vector<std::string> items;
    items.reserve(fields_.size());
    for (const Field* field : fields_)
      items.push_back(value_of(*field) + (field->is_plain() ? "" : " AS " + field->name));
    std::string text = fmt::format("{}\nFROM {} AS raw_row", stacked("SELECT", items), load_.source);
    for (const transpile::JsonElements& array : arrays_) text += (array.join.starts_with(',') ? "" : "\n") + array.join;
    return text;
  }

 private:
  std::string value_of(const Field& field) const {
    if (!field.column.empty()) return converted(field);
    std::vector<std::string> choices;
    choices.reserve(field.attributes.size());
    for (const Attribute& attribute : field.attributes) choices.push_back(read(attribute, field));
    return choices.size() == 1 ? choices.front() : fmt::format("COALESCE({})", fmt::join(choices, ", "));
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
      const std::string& position = arrays_[level - 1].position;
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
    throw Refusal(
        fmt::format("{} is a typed array or structure, which is not filled from JSON: --exclude it", field.name));
  }

  const Load& load_;
  const std::vector<const Field*>& fields_;
  /// The payload, then an element of each array.
  std::vector<JsonDocument> documents_;
  std::vector<transpile::JsonElements> arrays_;
};

bool can_be_sorted(const Type& type) { return type.kind != TypeKind::Variant && type.kind != TypeKind::Other; }

/// Newest first. Rows that tie on all of it agree on all that is stored, so a rerun chooses the same values.
std::vector<std::string> ranking(const Load& load) {
  std::vector<std::string> order;
  std::vector<const Field*> used;
  const auto descending = [&](const Field& field) {
    if (std::ranges::count(used, field.name, &Field::name) > 0) return;
    used.push_back(&field);
    const bool nulls_lead = field.nullable && nulls_sort_first(load.dialect, true);
    order.push_back(fmt::format("{} DESC{}", field.name, nulls_lead ? " NULLS LAST" : ""));
  };
  const auto deletes = [&](bool first) {
    order.push_back(
        fmt::format("CASE WHEN {} THEN 1 ELSE 0 END{}", is_delete(load.deletes.value(), ""), first ? " DESC" : ""));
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

std::string row_number(const Load& load) {
  std::vector<std::string> key;
  for (const TargetColumn* part : load.with(Role::Key)) key.push_back(part->field.value().name);
  const std::string partition = stacked("PARTITION BY", key);
  const std::string order = stacked("ORDER BY", ranking(load));
  constexpr size_t room = 70;
  if (partition.size() + order.size() <= room) return fmt::format("ROW_NUMBER() OVER ({} {})", partition, order);
  return fmt::format("ROW_NUMBER() OVER (\n{}\n{}\n)", indented(partition), indented(order));
}

}  // namespace

std::string source_query(const Load& load) {
  std::vector<const Field*> fields = merged_fields(load);
  for (const Field& field : load.revision) add(fields, field);
  if (load.feed && load.feed->commit) add(fields, *load.feed->commit);
  std::vector<std::string> filters;
  if (load.feed && load.feed->skips_removals) {
    add(fields, load.feed->action);
    filters.push_back(among(load.feed->action.name, load.feed->removals, true));
  }
  for (const Field& field : load.required) filters.push_back(field.name + " IS NOT NULL");

  const bool is_plain = std::ranges::all_of(fields, &Field::is_plain);
  std::string projection = is_plain ? "" : Projection(load, fields).sql();
  if (filters.empty() && !load.ranks) return projection;
  std::string from = "\nFROM " + (is_plain ? load.source : nested(projection) + " AS typed");
  if (!filters.empty()) from += "\nWHERE " + all_of(filters);
  std::vector<std::string> items = merged_names(load);
  const std::string select = stacked("SELECT", items);
  if (!load.ranks) return select + from;
  if (offers(load.dialect, Construct::Qualify))
    return fmt::format("{}{}\nQUALIFY {} = 1", select, from, row_number(load));
  const std::string rank = transpile::unused_name("row_num", items);
  items.push_back(fmt::format("{} AS {}", row_number(load), rank));
  return fmt::format("{}\nFROM {} AS ranked\nWHERE {} = 1", select, nested(stacked("SELECT", items) + from), rank);
}

std::vector<std::string> merged_names(const Load& load) {
  std::vector<std::string> names;
  for (const Field* field : merged_fields(load)) names.push_back(field->name);
  return names;
}

std::string is_delete(const Load::Deletes& deletes, std::string_view row) {
  return among(std::string(row) + deletes.field.name, deletes.values, false);
}

std::string is_no_delete(const Load::Deletes& deletes, std::string_view row) {
  const std::string value = std::string(row) + deletes.field.name;
  const std::string differs = among(value, deletes.values, true);
  return deletes.field.nullable ? any_of({value + " IS NULL", differs}) : differs;
}

}  // namespace mergelint::generate
