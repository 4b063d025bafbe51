#include "project/dbt/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "dialect/word_list.hpp"
#include "project/dbt/columns.hpp"
#include "project/dbt/config_edits.hpp"
#include "project/dbt/derivation.hpp"
#include "project/dbt/layouts.hpp"
#include "project/dbt/merge_tree.hpp"
#include "project/dbt/own_merge.hpp"
#include "project/dbt/snapshots.hpp"
#include "project/dbt/strategy.hpp"
#include "project/dbt/table_names.hpp"
#include "project/index/walk.hpp"
#include "syntax/outline/expanded.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/parse/parser.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::project::dbt {
namespace {

using syntax::StatementKind;
using syntax::jinja::Guess;
using syntax::jinja::Rendering;

std::string_view text_of(const syntax::jinja::Macro& macro) {
  const syntax::jinja::Template& nodes = *macro.file;
  return nodes[macro.node].span.through(nodes[nodes[macro.node].next].span).text();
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
        outline_{.dialect = dialect_, .scopes = {syntax::Scope()}},
        derivation_(outline_, context_, text) {}

  syntax::Outline derive() {
    if (location_.ends_with(".py")) {
      if (looks_incremental() && !context_.is_disabled())
        derivation_.add_unread_load(LoadForm::Python, "it is a Python model");
      return std::move(outline_);
    }
    try {
      nodes_ = syntax::jinja::parse_template(text_);
      syntax::add_comments(outline_, nodes_);
      const syntax::jinja::Renderings output = context_.run(nodes_, text_);
      const Query query = derivation_.read_query(output.main);
      add_statements(query, output.other_arms, needs_resolved_settings() && take_resolved_settings());
    } catch (const SqlError& error) {
      add_unrendered(error.what());
    }
    outline_.answers = answers_.described();
    return std::move(outline_);
  }

 private:
  /// By its text alone, for a model that is not rendered.
  bool looks_incremental() {
    const std::string own = quoted_argument(text_.text(), "materialized");
    return (own.empty() ? context_.setting("materialized").text : own) == "incremental" ||
           text_.text().find("unique_key") != std::string_view::npos;
  }

  void add_unrendered(std::string reason) {
    outline_.statements.clear();
    if (const std::optional<Query> query = compiled_query(); query && take_resolved_settings()) {
      add_statements(*query, {}, true);
    } else if (looks_incremental()) {
      derivation_.add_unread_load(LoadForm::Merge, std::move(reason));
    } else {
      derivation_.add_unread_view(std::move(reason));
    }
  }

  const Artifacts::Node* manifest_node() const { return inputs_.artifacts().current_node(location_, text_.text()); }
  std::string_view compiled() const {
    return manifest_node() != nullptr ? manifest_node()->compiled : std::string_view();
  }

  /// What a current manifest.json holds. It is one expansion of the template, for one target and on one day.
  std::optional<Query> compiled_query() {
    inputs_.ask({Question::Kind::Manifest});
    if (compiled().empty()) return std::nullopt;
    Query query = query_of({generated_text(compiled(), derivation_.anchor()), {}}, dialect_);
    query.guess = Guess::Arm;
    is_compiled_ = true;
    return query;
  }

  /// dbt-bigquery declares a variable that holds the table's greatest value of the partition column.
  Query with_max_partition(const Query& query) {
    constexpr std::string_view variable = "_dbt_max_partition";
    const std::string field = under(context_.setting("partition_by"), {"field"}).text;
    if (field.empty() || !syntax::has_word(query.span.text(), variable)) return query;
    FragmentBuilder sql;
    Span rest = query.span;
    for (size_t at = 0; (at = syntax::find_word(rest.text(), variable)) != std::string_view::npos;) {
      const auto begin = rest.begin + static_cast<uint32_t>(at);
      const Span word{rest.fragment, begin, begin + static_cast<uint32_t>(variable.size())};
      sql.splice({rest.fragment, rest.begin, begin});
      sql.generate(fmt::format("(SELECT MAX({}) FROM {})", field, context_.table()), rest.fragment->origin(word));
      rest.begin = word.end;
    }
    sql.splice(rest);
    const std::shared_ptr<const Fragment> text = sql.finish();
    return {text, text->whole(), query.guess};
  }

  bool is_unreadable(const Query& query) const {
    if (query.guess == Guess::Text) return true;
    try {
      if (query.span.text().find("{{") != std::string_view::npos && !compiled().empty())
        syntax::parse_statement(query.span, dialect_);
      return false;
    } catch (const SqlError&) {
      return true;
    }
  }

  void add_statements(const Query& query, const std::vector<Rendering>& other_arms, bool is_resolved) {
    if (context_.is_disabled()) {
      if (std::string reason = context_.why_for_another_adapter(nodes_, text_, outer_settings_); !reason.empty())
        derivation_.add_load_for_other_engine(LoadForm::Merge, std::move(reason));
      return;
    }
    if (const std::string reason = why_unknown(is_resolved); !reason.empty())
      return derivation_.add_unread_load(LoadForm::Merge, reason);

    const Value materialized = context_.setting("materialized");
    add_hooks("pre_hook");
    for (const Rendering& other_arm : other_arms) syntax::add_rendering(outline_, other_arm, true);
    if (materialized.text == "incremental") {
      add_incremental(with_max_partition(is_unreadable(query) ? compiled_query().value_or(query) : query));
    } else if (materialized.is(Value::Kind::None) || is_listed("view table ephemeral", materialized.text)) {
      // A table that each run rebuilds has the keys of its query, as a view has.
      FragmentBuilder sql = derivation_.printed(
          {ast::CreateView{.name = derivation_.table(), .query = build::verbatim_query(query.span)}});
      derivation_.add(StatementKind::CreateView, sql, query.guess);
    }
    add_hooks("post_hook");
  }

  /// Whether a macro that we could not follow may have set something.
  bool needs_resolved_settings() const {
    return context_.has_unknown_setting() || !context_.config_call() || !context_.hidden_config().empty();
  }

  /// Takes the settings from manifest.json, if that is current.
  bool take_resolved_settings() {
    inputs_.ask({Question::Kind::Manifest});
    const Artifacts::Node* resolved = manifest_node();
    if (resolved != nullptr) context_.fill_settings(resolved->settings);
    return resolved != nullptr;
  }

  /// Why only dbt itself can tell how the model is loaded; empty if we can.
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
    if (!materialized.known())
      return looks_incremental() || key.truth() != false ? "only dbt knows how the model is materialized" : "";
    if (is_incremental || !may_merge(materialized, key)) return {};
    return fmt::format("the materialization {} is not one of dbt's own", materialized.text);
  }

