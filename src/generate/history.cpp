#include "generate/history.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/naming_hints.hpp"
#include "generate/listing.hpp"
#include "syntax/print/build.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "value/cast.hpp"

namespace mergelint::generate {
namespace {

using analysis::Hint;

bool holds_time(const catalog::Column& column) { return !column.type_known || is_datetime(column.type.kind); }

Hint names_start(const catalog::Column& column) {
  if (!holds_time(column) || !analysis::names_version_start(column.name)) return Hint::None;
  const std::string name = to_lower(column.name);
  return name.find("valid") != std::string::npos || name.find("eff") != std::string::npos ? Hint::Strong : Hint::Weak;
}

Hint names_end(const catalog::Column& column) {
  return holds_time(column) ? analysis::names_version_end(column.name) : Hint::None;
}

/// `active` is as likely to be an attribute, which the MERGE would then overwrite.
Hint names_flag(const catalog::Column& column) {
  const Type& type = column.type;
  const bool is_small = type.kind == TypeKind::Boolean || type.kind == TypeKind::Integer || type.precision == 1;
  const std::string name = to_lower(column.name);
  const bool is_amount = type.kind == TypeKind::Integer && name.starts_with("current_") && !name.ends_with("flag");
  return is_small && !is_amount && analysis::names_live_flag(name) == Hint::Strong ? Hint::Strong : Hint::None;
}

void assign(const std::string& given, std::string_view flag, Role role, Hint (*hint_of)(const catalog::Column&),
            const NamedTable& target, Load& load) {
  if (!given.empty()) {
    TargetColumn& column = load.columns[target.require(given, flag, load.dialect)];
    if (column.role != Role::Copied)
      throw InputError(fmt::format("{} names {}, and so does another flag", flag, given));
    if (role != Role::Current && !holds_time(column.column)) {
      throw Refusal("{} names {}, which is neither a date nor a timestamp", flag, given);
    }
    column.role = role;
    return;
  }
  for (const Hint hint : {Hint::Strong, Hint::Weak}) {
    const auto fits = [&](const TargetColumn& each) {
      return each.role == Role::Copied && hint_of(each.column) == hint;
    };
    const auto count = std::ranges::count_if(load.columns, fits);
    if (count > 1) throw Refusal("several columns of {} could be meant: choose with {}", target.sql, flag);
    if (count == 0) continue;
    TargetColumn& column = *std::ranges::find_if(load.columns, fits);
    column.role = role;
    if (hint == Hint::Weak) load.note("{} is taken for {}", column.sql, flag);
    return;
  }
}

ast::ExprPtr open_end_of(const Request& request, const catalog::Column& end, Dialect dialect) {
  const ast::Expr* value = uncast_default(end);
  const auto* literal = value != nullptr ? value->as<ast::Literal>() : nullptr;
  std::string text = request.open_end;
  if (text.empty() && literal != nullptr && literal->kind == ast::Literal::Kind::String) text = literal->text;
  if (text.empty() && value != nullptr && literal == nullptr) {
    throw Refusal("the default of {} is no constant: give the end of a live version with --open-end", end.name);
  }
  if (text.empty() && end.not_null) text = "9999-12-31";
  if (text.empty()) return nullptr;
  const Type type = end.type_known ? end.type : Type{TypeKind::Timestamp};
  try {
    return build::constant(dialect, cast(Value::text(text), type, dialect), type);
  } catch (const SqlError& error) {
    // Such as PostgreSQL's 'infinity'.
    if (error.code == ErrorCode::Unsupported)
      return build::cast(build::string(text), build::type(type_sql(dialect, type)));
    throw InputError(fmt::format("--open-end: {}", error.what()));
  }
}

}  // namespace

void assign_history_roles(const Request& request, const NamedTable& target, Load& load) {
  load.history = true;
  assign(request.valid_to, "--valid-to", Role::ValidTo, names_end, target, load);
  assign(request.valid_from, "--valid-from", Role::ValidFrom, names_start, target, load);
  assign(request.current, "--current", Role::Current, names_flag, target, load);
  const TargetColumn* end = load.one(Role::ValidTo);
  if (load.one(Role::ValidFrom) == nullptr) {
    throw Refusal("say with --valid-from which column of {} holds the start of a version", target.sql);
  }
  if (end == nullptr && load.one(Role::Current) == nullptr) {
    throw Refusal("say with --valid-to or --current which column of {} marks the live version", target.sql);
  }
  if (end != nullptr) load.open_end = open_end_of(request, end->column, load.dialect);

  const auto is_shared = [&](const std::string& part) {
    const std::optional<size_t> index = target.table.find_column(part);
    return index && (load.columns[*index].role == Role::Key || load.columns[*index].role == Role::Pruning);
  };
  for (const catalog::Key& key : target.table.keys) {
    if (!std::ranges::all_of(key.columns, is_shared)) continue;
    throw Refusal("{} is unique on {}, so it cannot hold two versions of a row", target.sql, listing(key.columns));
  }
}

void date_versions(Origins& origins, Load& load) {
  TargetColumn& start = *std::ranges::find(load.columns, Role::ValidFrom, &TargetColumn::role);
  // A feed's removed row carries its old times.
  if (load.deletes && load.deletes->by_feed) return;
  if (origins.is_shown(start.column)) {
    start.field = origins.find(start.column);
  } else if (!load.revision.empty() && is_datetime(load.revision.front().type.kind)) {
    start.field = load.revision.front();
  }
}

}  // namespace mergelint::generate
