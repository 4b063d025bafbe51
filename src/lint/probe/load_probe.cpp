#include "lint/probe/load_probe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/duplicates.hpp"
#include "analysis/layout.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "dialect/constructs.hpp"
#include "dialect/introspection.hpp"
#include "lint/duplicates.hpp"
#include "lint/key_finding.hpp"
#include "lint/probe/obstacles.hpp"
#include "lint/probe/result_rows.hpp"
#include "lint/probe/results.hpp"
#include "lint/spelling.hpp"
#include "lint/wanted_keys.hpp"
#include "plan/walk.hpp"
#include "text/one_line.hpp"

namespace mergelint::lint {
namespace {

using analysis::Side;
using catalog::Measure;

/// Of a target without a layout, so many dates and times are tried.
constexpr size_t most_guessed_columns = 4;

bool is_comparable(const catalog::Column& stored, const plan::Expr& value) {
  const TypeKind left = stored.type.kind;
  const TypeKind right = value.type.kind;
  if (stored.type_known && left == TypeKind::Variant) return false;
  return !stored.type_known || !value.type_known || left == right || (is_numeric(left) && is_numeric(right)) ||
         (is_datetime(left) && is_datetime(right));
}

/// The columns of the layout; or, where the engine can say how the rows lie, the dates and times that the source has.
std::vector<size_t> candidate_columns(const Context& context) {
  const plan::Merge& merge = context.merge();
  const catalog::Table& table = context.target();
  std::vector<size_t> columns;
  const auto add = [&](size_t column) {
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
  };
  for (const std::vector<plan::ExprPtr>& layout : merge.target.layouts) {
    for (const plan::ExprPtr& part : layout) std::ranges::for_each(analysis::target_columns_read(*part, merge), add);
  }
  const auto is_kept_up = [](const catalog::Layout& layout) { return layout.kind != catalog::Layout::Kind::Ordered; };
  if (introspection(context.dialect()).clustering_function.empty() || std::ranges::any_of(table.layouts, is_kept_up))
    return columns;
  for (size_t i = 0; i < table.columns.size() && columns.size() < most_guessed_columns; ++i) {
    const catalog::Column& column = table.columns[i];
    const bool is_time = column.type_known ? is_datetime(column.type.kind) : analysis::names_time(column.name);
    // Without DDL, only a column that the statement names is sure to exist.
    if (is_time && !analysis::names_placeholder(column.name) && plan::carried_value(context.statement(), merge, i))
      add(i);
  }
  return columns;
}

/// Whether the source's key may repeat although the engine keeps all that it enforces.
bool key_is_in_doubt(const Context& context) {
  const auto& duplicates = context.shared<Duplicates>();
  if (duplicates.harm == Duplicates::Harm::None || duplicates.guarded) return false;
  const auto is_unenforced = [](const analysis::KeyFact& fact) { return fact.trust != catalog::Trust::Enforced; };
  return duplicates.key.verdict != analysis::KeyVerdict::Proven ||
         std::ranges::any_of(duplicates.key.facts, is_unenforced);
}

class LoadProber {
 public:
  LoadProber(const Context& context, const std::string& file, const TableNamer& namer)
      : context_(context),
        merge_(context.merge()),
        on_(context.on()),
        sql_(context, namer),
        label_{load_id(context), file, target_id(context)},
        rows_(label_, context.dialect()) {}

  LoadProbe probe() {
    const std::vector<size_t> columns = candidate_columns(context_);
    if (allows(obstacle_in_target(context_, sql_), "the target's size")) add_target(columns);
    const auto is_named = [](const plan::Rel* scan) { return scan->as<plan::Scan>()->table->id != "dual"; };
    // A source of constants is one batch, which says nothing about the next.
    if (on_.never || std::ranges::none_of(context_.source_scans(), is_named)) return std::move(probe_);
    if (key_is_in_doubt(context_)) add_keys();
    add_columns(columns);
    return std::move(probe_);
  }