  bool may_merge(const Value& materialized, const Value& key) {
    if (materialized.is(Value::Kind::None) ||
        is_listed("view table ephemeral materialized_view dynamic_table streaming_table external", materialized.text)) {
      return false;
    }
    const Macros::Definition* own = inputs_.macro("materialization " + materialized.text);
    if (own == nullptr || key.truth() != false) return true;
    const std::string_view body = text_of(own->macro);
    return says(body, "merge") || says(body, "incremental");
  }

  void add_hooks(std::string_view name) {
    const auto written = context_.settings().find(name);
    std::string all;
    for (const Value& hook : written != context_.settings().end() ? as_list(written->second) : std::vector<Value>()) {
      const Value& source = hook.is(Value::Kind::Dict) ? under(hook, {"sql"}) : hook;
      const Value code = context_.hook(source);
      all.append(code.is(Value::Kind::String) ? code.text : source.printed()).append(";");
      if (!code.is(Value::Kind::String) || !syntax::has_word(code.text, "merge")) continue;
      const Span origin = code.origin.fragment == text_.fragment ? code.origin : derivation_.anchor();
      syntax::add_rendering(outline_, {generated_text(code.text, origin), {}}, true);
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
          name.ends_with("_hook") || is_listed(
                                         "materialized incremental_strategy unique_key incremental_predicates "
                                         "merge_update_columns merge_exclude_columns enabled",
                                         name);
      const bool is_harmless = is_listed(
          "tags meta docs persist_docs grants group access labels cluster_by liquid_clustered_by sort dist "
          "automatic_clustering query_tag snowflake_warehouse",
          name);
      if (!is_spelled && !is_harmless) outline_.settings.emplace_back(name, context_.setting(name).described());
    }
  }

