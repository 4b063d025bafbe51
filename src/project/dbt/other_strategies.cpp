// The strategies other than merge, each as a MERGE whose one INSERT clause is already there.
#include <fmt/format.h>

#include <algorithm>

#include "project/dbt/layouts.hpp"
#include "project/dbt/merge_tree.hpp"
#include "project/dbt/strategy.hpp"
#include "syntax/outline/outline.hpp"
#include "syntax/scan/placeholder.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"

namespace mergelint::project::dbt {
namespace {

void delete_matches(ast::Merge& merge, Span origin, const build::Exprs& tests) {
  merge.on = standing_for(origin, build::bracketed(build::all_of(tests)));
  merge.clauses.insert(merge.clauses.begin(), {.match = ast::Match::Matched, .action = ast::Action::Delete});
  merge.inserts_matched = true;
}

/// A null `range` is the whole table.
void delete_range(ast::Merge& merge, ast::ExprPtr range) {
  merge.clauses.push_back(
      {.match = ast::Match::NotMatchedBySource, .action = ast::Action::Delete, .guard = std::move(range)});
}

/// BigQuery may put a range of integers in each partition.
ast::ExprPtr partition_of(ast::ExprPtr value, const Value& layout) {
  const Value& range = under(layout, {"range"});
  if (!range.is(Value::Kind::Dict)) return value;
  const ast::ExprPtr offset =
      build::infix(std::move(value), "-", build::bracketed(build::verbatim(under(range, {"start"}).printed())));
  return build::call("FLOOR", {build::infix(offset, "/", build::verbatim(under(range, {"interval"}).printed()))});
}

bool is_column_name(std::string_view sql) {
  const bool is_quoted = sql.size() > 2 && std::string_view("\"`[").find(sql[0]) != std::string_view::npos &&
                         sql.find_first_of("\"`]", 1) == sql.size() - 1;
  return is_quoted || std::ranges::all_of(sql, syntax::is_name_part);
}

}  // namespace

/// These strategies take any SQL for a key: several columns in one string, or an expression, which the source then gets
/// as one more column.
build::Exprs MergeTree::replaced_key(ast::Merge& merge) {
  build::Exprs tests;
  std::vector<ast::SelectItem> items{{build::star()}};
  for (const Value& key : as_list(context_.setting("unique_key"))) {
    const bool is_list = key.text.find_first_of("('") == std::string::npos;
    for (const std::string_view written : is_list ? split(key.text, ",") : std::vector<std::string_view>{key.text}) {
      const std::string part(trim(written));
      std::string column = part;
      ast::ExprPtr stored = target_column(part);
      if (!is_column_name(part)) {
        column = syntax::DbtModel::computed_key;
        if (items.size() > 1) column += fmt::format("_{}", items.size());
        stored = build::bracketed(build::verbatim(part));
        items.push_back({standing_for(origin_of(key), build::verbatim(part)), build::verbatim_name(column)});
      }
      tests.push_back(
          standing_for(origin_of(key),
                       build::infix(source_column(column),
                                    form_ == LoadForm::Snapshot ? "=" : std::string(adapter_.key_comparison), stored)));
    }
  }
  if (items.size() > 1) {
    const auto rows = std::make_shared<ast::Relation>(merge.source);
    merge.source = *build::derived(build::select(std::move(items), rows), build::verbatim_name(source_alias_));
  }
  return tests;
}

void MergeTree::replace_keys(ast::Merge& merge, const std::vector<Value>& predicates) {
  build::Exprs tests = replaced_key(merge);
  std::ranges::copy(unbracketed(predicates), std::back_inserter(tests));
  delete_matches(merge, origin_of(context_.setting("unique_key")), tests);
}

void MergeTree::replace_partitions(ast::Merge& merge) {
  Value layout = own_setting(adapter_.overwritten_partitions);
  // Databricks replaces by the clustering columns too, on a recent runtime.
  if (layout.truth() != true && !adapter_.overwritten_partitions.empty())
    layout = context_.setting("liquid_clustered_by");
  if (layout.truth() != true) return delete_range(merge, nullptr);
  const build::Exprs stored = layout_keys(layout, target_alias_);
  if (const Value listed = context_.setting("partitions"); listed.truth() != false) {
    const ast::ExprPtr range = build::expr(ast::InList{stored.front(), unbracketed(as_list(listed))});
    return delete_range(merge, standing_for(origin_of(listed), range));
  }
  const build::Exprs given = layout_keys(layout, source_alias_);
  build::Exprs tests;
  for (size_t i = 0; i < stored.size(); ++i) {
    // BigQuery, whose layout is a dict, passes over the partition of NULLs.
    const auto op = layout.is(Value::Kind::Dict) ? ast::CompareOp::Equal : ast::CompareOp::NotDistinct;
    tests.push_back(standing_for(origin_of(layout),
                                 build::compare(partition_of(given[i], layout), op, partition_of(stored[i], layout))));
  }
  delete_matches(merge, origin_of(layout), tests);
}

void MergeTree::replace_batch(ast::Merge& merge, const std::vector<Value>& predicates) {
  build::Exprs tests = unbracketed(predicates);
  if (form_ == LoadForm::Microbatch) {
    const Value time = context_.setting("event_time");
    const auto in_batch = [&](ast::ExprPtr column) {
      return standing_for(origin_of(time), build::compare(std::move(column), ast::CompareOp::GreaterOrEqual,
                                                          build::verbatim(batch_start(context_))));
    };
    tests.push_back(in_batch(target_column(time.text)));
    if (adapter_.filters_batch) merge.clauses.front().guard = in_batch(source_column(time.text));
  }
  delete_range(merge, build::all_of(tests));
}

/// Ends the live version of each key that has changed, and inserts the new one. Deleted keys are left out.
void MergeTree::add_versions(ast::Merge& merge, std::vector<std::string> columns) {
  const auto meta_column = [&](const char* usual) {
    const Value names = context_.setting("snapshot_meta_column_names");
    return names.find(usual) != nullptr ? names.find(usual)->printed() : usual;
  };
  const std::string start = meta_column("dbt_valid_from");
  const std::string end = meta_column("dbt_valid_to");
  build::Exprs tests = replaced_key(merge);
  tests.push_back(build::is_null(target_column(end)));
  merge.on = standing_for(origin_of(context_.setting("unique_key")), build::bracketed(build::all_of(tests)));
  merge.inserts_matched = true;

  const Value updated = context_.setting("updated_at");
  const Value checked = context_.setting("check_cols");
  const bool is_timed =
      context_.setting("strategy").text == "timestamp" && is_column_name(updated.text) && !updated.text.empty();
  std::vector<std::string> compared =
      checked.is(Value::Kind::List) ? transformed(checked.items(), &Value::printed) : columns;
  if (is_timed) compared = {updated.text};
  std::erase_if(compared, std::not_fn(is_column_name));
  const ast::ExprPtr now = is_timed ? source_column(updated.text) : build::verbatim("CURRENT_TIMESTAMP");
  const build::Exprs changes = transformed(compared, [&](const std::string& column) {
    return is_timed ? build::compare(target_column(start), ast::CompareOp::Less, now)
                    : build::compare(target_column(column), ast::CompareOp::Distinct, source_column(column));
  });
  merge.clauses.push_back(
      {.guard = build::any_of(changes), .assignments = {{{build::qualified(build::verbatim_name(end))}, now}}});

  // Behind a `*`, only the columns that the settings name are known.
  if (columns.empty()) {
    columns = transformed(as_list(context_.setting("unique_key")), &Value::printed);
    std::erase_if(
        columns, [&](const std::string& key) { return !is_column_name(key) || std::ranges::count(compared, key) > 0; });
    columns.insert(columns.end(), compared.begin(), compared.end());
  }
  ast::MergeClause& insert = merge.clauses.emplace_back(insert_clause(columns));
  insert.shorthand = ast::Shorthand::None;
  insert.insert_columns.push_back(build::qualified(build::verbatim_name(start)));
  insert.insert_values.push_back(now);
}

}  // namespace mergelint::project::dbt