 private:
  bool allows(const std::string& obstacle, std::string_view what) {
    if (obstacle.empty()) return true;
    std::vector<std::string>& left_out = probe_.left_out[obstacle];
    if (std::ranges::count(left_out, what) == 0) left_out.emplace_back(what);
    return false;
  }
  bool allows_key(const std::string& obstacle) { return allows(obstacle, "the source's key"); }

  ast::With with() {
    if (offers(context_.dialect(), Construct::NestedWith)) return sql_.with();
    probe_.outer_with = sql_.with();
    probe_.outer_names.clear();
    for (const ast::Cte& cte : merge_.syntax->with.ctes) probe_.outer_names.push_back(cte.name.key);
    return {};
  }

  bool is_staged(const catalog::Table& table) const {
    using enum syntax::StatementKind;
    const script::Script& script = context_.script();
    return std::ranges::any_of(script.statements_naming(table.id.substr(table.id.rfind('.') + 1)), [&](size_t index) {
      const syntax::FoundStatement& found = script.statements()[index];
      const bool fills = found.kind == Insert || found.kind == Load || found.kind == Truncate ||
                         (found.kind == CreateTable && table.contents.query != nullptr);
      return fills && !found.derived && table.id != context_.target().id;
    });
  }

  /// `read` has the parts of the statement that the query holds.
  void add(ast::QueryPtr rows, Measure measure, const std::string& subject, std::initializer_list<Span> read) {
    LoadProbe::Part part{std::move(rows), fmt::format("{} {} {}", is_of_target(measure) ? label_.target : label_.id,
                                                      catalog::measure_name(measure), subject)};
    for (const Span text : read) {
      for (const LoadSql::Mention& mention : sql_.tables_in(text)) {
        const std::string& name = part.reads.emplace_back(on_one_line(sql_.text(mention.span), SIZE_MAX));
        if (analysis::is_stream(*mention.table)) probe_.streams.push_back(name);
        if (is_staged(*mention.table)) probe_.staged.push_back(name);
      }
    }
    probe_.parts.push_back(std::move(part));
  }

  Span target_text() const { return merge_.target_name->span; }

  void add_target(const std::vector<size_t>& columns) {
    add(rows_.size(sql_.target()), Measure::Size, {}, {target_text()});
    if (introspection(context_.dialect()).clustering_function.empty() ||
        context_.target().kind != catalog::Table::Kind::Table)
      return;
    std::set<size_t> seen;
    const auto add_order = [&](Measure measure, size_t index) {
      const catalog::Column& column = context_.target_column(index);
      if (analysis::names_placeholder(column.name) || column.type.kind == TypeKind::Variant ||
          !seen.insert(index).second)
        return;
      add(rows_.order(measure, column.key, sql_.text(target_text()), spell_target_column(context_, index)), measure,
          column.key, {});
    };
    for (const analysis::KeyPair& pair : on_.keys) {
      if (pair.column) add_order(Measure::KeyOrder, *pair.column);
    }
    for (const size_t column : columns) add_order(Measure::Order, column);
  }

  /// Null, with the reason recorded, if the value cannot be copied.
  ast::ExprPtr copied(const plan::Expr& value, std::string_view what) {
    ast::ExprPtr sql = plan::has_node<plan::Subquery>(value)
                           ? build::verbatim(sql_.text(value.span), ast::Precedence::Or)
                           : sql_.on_source(value);
    // A column that `SET *` copies has the whole clause for its text.
    const auto* column = value.as<plan::ColumnRef>();
    const bool is_plain = column != nullptr && !analysis::names_placeholder(context_.column(column->id).name);
    if (!is_plain && !allows(obstacle_in(context_, sql_, value.span), what)) return nullptr;
    return allows(sql ? "" : "a value of it cannot be copied", what) ? sql : nullptr;
  }