  void add_incremental(const Query& query) {
    const std::vector<BuiltColumn> built = inputs_.artifacts().columns(location_, text_.text());
    const Span full_build = add_table(built, query);
    record_settings();
    const Strategy strategy = strategy_of(inputs_, context_);
    MergeTree tree(inputs_, context_, derivation_.anchor(), strategy.runs_as);
    if (std::string reason = strategy.obstacle.empty() ? tree.obstacle() : strategy.obstacle; !reason.empty())
      return derivation_.add_unread_load(strategy.form, std::move(reason));

    std::vector<std::string> columns = spelled_columns(query.span, dialect_);
    if (columns.empty()) {
      for (const BuiltColumn& column : built) columns.push_back(sql_name(column.name, dialect_));
    }
    const OwnMerge own = strategy.runs_as == LoadForm::Merge ? read_merge_settings(tree, columns) : OwnMerge();
    FragmentBuilder sql;
    bool inserts_matched = false;
    if (own.kind == OwnMerge::Kind::Other) {
      sql.generate(own.before + "(", derivation_.anchor());
      sql.splice(query.span);
      sql.generate(")" + own.after, derivation_.anchor());
    } else {
      const Value predicates =
          outline_.model.hides_predicates ? Value::none() : context_.setting("incremental_predicates");
      ast::Merge merge = tree.build(query.span, columns, as_list(predicates));
      inserts_matched = std::exchange(merge.inserts_matched, false);
      sql = derivation_.printed({std::move(merge)});
    }
    const bool is_approximate = outline_.model.hides_predicates || context_.config_is_guessed();
    syntax::FoundStatement& load = derivation_.add_load(strategy.form, sql, is_approximate ? Guess::Text : query.guess);
    load.inserts_matched = inserts_matched;
    if (!is_compiled_) load.full_build = full_build;
  }

  /// Returns the query of a full refresh.
  Span add_table(const std::vector<BuiltColumn>& built, const Query& later_runs) {
    syntax::jinja::Answers answers = answers_;
    Context full_refresh(inputs_, answers, context_.table(), outer_settings_, false);
    const Query first_run = is_compiled_ ? later_runs : query_of(full_refresh.run(nodes_, text_).main, dialect_);
    // The expansion with placeholders defines the table, also for the one with defaults.
    if (inputs_.environment().takes_defaults || !built.empty()) outline_.fragments.push_back(first_run.rendering);
    if (inputs_.environment().takes_defaults) return first_run.span;

    ast::CreateTable created{.name = derivation_.table(), .layouts = layouts_of(context_, derivation_.anchor())};
    for (const BuiltColumn& column : built)
      created.columns.push_back({build::name(column.name), build::type(column.type)});
    if (built.empty()) created.query = build::verbatim_query(first_run.span);
    FragmentBuilder sql = derivation_.printed({std::move(created)});
    Span query = derivation_.add(StatementKind::CreateTable, sql, built.empty() ? first_run.guess : Guess::None).span;
    // An INSERT keeps the table from getting its query's keys: earlier runs have added rows.
    FragmentBuilder insert = derivation_.printed(
        {ast::Insert{.table = derivation_.table(), .rows = build::verbatim_query(later_runs.span.start())}});
    derivation_.add(StatementKind::Load, insert, Guess::None);
    if (!built.empty()) return first_run.span;
    query.begin += static_cast<uint32_t>(query.text().rfind(first_run.span.text()));
    query.end = query.begin + (first_run.span.end - first_run.span.begin);
    return query;
  }

