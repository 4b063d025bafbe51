#include "transpile/json/assumptions.hpp"

#include <algorithm>

#include "dialect/json_syntax.hpp"
#include "plan/walk.hpp"
#include "transpile/json/access.hpp"
#include "value/variant.hpp"

namespace mergelint::transpile {
namespace {

/// NULL unless the cell is JSON, or a text that holds an object or an array.
Value json_in(const Value& cell) {
  if (cell.kind() == TypeKind::Variant) return cell;
  const bool may_hold = cell.kind() == TypeKind::Text && cell.as_text().find_first_of("{[") == 0;
  return may_hold ? parse_json(cell.as_text()).value_or(Value()) : Value();
}

/// The JSON, and all that it holds.
void gather(const Value& json, std::vector<Value>& parts) {
  if (json.kind() != TypeKind::Variant) return;
  parts.push_back(json);
  for (const Value& element : json.as_variant().elements) gather(element, parts);
  for (const VariantMember& member : json.as_variant().members) gather(member.value, parts);
}

}  // namespace

JsonAssumptions::JsonAssumptions(const plan::Statement& original, Dialect to) {
  const Dialect from = original.dialect;
  const std::string_view own = json_syntax(to).elements.otherwise;
  const auto add_array = [&](const plan::Rel& rel) {
    const std::optional<JsonArray> array = json_array(rel, original);
    if (!array) return;
    reads_texts_ = reads_texts_ || array->access.root_is_text;
    if (array->otherwise == own) return;
    arrays_.push_back(array->access.path);
    expands_scalars_ = expands_scalars_ || own == of_itself || array->otherwise == of_itself;
  };
  const auto add_read = [&](const plan::Expr& expr) {
    const std::optional<JsonAccess> access = json_access(expr, from);
    reads_texts_ = reads_texts_ || (access && access->root_is_text);
  };
  plan::walk(original, {.rel = add_array, .expr = add_read});
}

bool JsonAssumptions::is_odd(const Value& json, const JsonPath& path) const {
  const Value found = follow(json, path);
  if (found.is_null() || has_shape(found, VariantShape::Array)) return false;
  return expands_scalars_ || has_shape(found, VariantShape::Object);
}

// A path may start from an element, so it is tried from every part. The empty one would then fit any object.
bool JsonAssumptions::covers(const Value& cell) const {
  if (arrays_.empty()) return false;
  std::vector<Value> parts;
  gather(json_in(cell), parts);
  return !parts.empty() && std::ranges::any_of(arrays_, [&](const JsonPath& path) {
    if (path.empty()) return is_odd(parts.front(), path);
    return std::ranges::any_of(parts, [&](const Value& part) { return is_odd(part, path); });
  });
}

bool JsonAssumptions::covers(const SqlError& error) const { return reads_texts_ && error.bad_json; }

std::vector<Value> texts_in(const Value& cell) {
  std::vector<Value> parts;
  gather(json_in(cell), parts);
  if (parts.empty()) parts.push_back(cell);
  for (Value& part : parts) part = unwrap(part);
  std::erase_if(parts, [](const Value& part) { return part.kind() != TypeKind::Text; });
  return parts;
}

}  // namespace mergelint::transpile