  /// What a source row must pass to take one of the clauses. Nullopt if that cannot be copied.
  std::optional<build::Exprs> acting_filter(const std::vector<plan::ExprPtr>& guards, bool with_target) {
    build::Exprs choices;
    for (const plan::ExprPtr& guard : guards) {
      build::Exprs conditions;
      for (const plan::ExprPtr& condition : with_target ? std::vector{guard} : plan::conjuncts(guard)) {
        const Side side = analysis::side_of(*condition, merge_);
        if (side == Side::Unknown && !allows_key("a WHEN condition has a placeholder or an unqualified column"))
          return std::nullopt;
        if (!with_target && side != Side::Source) continue;
        if (!conditions.emplace_back(copied(*condition, "the source's key"))) return std::nullopt;
      }
      if (conditions.empty()) return build::Exprs();
      choices.push_back(build::all_of(conditions));
    }
    return choices;
  }

  std::optional<CountedKey> source_key(const std::vector<plan::ExprPtr>& guards) {
    const std::optional<build::Exprs> choices = acting_filter(guards, false);
    if (!choices) return std::nullopt;
    CountedKey key{.with = with(), .from = sql_.source()};
    std::set<std::string> seen;
    for (const analysis::KeyPair& pair : on_.keys) {
      const ast::ExprPtr value = copied(*pair.source, "the source's key");
      if (!value) return std::nullopt;
      if (seen.insert(sql_text(context_, value)).second) key.values.push_back(value);
      if (!pair.null_safe) key.required.push_back(value);
    }
    build::Exprs filters;
    for (const plan::ExprPtr& filter : on_.source_filters) {
      if (!filters.emplace_back(copied(*filter, "the source's key"))) return std::nullopt;
    }
    filters.push_back(build::any_of(*choices));
    key.where = build::all_of(filters);
    return key;
  }

  /// Whether two source rows with one key may well act on different target rows, or only one of them.
  bool needs_the_target(const std::vector<plan::ExprPtr>& guards) const {
    const auto equates_sides = [&](const plan::ExprPtr& part) { return analysis::equates_sides(*part, merge_); };
    return on_.keys.empty() || !on_.rest.empty() || std::ranges::any_of(guards, [&](const plan::ExprPtr& guard) {
             return std::ranges::any_of(plan::conjuncts(guard), equates_sides);
           });
  }

  /// Target rows that agree on all that the conditions read match alike, so one of them stands for all.
  void add_matched_key(const std::vector<plan::ExprPtr>& guards) {
    if (!allows_key(obstacle_in_join(context_, sql_))) return;
    const bool has_short_name = merge_.syntax->target.alias || merge_.target_name->parts.size() == 1;
    const std::optional<build::Exprs> choices = acting_filter(guards, true);
    if (!choices || !allows_key(has_short_name ? "" : "its target needs an alias")) return;
    std::set<size_t> read;
    for (const plan::ExprPtr& condition : analysis::both({merge_.on}, guards))
      std::ranges::copy(analysis::target_columns_read(*condition, merge_), std::inserter(read, read.end()));
    if (read.empty()) return;
    CountedKey key{.with = with(), .where = build::any_of(*choices)};
    ast::Select distinct{.distinct = Span(), .from = sql_.target()};
    for (const size_t column : read)
      distinct.items.push_back({key.values.emplace_back(target_column_sql(context_, column))});
    const ast::RelationPtr target =
        build::derived(build::query(std::move(distinct)), build::verbatim_name(merge_.target_qualifier));
    key.from = build::join(sql_.source(), ast::JoinKind::Inner, target, sql_.on());
    add(rows_.keys(Measure::MatchedKey, "ON", key), Measure::MatchedKey, {},
        {sql_.with_text(), sql_.source_text(), target_text(), sql_.on_text()});
  }