  OwnMerge read_merge_settings(MergeTree& tree, const std::vector<std::string>& columns) {
    syntax::DbtModel& model = outline_.model;
    const Value predicates = context_.setting("incremental_predicates");
    OwnMerge own{OwnMerge::Kind::Usual};
    if (const Macros::Definition* macro = inputs_.own_macro("get_merge_sql")) {
      own = run_own_merge(*macro, context_, columns, dialect_);
      model.has_own_merge = true;
      model.hides_predicates = own.kind == OwnMerge::Kind::Unknown && predicates.truth() == true &&
                               inputs_.macro("get_merge_sql") != nullptr;
      outline_.settings.emplace_back("get_merge_sql",
                                     std::to_string(std::hash<std::string_view>()(text_of(macro->macro))));
    }
    if (model.hides_predicates) outline_.settings.emplace_back("incremental_predicates", predicates.described());
    const Value excluded = context_.setting("merge_exclude_columns");
    model.has_both_column_lists = excluded.truth() == true && context_.setting("merge_update_columns").truth() == true;
    if (model.has_both_column_lists) outline_.settings.emplace_back("merge_exclude_columns", excluded.described());

    if (const Span call = context_.config_call(); call.fragment == text_.fragment && context_.hidden_config().empty()) {
      if (inputs_.adapter().key_comparison == "=" && !tree.single_key_matches_nulls())
        model.unique_key = list_setting(call, "unique_key", context_.setting("unique_key"));
      if (inputs_.macro("get_merge_sql") == nullptr)
        model.incremental_predicates = list_setting(call, "incremental_predicates", predicates);
    }
    return own;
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
  Derivation derivation_;
  /// The query is the manifest's, and not our rendering.
  bool is_compiled_ = false;
};

bool is_load(const syntax::FoundStatement& found) { return found.kind == StatementKind::Merge; }

bool has_own_load(const syntax::Outline& outline) {
  return std::ranges::any_of(outline.statements, [](const auto& each) { return each.derived && is_load(each); });
}

std::vector<std::string_view> load_texts(const syntax::Outline& outline) {
  std::vector<std::string_view> texts;
  for (const syntax::FoundStatement& found : outline.statements) {
    if (is_load(found)) texts.push_back(found.span.text());
  }
  return texts;
}

syntax::Outline all_expansions(Inputs& inputs, const std::string& location, Span text) {
  const bool is_snapshot = is_yaml_file(location) || inputs.files().is_snapshot(location);
  std::vector<syntax::Outline> all;
  syntax::jinja::Answers::try_all([&](syntax::jinja::Answers& answers) {
    const syntax::Outline& outline = all.emplace_back(is_snapshot ? derive_snapshots(inputs, answers, location, text)
                                                                  : Model(inputs, answers, location, text).derive());
    size_t longest = 0;
    for (const auto& fragment : outline.fragments) longest = std::max(longest, fragment->text().size());
    return longest;
  });
  // If some expansions load the table, drop those in which it is rebuilt or disabled: they have nothing to check.
  const size_t left_out = std::ranges::any_of(all, has_own_load) ? std::erase_if(all, std::not_fn(has_own_load)) : 0;
  for (syntax::Outline& each : all) {
    if (left_out > 0) each.settings.emplace_back("materialized", std::to_string(left_out));
  }
  syntax::Outline outline = std::move(all.front());
  for (size_t i = 1; i < all.size(); ++i) syntax::add_alternative(outline, std::move(all[i]));
  return outline;
}

}  // namespace

syntax::Outline derive_model(Inputs& inputs, const std::string& location, Span text) {
  syntax::Outline outline = all_expansions(inputs, location, text);
  if (!inputs.environment().has_met_default || load_texts(outline).empty()) return outline;

  inputs.environment().takes_defaults = true;
  syntax::Outline usual = all_expansions(inputs, location, text);
  if (load_texts(usual) == load_texts(outline) || load_texts(usual).empty()) return outline;
  const auto mark = [](syntax::Outline& each) {
    for (syntax::FoundStatement& found : each.statements) found.guess = std::max(found.guess, Guess::Arm);
  };
  mark(usual);
  std::ranges::for_each(usual.alternatives, mark);
  outline.with_defaults.push_back(std::move(usual));
  return outline;
}

}  // namespace mergelint::project::dbt
