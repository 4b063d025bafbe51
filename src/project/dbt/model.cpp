#include "project/dbt/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "dialect/dbt_adapter.hpp"
#include "project/dbt/columns.hpp"
#include "project/dbt/context.hpp"
#include "syntax/outline/expanded.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"

namespace mergelint::project::dbt {
namespace {

using Kind = Value::Kind;
using syntax::StatementKind;
using syntax::jinja::Rendering;

/// A model's query, without the comments and the semicolon around it.
struct Query {
  Span span;
  bool guessed = false;
};

std::string listed(const std::vector<std::string>& items, std::string_view pattern) {
  std::string text;
  for (const std::string& item : items)
    text.append(text.empty() ? "" : ", ").append(fmt::format(fmt::runtime(pattern), item));
  return text;
}

std::vector<std::string> texts_of(const Value& setting) {
  std::vector<std::string> texts;
  for (const Value& item : as_list(setting)) texts.push_back(item.printed());
  return texts;
}

/// BigQuery's `partition_by` is a dict; the other adapters list columns.
std::string partition_keys(const Value& setting) {
  if (!setting.is(Kind::Dict)) return listed(texts_of(setting), "{}");
  std::string field = under(setting, {"field"}).printed();
  const std::string type = to_upper(under(setting, {"data_type"}).text);
  const std::string unit = setting.find("granularity") ? to_upper(setting.find("granularity")->printed()) : "DAY";
  if (type == "INT64" || ((type.empty() || type == "DATE") && unit == "DAY")) return field;
  return fmt::format("{}_TRUNC({}, {})", type.empty() ? "DATE" : type, field, unit);
}

class Model {
 public:
  Model(const Files& files, const Artifacts& artifacts, const std::string& location, Span text, Dialect dialect)
      : files_(files),
        artifacts_(artifacts),
        location_(location),
        text_(text),
        dialect_(dialect),
        context_(files, location, dialect, true),
        outline_{.dialect = dialect} {
    outline_.scopes.emplace_back();
  }

  syntax::Outline derive() {
    try {
      nodes_ = syntax::jinja::parse_template(text_);
      syntax::add_comments(outline_, nodes_);
      add_statements();
    } catch (const SqlError& error) {
      add_unread(error.what());
    }
    return std::move(outline_);
  }

 private:
  void add_statements() {
    const syntax::jinja::Renderings output = render(nodes_, text_, context_, dialect_);
    const Query query = keep(output.main, &outline_.comments);
    // A macro that could not be followed may have set anything.
    if (context_.has_unknown_setting() || !context_.config_call()) {
      if (const Settings* resolved = artifacts_.settings(location_, text_.text())) context_.fill_settings(*resolved);
    }
    if (context_.setting("enabled").is(Kind::Boolean) && context_.setting("enabled").number == 0) return;

    const Value materialized = context_.setting("materialized");
    add_hooks("pre_hook");
    for (const Rendering& aside : output.asides) syntax::add_rendering(outline_, aside, true);
    if (materialized.text == "incremental") {
      add_incremental(query);
    } else if (!materialized.known()) {
      if (context_.setting("unique_key").truth() != false) add_unread("only dbt knows how the model is materialized");
    } else if (materialized.is(Kind::None) || materialized.text == "view" || materialized.text == "table" ||
               materialized.text == "ephemeral") {
      // A table that each run rebuilds has the keys of its query, as a view has.
      FragmentBuilder sql;
      sql.generate(fmt::format("CREATE VIEW {} AS ", context_.table()), anchor());
      sql.copy(query.span);
      add(StatementKind::CreateView, sql, query.guessed);
    }
    add_hooks("post_hook");
  }

  Query keep(const Rendering& rendering, std::vector<Span>* comments) {
    outline_.fragments.push_back(rendering.text);
    Span span{rendering.text.get(), 0, 0};
    for (syntax::Cursor cursor(rendering.text->whole(), dialect_, comments); !cursor.at_end(); cursor.advance()) {
      // Before the query, a macro that could not be followed can only have set something up.
      if (span.end == 0 && cursor.token().placeholder && cursor.ahead().any({"select", "with"})) continue;
      if (span.end == 0) span.begin = cursor.token().span.begin;
      if (!cursor.is(";")) span.end = cursor.token().span.end;
    }
    span.begin = std::min(span.begin, span.end);
    const auto shapes_query = [](const Rendering::Range& range) { return range.guessed; };
    return {span, std::ranges::any_of(rendering.expansions, shapes_query)};
  }

