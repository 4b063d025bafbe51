#include "project/dbt/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "project/dbt/columns.hpp"
#include "project/dbt/config_edits.hpp"
#include "project/dbt/context.hpp"
#include "project/dbt/merge_tree.hpp"
#include "project/dbt/table_names.hpp"
#include "syntax/outline/expanded.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/print/build.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"
#include "text/ranges.hpp"
#include "text/split.hpp"

namespace mergelint::project::dbt {
namespace {

using syntax::StatementKind;
using syntax::jinja::Guess;
using syntax::jinja::Rendering;

/// A model's query, without the comments and the semicolon around it.
struct Query {
  std::shared_ptr<const Fragment> rendering;
  Span span;
  Guess guess = Guess::None;
};

std::vector<std::string> texts_of(const Value& setting) { return transformed(as_list(setting), &Value::printed); }

/// BigQuery's `partition_by` is a dict; the other adapters list columns.
build::Exprs layout_keys(const Value& setting) {
  if (!setting.is(Value::Kind::Dict)) {
    return transformed(texts_of(setting), [](const std::string& key) { return build::verbatim(key); });
  }
  const ast::ExprPtr field = build::verbatim(under(setting, {"field"}).printed());
  const std::string type = to_upper(under(setting, {"data_type"}).text);
  const std::string unit = setting.find("granularity") ? to_upper(setting.find("granularity")->printed()) : "DAY";
  if (type == "INT64" || ((type.empty() || type == "DATE") && unit == "DAY")) return {field};
  return {build::call((type.empty() ? "DATE" : type) + "_TRUNC", {field, build::verbatim(unit)})};
}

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

std::string_view text_of(const syntax::jinja::Macro& macro) {
  const syntax::jinja::Template& nodes = *macro.file;
  return nodes[macro.node].span.through(nodes[nodes[macro.node].next].span).text();
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// One rendering of a model.
class Model {
 public:
  Model(Inputs& inputs, syntax::jinja::Answers& answers, const std::string& location, Span text)
      : inputs_(inputs),
        answers_(answers),
        location_(location),
        text_(text),
        dialect_(inputs.dialect()),
        outer_settings_(inputs.files().settings(location, inputs.files().model_entries(model_name(location)).entries)),
        context_(inputs, answers, sql_name(model_name(location), dialect_), outer_settings_, true),
        outline_{.dialect = dialect_, .scopes = {syntax::Scope()}} {}

  syntax::Outline derive() {
    try {
      nodes_ = syntax::jinja::parse_template(text_);
      syntax::add_comments(outline_, nodes_);
      add_statements();
    } catch (const SqlError& error) {
      const bool may_merge =
          text_.text().find("unique_key") != std::string_view::npos || context_.setting("unique_key").truth() != false;
      add_unread(may_merge ? StatementKind::Merge : StatementKind::CreateView, error.what());
    }
    outline_.answers = answers_.described();
    return std::move(outline_);
  }

 private:
  void add_statements() {
    const syntax::jinja::Renderings output = render(nodes_, text_, context_, answers_, dialect_);
    std::vector<Span> comments;
    const Query query = query_of(output.main, &comments);
    // Keep a rendering only if it has a `mergelint:` comment: all of a large project's would take too much memory.
    std::erase_if(comments,
                  [](Span each) { return find_ignoring_case(each.text(), "mergelint") == std::string_view::npos; });
    if (!comments.empty()) outline_.fragments.push_back(query.rendering);
    std::ranges::copy(comments, std::back_inserter(outline_.comments));
    const bool is_resolved = take_resolved_settings();
    if (context_.setting("enabled").is(Value::Kind::Boolean) && context_.setting("enabled").number == 0) return;
    if (const std::string reason = why_unknown(is_resolved); !reason.empty())
      return add_unread(StatementKind::Merge, reason);

    const Value materialized = context_.setting("materialized");
    add_hooks("pre_hook");
    for (const Rendering& other_arm : output.other_arms) syntax::add_rendering(outline_, other_arm, true);
    if (materialized.text == "incremental") {
      add_incremental(query);
    } else if (materialized.is(Value::Kind::None) || is_among(materialized.text, {"view", "table", "ephemeral"})) {
      // A table that each run rebuilds has the keys of its query, as a view has.
      FragmentBuilder sql = printed({ast::CreateView{.name = table(), .query = build::verbatim_query(query.span)}});
      add(StatementKind::CreateView, sql, query.guess);
    }
    add_hooks("post_hook");
  }

  /// Takes the settings from a current manifest.json, if a macro that we could not follow may have set some.
  bool take_resolved_settings() {
    if (!context_.has_unknown_setting() && context_.config_call() && context_.hidden_config().empty()) return false;
    inputs_.ask({Question::Kind::Manifest});
    const Settings* resolved = inputs_.artifacts().settings(location_, text_.text());
    if (resolved != nullptr) context_.fill_settings(*resolved);
    return resolved != nullptr;
  }

  /// Why only dbt itself can tell whether or how the model merges; empty if we can.
  std::string why_unknown(bool is_resolved) {
    for (const FilePtr& file : inputs_.ask({Question::Kind::Entries, std::string(model_name(location_))}).files) {
      if (!yaml_of(*file).failure.empty())
        return fmt::format("{} may hold its settings, and cannot be read", file->path());
    }
    const Value materialized = context_.setting("materialized");
    const Value key = context_.setting("unique_key");
    const Value strategy = context_.setting("incremental_strategy");
    const bool is_incremental = materialized.text == "incremental";
    const bool is_settled = is_incremental
                                ? !key.is(Value::Kind::None) ||
                                      (strategy.known() && !strategy.is(Value::Kind::None) && strategy.text != "merge")
                                : context_.sets_own_materialization();
    if (!context_.hidden_config().empty() && !is_settled && !is_resolved)
      return fmt::format("{} may set how the model is loaded, and its macro was not found", context_.hidden_config());
    if (!materialized.known()) return key.truth() != false ? "only dbt knows how the model is materialized" : "";
    if (!is_incremental)
      return may_merge(materialized, key)
                 ? fmt::format("the materialization {} is not one of dbt's own", materialized.text)
                 : "";
    const bool is_custom = strategy.is(Value::Kind::String) && strategy.known() &&
                           !is_among(strategy.text, {"merge", "default", "append", "delete+insert", "insert_overwrite",
                                                     "microbatch", "replace_where"});
    return is_custom ? fmt::format("the incremental_strategy {} is not one of dbt's own", strategy.text) : "";
  }

  bool may_merge(const Value& materialized, const Value& key) {
    if (materialized.is(Value::Kind::None) ||
        is_among(materialized.text,
                 {"view", "table", "ephemeral", "materialized_view", "dynamic_table", "streaming_table", "external"})) {
      return false;
    }
    const Macros::Definition* own = inputs_.macro("materialization " + materialized.text);
    if (own == nullptr || key.truth() != false) return true;
    const std::string_view body = text_of(own->macro);
    return find_ignoring_case(body, "merge") != std::string_view::npos ||
           find_ignoring_case(body, "incremental") != std::string_view::npos;
  }

  Query query_of(const Rendering& rendering, std::vector<Span>* comments) const {
    Span span{rendering.text.get(), 0, 0};
    for (syntax::Cursor cursor(rendering.text->whole(), dialect_, comments); !cursor.at_end(); cursor.advance()) {
      // An unexpanded macro call before the query's first word is set-up, and not part of the query.
      if (span.end == 0 && cursor.token().placeholder && cursor.ahead().any({"select", "with"})) continue;
      if (span.end == 0) span.begin = cursor.token().span.begin;
      if (!cursor.is(";")) span.end = cursor.token().span.end;
    }
    span.begin = std::min(span.begin, span.end);
    Query query{rendering.text, span};
    for (const Rendering::Range& range : rendering.expansions) {
      // A guess before the query that wrote nothing only chose settings, so it does not make the query a guess.
      if (range.end > span.begin || range.guess == Guess::Text) query.guess = std::max(query.guess, range.guess);
    }
    return query;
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

  ast::QualifiedName table() const { return build::qualified(build::verbatim_name(context_.table())); }

  /// A fix may edit the model's query in a view or a MERGE. Other statements hold it a second time, or do not show it.
  FragmentBuilder printed(const ast::Statement& statement) const {
    const bool is_merge = statement.as<ast::Merge>() != nullptr;
    FragmentBuilder sql;
    if (!is_merge && statement.as<ast::CreateView>() == nullptr) sql.lock();
    const syntax::Lines lines = is_merge ? syntax::Lines::AsNeeded : syntax::Lines::One;
    for (const syntax::PrintedPiece& piece : syntax::print_pieces(statement, dialect_, lines)) {
      if (piece.copied) {
        sql.splice(piece.source);
      } else {
        sql.generate(piece.text, piece.source ? piece.source : anchor());
      }
    }
    return sql;
  }

  syntax::FoundStatement& add(StatementKind kind, FragmentBuilder& sql, Guess guess) {
    const Span whole = outline_.fragments.emplace_back(sql.finish())->whole();
    const auto keyword_size = static_cast<uint32_t>(whole.text().find(' '));
    return outline_.statements.emplace_back(
        syntax::FoundStatement{.kind = kind,
                               .span = whole,
                               .keyword = {whole.fragment, 0, keyword_size},
                               .objects = {syntax::parse_name(context_.table(), dialect_, anchor())},
                               .templated = true,
                               .guess = guess,
                               .derived = true});
  }

  void add_unread(StatementKind kind, std::string reason) {
    FragmentBuilder sql;
    sql.generate((kind == StatementKind::Merge ? "MERGE INTO " : "CREATE VIEW ") + context_.table(), anchor());
    add(kind, sql, Guess::None).unreadable = std::move(reason);
  }

  void add_hooks(std::string_view name) {
    const auto written = context_.settings().find(name);
    std::string all;
    for (const Value& hook : written != context_.settings().end() ? as_list(written->second) : std::vector<Value>()) {
      const Value& source = hook.is(Value::Kind::Dict) ? under(hook, {"sql"}) : hook;
      const Value code = context_.hook(source);
      all.append(code.is(Value::Kind::String) ? code.text : source.printed()).append(";");
      if (!code.is(Value::Kind::String) || syntax::find_word(code.text, "merge") == std::string_view::npos) continue;
      FragmentBuilder sql;
      sql.generate(code.text, origin_of(code).fragment == text_.fragment ? code.origin : anchor());
      syntax::add_rendering(outline_, {sql.finish(), {}}, true);
    }
    if (!all.empty()) outline_.settings.emplace_back(name, std::move(all));
  }

  /// Records the settings that may change the stored rows but are not in the MERGE, for comparing revisions.
  void record_settings() {
    for (const Value& hook : as_list(inputs_.files().setting("on-run-start")))
      outline_.settings.emplace_back("on-run-start", hook.described());
    for (const char* name : {"generate_database_name", "generate_schema_name", "generate_alias_name"}) {
      if (const Macros::Definition* own = inputs_.macro(name))
        outline_.settings.emplace_back(name, Value::unknown(text_of(own->macro)).text);
    }
    for (const auto& [name, value] : context_.settings()) {
      const bool is_spelled =
          name.ends_with("_hook") ||
          is_among(name, {"materialized", "incremental_strategy", "unique_key", "incremental_predicates",
                          "merge_update_columns", "merge_exclude_columns", "enabled"});
      const bool is_harmless = is_among(
          name, {"tags", "meta", "docs", "persist_docs", "grants", "group", "access", "labels", "cluster_by",
                 "liquid_clustered_by", "sort", "dist", "automatic_clustering", "query_tag", "snowflake_warehouse"});
      if (!is_spelled && !is_harmless) outline_.settings.emplace_back(name, context_.setting(name).described());
    }
  }

  void add_incremental(const Query& query) {
    const Value strategy = context_.setting("incremental_strategy");
    const Value key = context_.setting("unique_key");
    const bool by_default = strategy.is(Value::Kind::None) || strategy.text == "default";
    const bool merges = key.truth() != false && (by_default ? inputs_.adapter().merges_by_default
                                                            : strategy.text == "merge" || !strategy.known());
    const std::vector<BuiltColumn> built =
        merges ? inputs_.artifacts().columns(location_, text_.text()) : std::vector<BuiltColumn>();
    add_table(built);
    // Add an INSERT, so that an incremental table does not get its query's keys: earlier runs have added rows.
    FragmentBuilder insert = printed(
        {ast::Insert{.table = table(), .rows = build::verbatim_query(merges ? query.span.start() : query.span)}});
    add(StatementKind::Load, insert, merges ? Guess::None : query.guess);
    if (!merges) return;
    record_settings();
    MergeTree tree(inputs_, context_, anchor());
    if (std::string reason = tree.obstacle(); !reason.empty())
      return add_unread(StatementKind::Merge, std::move(reason));

    std::vector<std::string> columns = spelled_columns(query.span, dialect_);
    if (columns.empty()) {
      for (const BuiltColumn& column : built) columns.push_back(sql_name(column.name, dialect_));
    }
    add_merge(tree, query, columns);
  }

  std::vector<ast::Layout> layouts() {
    const Value cluster = context_.setting("cluster_by");
    const Span origin = origin_of(cluster.is(Value::Kind::None) ? context_.setting("partition_by") : cluster);
    std::vector<ast::Layout> all;
    if (build::Exprs keys = partitioning_property(context_.setting("properties")); !keys.empty())
      all.push_back({ast::Layout::Kind::Partition, std::move(keys), origin_of(context_.setting("properties"))});
    for (const std::string_view name :
         {"partition_by", "partitioned_by", "cluster_by", "liquid_clustered_by", "sort"}) {
      const Value keys = context_.setting(name);
      // By ingestion time, the field is no column of the table.
      if (!is_known(keys) || keys.truth() != true || under(keys, {"time_ingestion_partitioning"}).truth() != false)
        continue;
      const bool clusters = !name.starts_with("partition");
      all.push_back({clusters ? ast::Layout::Kind::Cluster : ast::Layout::Kind::Partition, layout_keys(keys), origin});
      if (clusters) break;
    }
    return all;
  }

  void add_table(const std::vector<BuiltColumn>& built) {
    ast::CreateTable created{.name = table(), .layouts = layouts()};
    for (const BuiltColumn& column : built)
      created.columns.push_back({build::name(column.name), build::type(column.type)});
    Query first_run;
    if (built.empty()) {
      syntax::jinja::Answers answers = answers_;
      Context full_refresh(inputs_, answers, context_.table(), outer_settings_, false);
      first_run = query_of(render(nodes_, text_, full_refresh, answers, dialect_).main, nullptr);
      created.query = build::verbatim_query(first_run.span);
    }
    FragmentBuilder sql = printed({std::move(created)});
    add(StatementKind::CreateTable, sql, first_run.guess);
  }

  /// The project's replacement for the MERGE, for all adapters or for this one; null if it has none.
  const Macros::Definition* own_merge_macro() {
    for (const std::string& prefix : {std::string(), fmt::format("{}__", inputs_.adapter().type)}) {
      if (const Macros::Definition* own = inputs_.macro(prefix + "get_merge_sql")) return own;
    }
    return nullptr;
  }

  void add_merge(MergeTree& tree, const Query& query, const std::vector<std::string>& columns) {
    const Value predicates = context_.setting("incremental_predicates");
    // A project that overrides get_merge_sql may use the predicates in its own way, so leave them out.
    const bool has_own_predicates = inputs_.macro("get_merge_sql") != nullptr;
    const bool customised = has_own_predicates && predicates.truth() == true;
    if (const Macros::Definition* own = own_merge_macro())
      outline_.settings.emplace_back("get_merge_sql",
                                     std::to_string(std::hash<std::string_view>()(text_of(own->macro))));
    if (customised) outline_.settings.emplace_back("incremental_predicates", predicates.described());
    if (const Value excluded = context_.setting("merge_exclude_columns");
        excluded.truth() == true && context_.setting("merge_update_columns").truth() == true)
      outline_.settings.emplace_back("merge_exclude_columns", excluded.described());

    if (const Span call = context_.config_call(); call.fragment == text_.fragment && context_.hidden_config().empty()) {
      if (inputs_.adapter().key_comparison == "=" && !tree.single_key_matches_nulls())
        outline_.unique_key = list_setting(call, "unique_key", context_.setting("unique_key"));
      if (!has_own_predicates)
        outline_.incremental_predicates = list_setting(call, "incremental_predicates", predicates);
    }
    FragmentBuilder sql =
        printed({tree.build(query.span, columns, customised ? std::vector<Value>() : as_list(predicates))});
    // Extend the statement to the end of the file, so that ignore comments anywhere in it apply.
    sql.generate("\n", text_.finish());
    add(StatementKind::Merge, sql, customised || context_.config_is_guessed() ? Guess::Text : query.guess);
  }

  Inputs& inputs_;
  syntax::jinja::Answers& answers_;
  const std::string& location_;
  Span text_;
  Dialect dialect_;
  Settings outer_settings_;
  Context context_;
  syntax::jinja::Template nodes_;
  syntax::Outline outline_;
};

bool merges(const syntax::Outline& outline) {
  const auto is_it = [](const syntax::FoundStatement& each) {
    return each.derived && each.kind == StatementKind::Merge;
  };
  return std::ranges::any_of(outline.statements, is_it);
}

}  // namespace

syntax::Outline derive_model(Inputs& inputs, const std::string& location, Span text) {
  std::vector<syntax::Outline> all;
  syntax::jinja::Answers::try_all([&](syntax::jinja::Answers& answers) {
    const syntax::Outline& outline = all.emplace_back(Model(inputs, answers, location, text).derive());
    size_t longest = 0;
    for (const auto& fragment : outline.fragments) longest = std::max(longest, fragment->text().size());
    return longest;
  });
  // If some expansions merge, drop those in which the model is rebuilt or disabled: they have no load to check.
  const size_t left_out = std::ranges::any_of(all, merges) ? std::erase_if(all, std::not_fn(merges)) : 0;
  for (syntax::Outline& each : all) {
    if (left_out > 0) each.settings.emplace_back("materialized", std::to_string(left_out));
  }
  syntax::Outline outline = std::move(all.front());
  for (size_t i = 1; i < all.size(); ++i) syntax::add_alternative(outline, std::move(all[i]));
  return outline;
}

}  // namespace mergelint::project::dbt
