#include "project/dbt/merge_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "syntax/print/build.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"

namespace mergelint::project::dbt {
namespace {

bool is_switched_on(const Value& setting) { return equals_ignoring_case(setting.printed(), "true"); }

}  // namespace

MergeTree::MergeTree(const Inputs& inputs, Context& context, Span anchor, LoadForm form)
    : inputs_(inputs),
      adapter_(inputs.adapter()),
      context_(context),
      anchor_(anchor),
      form_(form),
      target_alias_(form == LoadForm::Merge ? alias(adapter_.settings.target_alias, adapter_.target_alias)
                                            : alias_in_predicates()),
      source_alias_(alias(adapter_.settings.source_alias, adapter_.source_alias)) {}

Value MergeTree::own_setting(std::string_view name) { return name.empty() ? Value::none() : context_.setting(name); }

std::string MergeTree::alias(std::string_view setting, std::string_view usual) {
  const Value given = own_setting(setting);
  return given.is(Value::Kind::String) ? given.text : std::string(usual);
}

/// Adapters differ in what they call the target in a DELETE, and a predicate that runs has the right name.
std::string MergeTree::alias_in_predicates() {
  const std::string predicates = context_.setting("incremental_predicates").described();
  for (const char* name : {"DBT_INCREMENTAL_TARGET", "DBT_INTERNAL_TARGET"}) {
    if (says(predicates, name)) return name;
  }
  return predicates.find(context_.table() + ".") != std::string::npos ? context_.table() : "DBT_INTERNAL_DEST";
}

std::string MergeTree::obstacle() {
  const DbtAdapter::Settings& own = adapter_.settings;
  std::vector<std::string_view> needed{"unique_key"};
  if (form_ == LoadForm::Merge) {
    needed.insert(needed.end(),
                  {own.target_alias, own.source_alias, own.skip_update, own.skip_insert, own.by_source_action});
  } else if (form_ == LoadForm::InsertOverwrite) {
    needed = {adapter_.overwritten_partitions};
  } else if (form_ != LoadForm::DeleteInsert && form_ != LoadForm::Snapshot) {
    needed.clear();
  }
  for (const std::string_view name : needed) {
    if (!is_known(own_setting(name))) return fmt::format("only dbt knows the model's {}", name);
  }
  if (form_ == LoadForm::Snapshot && own_setting("unique_key").truth() != true) return "the snapshot has no unique_key";
  for (const std::string_view name : split(form_ == LoadForm::Merge ? own.unmodelled : "", " ")) {
    if (own_setting(name).truth() != false) return fmt::format("the setting {} is not modelled", name);
  }
  return {};
}

bool MergeTree::single_key_matches_nulls() {
  return adapter_.heeds_null_flag && context_.setting("unique_key").is(Value::Kind::String) &&
         is_switched_on(under(inputs_.files().setting("flags"), {"enable_truthy_nulls_equals_macro"}));
}

ast::Merge MergeTree::build(Span query, const std::vector<std::string>& columns, const std::vector<Value>& predicates) {
  ast::Merge merge{.target = *build::table(build::qualified(build::verbatim_name(context_.table())),
                                           build::verbatim_name(target_alias_)),
                   .source = *build::derived(build::verbatim_query(query), build::verbatim_name(source_alias_)),
                   .on = build::equal(build::number(1), build::number(0))};
  if (form_ == LoadForm::Snapshot) {
    add_versions(merge, columns);
    return merge;
  }
  if (form_ != LoadForm::Merge) {
    merge.clauses.push_back(insert_clause(columns));
    if (form_ == LoadForm::DeleteInsert) replace_keys(merge, predicates);
    if (form_ == LoadForm::InsertOverwrite) replace_partitions(merge);
    if (form_ == LoadForm::Microbatch || form_ == LoadForm::ReplaceWhere) replace_batch(merge, predicates);
    return merge;
  }
  merge.on = on(predicates);
  if (ast::ExprPtr deleted = condition(adapter_.settings.delete_condition))
    merge.clauses.push_back({.match = ast::Match::Matched, .action = ast::Action::Delete, .guard = std::move(deleted)});
  if (!is_switched_on(own_setting(adapter_.settings.skip_update))) merge.clauses.push_back(update_clause(columns));
  if (!is_switched_on(own_setting(adapter_.settings.skip_insert))) merge.clauses.push_back(insert_clause(columns));
  if (std::optional<ast::MergeClause> clause = by_source_clause()) merge.clauses.push_back(std::move(*clause));
  return merge;
}

ast::ExprPtr MergeTree::source_column(std::string_view name) const {
  return build::column(build::verbatim_name(source_alias_), build::verbatim_name(name));
}

ast::ExprPtr MergeTree::target_column(std::string_view name) const {
  return build::column(build::verbatim_name(target_alias_), build::verbatim_name(name));
}

build::Exprs MergeTree::unbracketed(const std::vector<Value>& predicates) const {
  return transformed(predicates,
                     [&](const Value& each) { return standing_for(origin_of(each), build::verbatim(each.printed())); });
}

ast::ExprPtr MergeTree::on(const std::vector<Value>& predicates) {
  const Value key = context_.setting("unique_key");
  build::Exprs tests;
  for (const Value& column : as_list(key)) {
    // 'a, b' is one name to dbt. Read as such, it is reported as a column that the model lacks.
    const std::string text = column.printed();
    const bool is_list = text.find(',') != std::string::npos && text.find_first_of("(\"`[") == std::string::npos;
    const ast::Name name = is_list ? build::name(text) : build::verbatim_name(text);
    const ast::ExprPtr source = build::column(build::verbatim_name(source_alias_), name);
    const ast::ExprPtr target = build::column(build::verbatim_name(target_alias_), name);
    tests.push_back(
        standing_for(origin_of(column), single_key_matches_nulls()
                                            ? build::compare(source, ast::CompareOp::NotDistinct, target)
                                            : build::infix(source, std::string(adapter_.key_comparison), target)));
  }
  build::Exprs filters = unbracketed(predicates);
  for (ast::ExprPtr& filter : filters) {
    if (adapter_.brackets == DbtAdapter::Brackets::Each) filter = standing_for(filter->span, build::bracketed(filter));
  }
  if (adapter_.brackets == DbtAdapter::Brackets::All && !filters.empty())
    filters = {build::bracketed(build::all_of(filters))};
  // Without brackets the order matters: an OR in a predicate leaves the key to its last arm.
  tests.insert(adapter_.brackets == DbtAdapter::Brackets::None ? tests.begin() : tests.end(), filters.begin(),
               filters.end());
  return standing_for(origin_of(key), build::bracketed(build::all_of(tests)));
}

/// Null where the setting is not given. A list is of conditions that must all hold.
ast::ExprPtr MergeTree::condition(std::string_view setting) {
  const Value given = own_setting(setting);
  build::Exprs parts;
  for (const Value& part : given.truth() == false ? std::vector<Value>() : as_list(given))
    parts.push_back(standing_for(origin_of(part), build::bracketed(build::verbatim(part.printed()))));
  return build::all_of(parts);
}

ast::Shorthand MergeTree::all_columns() const {
  constexpr ast::Shorthand shorthands[] = {ast::Shorthand::Star, ast::Shorthand::AllByName, ast::Shorthand::ByName};
  return shorthands[static_cast<size_t>(adapter_.all_columns)];
}

ast::MergeClause MergeTree::update_clause(const std::vector<std::string>& columns) {
  const std::vector<Value> excluded = as_list(context_.setting("merge_exclude_columns"));
  ast::MergeClause clause{.guard = condition(adapter_.settings.update_condition)};
  const auto assign = [&](const std::string& column, const ast::ExprPtr& value) {
    clause.assignments.push_back({{build::qualified(build::verbatim_name(column))}, value});
  };
  for (const Value& column : as_list(context_.setting("merge_update_columns")))
    assign(column.printed(), standing_for(origin_of(column), source_column(column.printed())));
  if (!clause.assignments.empty()) return clause;

  const auto is_excluded = [&](const std::string& column) {
    const ast::QualifiedName spelled = syntax::parse_name(column, inputs_.dialect());
    const std::string& name = spelled.empty() ? column : spelled.last().text;
    return std::ranges::any_of(excluded,
                               [&](const Value& other) { return equals_ignoring_case(name, other.printed()); });
  };
  for (const std::string& column : columns) {
    if (excluded.empty() || !is_excluded(column)) assign(column, source_column(column));
  }
  if (clause.assignments.empty()) {
    clause.shorthand = excluded.empty() ? all_columns() : ast::Shorthand::Star;
    for (const Value& column : excluded) clause.excepted.push_back(build::verbatim_name(column.printed()));
  }
  return clause;
}

ast::MergeClause MergeTree::insert_clause(const std::vector<std::string>& columns) {
  ast::MergeClause clause{.match = ast::Match::NotMatched,
                          .action = ast::Action::Insert,
                          .guard = form_ == LoadForm::Merge ? condition(adapter_.settings.insert_condition) : nullptr};
  for (const std::string& column : columns) {
    clause.insert_columns.push_back(build::qualified(build::verbatim_name(column)));
    clause.insert_values.push_back(source_column(column));
  }
  if (columns.empty()) clause.shorthand = all_columns();
  return clause;
}

/// The setting is SQL: `delete`, or `update set` and its assignments. The adapter passes over any other text.
std::optional<ast::MergeClause> MergeTree::by_source_clause() {
  const std::string action(trim(own_setting(adapter_.settings.by_source_action).text));
  const std::string lower = to_lower(action);
  ast::MergeClause clause{.match = ast::Match::NotMatchedBySource,
                          .action = ast::Action::Delete,
                          .guard = condition(adapter_.settings.by_source_condition)};
  if (lower == "delete") return clause;
  const size_t set = lower.find("set");
  const size_t equals = lower.find('=');
  if (!lower.starts_with("update") || equals == std::string::npos || set > equals) return std::nullopt;
  clause.action = ast::Action::Update;
  // The first value carries the further assignments, which the parser then tells apart.
  clause.assignments.push_back({{build::qualified(build::verbatim_name(action.substr(set + 3, equals - set - 3)))},
                                build::verbatim(action.substr(equals + 1))});
  return clause;
}

}  // namespace mergelint::project::dbt