  /// Where the model's statements are reported: at its config(), or else at its start.
  Span anchor() const {
    const Span call = context_.config_call();
    if (call.fragment == text_.fragment) return {call.fragment, call.begin, call.begin + 6};
    const auto first = static_cast<uint32_t>(std::min(text_.text().find_first_not_of(" \t\r\n"), text_.text().size()));
    const auto end = static_cast<uint32_t>(std::min(text_.text().find_first_of("\r\n", first), text_.text().size()));
    return {text_.fragment, text_.begin + first, text_.begin + end};
  }

  Span origin_of(const Value& value) const { return value.origin ? value.origin : anchor(); }

  syntax::FoundStatement& add(StatementKind kind, FragmentBuilder& sql, bool guessed) {
    const Span whole = outline_.fragments.emplace_back(sql.finish())->whole();
    const auto keyword_size = static_cast<uint32_t>(whole.text().find(' '));
    return outline_.statements.emplace_back(
        syntax::FoundStatement{.kind = kind,
                               .span = whole,
                               .keyword = {whole.fragment, 0, keyword_size},
                               .objects = {syntax::parse_name(context_.table(), dialect_, anchor())},
                               .templated = true,
                               .one_of_several = guessed,
                               .derived = true});
  }

  /// A statement of which only the kind and the table are known.
  syntax::FoundStatement& add_bare(StatementKind kind, std::string_view verb) {
    FragmentBuilder sql;
    sql.generate(fmt::format("{} INTO {}", verb, context_.table()), anchor());
    return add(kind, sql, false);
  }

  void add_unread(std::string reason) {
    const bool may_merge =
        text_.text().find("unique_key") != std::string_view::npos || context_.setting("unique_key").truth() != false;
    if (may_merge) add_bare(StatementKind::Merge, "MERGE").unreadable = std::move(reason);
  }

  void add_hooks(std::string_view name) {
    for (const Value& hook : as_list(context_.setting(name))) {
      const Value& code = hook.is(Kind::Dict) ? under(hook, {"sql"}) : hook;
      if (!code.is(Kind::String) || syntax::find_word(code.text, "merge") == std::string::npos) continue;
      FragmentBuilder sql;
      sql.generate(code.text, origin_of(code).fragment == text_.fragment ? code.origin : anchor());
      syntax::add_rendering(outline_, {sql.finish(), {}}, true);
    }
  }

  void add_incremental(const Query& query) {
    const Value strategy = context_.setting("incremental_strategy");
    const Value key = context_.setting("unique_key");
    const bool merges =
        key.truth() != false && (strategy.is(Kind::None) ? dbt_adapter(dialect_).merges_by_default
                                                         : strategy.text == "merge" || !strategy.known());
    const std::vector<BuiltColumn> built =
        merges ? artifacts_.columns(location_, text_.text()) : std::vector<BuiltColumn>();
    add_table(built);
    // Earlier runs have added to the table, so it has none of its first query's keys.
    add_bare(StatementKind::Load, "INSERT");
    if (!merges) return;
    if (!is_known(key) || !strategy.known()) {
      return add_unread(
          fmt::format("only dbt knows the model's {}", is_known(key) ? "incremental_strategy" : "unique_key"));
    }
    std::vector<std::string> columns = spelled_columns(query.span, dialect_);
    if (columns.empty()) {
      for (const BuiltColumn& column : built) columns.push_back(sql_name(column.name, dialect_));
    }
    add_merge(query, key, columns);
  }

  std::string layout() {
    std::string text;
    if (const Value keys = context_.setting("partition_by"); is_known(keys) && keys.truth() == true) {
      text = fmt::format(fmt::runtime(keys.is(Kind::Dict) ? " PARTITION BY {}" : " PARTITIONED BY ({})"),
                         partition_keys(keys));
    }
    for (const std::string_view name : {"cluster_by", "liquid_clustered_by", "sort"}) {
      const Value keys = context_.setting(name);
      if (is_known(keys) && keys.truth() == true)
        return fmt::format("{} CLUSTER BY ({})", text, listed(texts_of(keys), "{}"));
    }
    return text;
  }