  void add_keys() {
    if (!allows_key(obstacle_in_source(context_, sql_))) return;
    const auto& duplicates = context_.shared<Duplicates>();
    std::vector<WantedKey> wanted;
    if (duplicates.key.verdict == analysis::KeyVerdict::Unknown && !on_.keys.empty()) wanted = wanted_keys(context_);
    std::optional<std::string> counted_filter;
    const auto add_key = [&](Measure measure, const std::vector<plan::ExprPtr>& guards) {
      const std::optional<CountedKey> key = source_key(guards);
      if (!key || std::exchange(counted_filter, sql_text(context_, key->where)) == sql_text(context_, key->where))
        return;
      std::string subject = fmt::format("{}", fmt::join(key_names(context_), ", "));
      // Where the source is a whole table, one count serves for the table's key too.
      if (merge_.source->as<plan::Scan>() && !key->where && key->required.size() == on_.keys.size() &&
          wanted.size() == 1) {
        subject = wanted.front().subject();
        wanted.clear();
      }
      add(rows_.keys(measure, subject, *key), measure, {}, {sql_.with_text(), sql_.source_text()});
    };
    if (analysis::duplicate_matches_matter(merge_, duplicates.policy.rule)) {
      const std::vector<plan::ExprPtr> guards = analysis::matching_guards(merge_, duplicates.policy.rule);
      needs_the_target(guards) ? add_matched_key(guards) : add_key(Measure::SourceKey, guards);
    }
    if (!analysis::insert_clauses(merge_).empty()) {
      // With more than a key in ON, two new rows with one key may be what is meant.
      if (!needs_the_target({})) {
        add_key(Measure::InsertedKey, analysis::inserting_guards(merge_));
      } else if (duplicates.harm == Duplicates::Harm::DuplicateInsert) {
        allows_key("ON is more than a key");
      }
    }
    for (const WantedKey& key : wanted) add_table_key(key);
  }

  /// A declaration is about the whole table, of which the source may read a part.
  void add_table_key(const WantedKey& wanted) {
    const std::vector<LoadSql::Mention> mentions = sql_.tables_in(context_.statement().span);
    const auto mention = std::ranges::find(mentions, wanted.table->id, [](const auto& each) { return each.table->id; });
    // Without DDL, a column of a join may have been given to the wrong table.
    if (mention == mentions.end() || context_.statement().has_guesses ||
        !obstacle_in(context_, sql_, mention->span).empty())
      return;
    CountedKey key{.from = build::table(build::qualified(build::verbatim_name(sql_.text(mention->span))))};
    for (const std::string& column : wanted.columns) key.values.push_back(build::column(build::verbatim_name(column)));
    key.required = key.values;
    add(rows_.keys(Measure::TableKey, wanted.subject(), key), Measure::TableKey, wanted.subject(), {mention->span});
  }

  void add_columns(const std::vector<size_t>& columns) {
    std::vector<ComparedColumn> compared;
    for (const size_t index : columns) {
      const catalog::Column& column = context_.target_column(index);
      const plan::ExprPtr value = plan::carried_value(context_.statement(), merge_, index);
      if (!value || on_.keys.empty() || analysis::reads_target_column(*merge_.on, merge_, index) ||
          analysis::side_of(*value, merge_) != Side::Source || !is_comparable(column, *value))
        continue;
      const std::string what = fmt::format("whether {} changes", spell_target_column(context_, index));
      if (!allows(obstacle_in_join(context_, sql_), what)) continue;
      if (ast::ExprPtr incoming = copied(*value, what))
        compared.push_back({column.key, target_column_sql(context_, index), std::move(incoming)});
    }
    if (compared.empty()) return;
    add(rows_.columns({with(), sql_.source(), sql_.target(), sql_.on()}, compared), Measure::Column, {},
        {sql_.with_text(), sql_.source_text(), target_text(), sql_.on_text(), sql_.with_text(), sql_.source_text(),
         target_text()});
  }

  const Context& context_;
  const plan::Merge& merge_;
  const analysis::OnCondition& on_;
  LoadSql sql_;
  ProbeLabel label_;
  ResultRows rows_;
  LoadProbe probe_;
};

}  // namespace

LoadProbe probe_load(const Context& context, const std::string& file, const TableNamer& namer) {
  return LoadProber(context, file, namer).probe();
}

}  // namespace mergelint::lint
