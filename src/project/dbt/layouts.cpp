#include "project/dbt/layouts.hpp"

#include <utility>

#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"

namespace mergelint::project::dbt {
namespace {

/// dbt-trino passes a table's properties on as SQL: `{'partitioning': "ARRAY['month(sold_at)', 'shop']"}`.
build::Exprs partitioning_property(const Value& properties) {
  build::Exprs keys;
  for (const std::string_view name : {"partitioning", "partitioned_by"}) {
    const Value list = under(properties, {name});
    bool is_quoted = false;
    for (const std::string_view part : split(is_known(list) ? std::string_view(list.text) : "", "'")) {
      if (std::exchange(is_quoted, !is_quoted)) keys.push_back(build::verbatim(std::string(part)));
    }
  }
  return keys;
}

}  // namespace

build::Exprs layout_keys(const Value& setting, std::string_view qualifier) {
  const auto column = [&](const Value& name) {
    return build::verbatim(qualifier.empty() ? name.printed() : std::string(qualifier) + "." + name.printed());
  };
  // BigQuery's `partition_by` is a dict; the other adapters list columns.
  if (!setting.is(Value::Kind::Dict)) return transformed(as_list(setting), column);
  const ast::ExprPtr field = column(under(setting, {"field"}));
  const std::string type = to_upper(under(setting, {"data_type"}).text);
  const std::string unit = setting.find("granularity") ? to_upper(setting.find("granularity")->printed()) : "DAY";
  if (type == "INT64" || ((type.empty() || type == "DATE") && unit == "DAY")) return {field};
  return {build::call((type.empty() ? "DATE" : type) + "_TRUNC", {field, build::verbatim(unit)})};
}

std::vector<ast::Layout> layouts_of(Context& context, Span anchor) {
  const auto origin_of = [&](const Value& value) { return value.origin ? value.origin : anchor; };
  const Value cluster = context.setting("cluster_by");
  const Span origin = origin_of(cluster.is(Value::Kind::None) ? context.setting("partition_by") : cluster);
  std::vector<ast::Layout> all;
  if (build::Exprs keys = partitioning_property(context.setting("properties")); !keys.empty())
    all.push_back({ast::Layout::Kind::Partition, std::move(keys), origin_of(context.setting("properties"))});
  for (const std::string_view name : {"partition_by", "partitioned_by", "cluster_by", "liquid_clustered_by", "sort"}) {
    const Value keys = context.setting(name);
    // By ingestion time, the field is no column of the table.
    if (!is_known(keys) || keys.truth() != true || under(keys, {"time_ingestion_partitioning"}).truth() != false)
      continue;
    const bool clusters = !name.starts_with("partition");
    all.push_back({clusters ? ast::Layout::Kind::Cluster : ast::Layout::Kind::Partition, layout_keys(keys), origin});
    if (clusters) break;
  }
  return all;
}

}  // namespace mergelint::project::dbt