  void add_table(const std::vector<BuiltColumn>& built) {
    FragmentBuilder sql;
    sql.generate("CREATE TABLE " + context_.table(), anchor());
    std::vector<std::string> definitions;
    definitions.reserve(built.size());
    for (const BuiltColumn& column : built)
      definitions.push_back(fmt::format("{} {}", sql_name(column.name, dialect_), column.type));
    if (!built.empty()) sql.generate(fmt::format(" ({})", listed(definitions, "{}")), anchor());
    const Value cluster = context_.setting("cluster_by");
    sql.generate(layout(), origin_of(cluster.is(Kind::None) ? context_.setting("partition_by") : cluster));
    Query first_run;
    if (built.empty()) {
      Context full_refresh(files_, location_, dialect_, false);
      first_run = keep(render(nodes_, text_, full_refresh, dialect_).main, nullptr);
      sql.generate(" AS ", anchor());
      sql.copy_locked(first_run.span);
    }
    add(StatementKind::CreateTable, sql, first_run.guessed);
  }

  void add_merge(const Query& query, const Value& key, const std::vector<std::string>& columns) {
    FragmentBuilder sql;
    sql.generate(fmt::format("MERGE INTO {} DBT_INTERNAL_DEST\nUSING (", context_.table()), anchor());
    sql.copy(query.span);
    sql.generate(") DBT_INTERNAL_SOURCE\n", anchor());
    sql.generate("ON (", origin_of(key));
    std::string_view joint;
    for (const Value& column : as_list(key)) {
      sql.generate(std::exchange(joint, " AND "), origin_of(key));
      sql.generate(fmt::format("DBT_INTERNAL_SOURCE.{0} {1} DBT_INTERNAL_DEST.{0}", column.printed(),
                               dbt_adapter(dialect_).key_comparison),
                   origin_of(column));
    }
    const Value predicates = context_.setting("incremental_predicates");
    // A project with its own MERGE macro gives predicates its own meaning.
    const bool customised = predicates.truth() == true && files_.macro("get_merge_sql");
    for (const Value& predicate : customised ? std::vector<Value>() : as_list(predicates)) {
      sql.generate(" AND ", origin_of(predicate));
      sql.generate(fmt::format("({})", predicate.printed()), origin_of(predicate));
    }
    sql.generate(")", origin_of(key));
    sql.generate(actions(columns), anchor());
    // The statement reaches to the end of the file, for the comments that speak of it.
    sql.generate("\n", text_.finish());
    add(StatementKind::Merge, sql, query.guessed || customised || context_.config_is_guessed());
  }

  std::string actions(const std::vector<std::string>& columns) {
    const DbtAdapter adapter = dbt_adapter(dialect_);
    const std::vector<std::string> excluded = texts_of(context_.setting("merge_exclude_columns"));
    std::vector<std::string> updated = texts_of(context_.setting("merge_update_columns"));
    if (updated.empty()) {
      std::ranges::copy_if(columns, std::back_inserter(updated), [&](const std::string& column) {
        const ast::QualifiedName spelled = syntax::parse_name(column, dialect_);
        const std::string& name = spelled.empty() ? column : spelled.last().text;
        return std::ranges::none_of(excluded,
                                    [&](const std::string& other) { return equals_ignoring_case(name, other); });
      });
    }
    std::string update = "UPDATE SET " + listed(updated, "{0} = DBT_INTERNAL_SOURCE.{0}");
    if (updated.empty()) {
      update = excluded.empty() ? std::string(adapter.update_all)
                                : fmt::format("UPDATE SET * EXCEPT ({})", listed(excluded, "{}"));
    }
    const std::string insert = columns.empty() ? std::string(adapter.insert_all)
                                               : fmt::format("INSERT ({}) VALUES ({})", listed(columns, "{}"),
                                                             listed(columns, "DBT_INTERNAL_SOURCE.{}"));
    return fmt::format("\nWHEN MATCHED THEN {}\nWHEN NOT MATCHED THEN {}", update, insert);
  }

  const Files& files_;
  const Artifacts& artifacts_;
  const std::string& location_;
  Span text_;
  Dialect dialect_;
  Context context_;
  syntax::jinja::Template nodes_;
  syntax::Outline outline_;
};

}  // namespace

syntax::Outline derive_model(const Files& files, const Artifacts& artifacts, const std::string& location, Span text,
                             Dialect dialect) {
  return Model(files, artifacts, location, text, dialect).derive();
}

}  // namespace mergelint::project::dbt
