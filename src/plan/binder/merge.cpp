#include <fmt/format.h>

#include <algorithm>

#include "plan/binder/binder.hpp"
#include "plan/walk.hpp"
#include "text/ascii.hpp"

namespace mergelint::plan {
namespace {

std::string qualifier_of(const ast::Relation& relation) {
  if (relation.alias) return std::string(relation.alias->span.text());
  const auto* ref = std::get_if<ast::TableRef>(&relation.node);
  if (ref == nullptr) return {};
  // A part cut out of one quoted token, or out of IDENTIFIER('a.b'), has no text of its own.
  const ast::Name& last = ref->name.last();
  const bool has_own_text = last.span.text().size() <= last.text.size() + 2;
  return has_own_text ? std::string(last.span.text()) : last.text;
}

/// Snowflake lets a guard read a stream's metadata by its bare name, through a plain subquery that does not select it.
/// Returns the source with those columns selected, if there are any.
std::optional<ast::Relation> with_metadata_selected(const ast::Merge& merge) {
  const auto* derived = std::get_if<ast::Derived>(&merge.source.node);
  const auto* select = derived != nullptr ? std::get_if<ast::Select>(&derived->query->body) : nullptr;
  if (select == nullptr || select->distinct || select->group_by || !merge.source.column_aliases.empty())
    return std::nullopt;
  const auto guards_read = [&](std::string_view key) {
    return std::ranges::any_of(merge.clauses, [&](const ast::MergeClause& clause) {
      const std::string guard = clause.guard && clause.guard->span ? to_lower(clause.guard->span.text()) : "";
      const size_t at = guard.find(key);
      return at != std::string::npos && (at == 0 || guard[at - 1] != '.');
    });
  };
  std::vector<ast::SelectItem> added;
  for (const char* key : {"metadata$action", "metadata$isupdate"}) {
    const auto selects = [&](const ast::SelectItem& item) {
      const auto* reference = item.value->as<ast::Reference>();
      return item.value->as<ast::Star>() != nullptr ||
             (item.alias ? item.alias->key == key : reference != nullptr && reference->parts.back().key == key);
    };
    if (!guards_read(key) || std::ranges::any_of(select->items, selects)) continue;
    const ast::Name name{.text = to_upper(key), .key = key, .span = merge.source.span};
    added.push_back({.value = std::make_shared<ast::Expr>(ast::Expr{ast::Reference{{name}}, name.span})});
  }
  if (added.empty()) return std::nullopt;
  ast::Query query = *derived->query;
  std::ranges::move(added, std::back_inserter(std::get<ast::Select>(query.body).items));
  ast::Relation source = merge.source;
  std::get<ast::Derived>(source.node).query = std::make_shared<ast::Query>(std::move(query));
  return source;
}

class MergeBinder {
 public:
  MergeBinder(Binder& binder, const ast::Merge& syntax)
      : binder_(binder), syntax_(syntax), target_(bind_target(binder, syntax.target)) {}

  Merge bind() {
    Merge merge = merge_head(syntax_, target_.target);
    merge.source = bind_relation(binder_, source_, nullptr, wider_source_ ? *wider_source_ : syntax_.source);

    both_.ranges.reserve(1 + source_.ranges.size());
    both_.ranges.push_back(target_.range);
    if (syntax_.on) {
      both_.ranges.insert(both_.ranges.end(), source_.ranges.begin(), source_.ranges.end());
      // The conditions stand for those of a DELETE or an UPDATE, in which a bare name is the target's.
      for (Range& range : std::span(both_.ranges).subspan(1))
        range.qualified_only = range.qualified_only || syntax_.inserts_matched;
      merge.on = bind_condition(binder_, both_, syntax_.on);
      if (syntax_.form == LoadForm::UpdateFrom) move_joins_to_source(merge);
    } else {
      Scope source = source_;
      merge.on = join_using(binder_, both_, source, syntax_.using_columns, Join::Kind::Inner);
    }
    if (syntax_.top) binder_.unmodelled("MERGE TOP", syntax_.top->span, true);
    if (syntax_.incomplete) binder_.unmodelled("a placeholder for WHEN clauses", syntax_.keyword, true);
    if (syntax_.remove_duplicates) merge.clauses = {whole_row_clause(Action::Update), whole_row_clause(Action::Insert)};
    merge.clauses.reserve(syntax_.clauses.size());
    for (const ast::MergeClause& clause : syntax_.clauses) merge.clauses.push_back(bind_clause(clause));
    both_.guesses_last = false;
    merge.returning = bind_returning(binder_, both_, target_, syntax_.returning);
    return merge;
  }

 private:
  /// An UPDATE's conditions join the tables of FROM to each other, as well as to the target.
  void move_joins_to_source(Merge& merge) const {
    const auto* product = merge.source->as<Join>();
    const auto is_inner = [](const Join::Step& step) { return step.kind == Join::Kind::Inner; };
    if (product == nullptr || !std::ranges::all_of(product->steps, is_inner) || binder_.result.has_guesses) return;
    Join join = *product;
    std::vector<ExprPtr> kept;
    for (const ExprPtr& test : conjuncts(merge.on)) {
      const std::vector<ColumnId> read = columns_read(*test);
      const auto is_read_from = [&](const RelPtr& rel) {
        return std::ranges::find_first_of(read, rel->columns) != read.end();
      };
      const auto last = std::ranges::find_if(join.steps.rbegin(), join.steps.rend(), is_read_from, &Join::Step::right);
      if (is_read_from(merge.target.scan) || last == join.steps.rend() || !is_repeatable(*test)) {
        kept.push_back(test);
      } else {
        last->condition = last->condition ? make_logical(Logical::Op::And, {last->condition, test}, test->span) : test;
      }
    }
    if (kept.empty()) return;
    merge.source = make_rel(std::move(join), merge.source->columns, merge.source->span);
    merge.on = make_logical(Logical::Op::And, kept, merge.on->span);
  }

  Scope& scope_of(Match match) {
    if (match == Match::Matched) return both_;
    if (match == Match::NotMatched) {
      if (source_.ranges.empty() || !source_.ranges.back().is_target) {
        source_.ranges.push_back(target_.range);
        source_.ranges.back().absent_because = "a NOT MATCHED clause has no target row";
      }
      return source_;
    }
    if (syntax_.form == LoadForm::UpdateFrom) return both_;  // An outer join gives NULLs for the source.
    if (!target_alone_) {
      target_alone_ = both_;
      for (Range& range : std::span(target_alone_->ranges).subspan(1)) {
        range.absent_because = "a NOT MATCHED BY SOURCE clause has no source row";
      }
    }
    return *target_alone_;
  }

  Clause whole_row_clause(Action action) {
    Clause clause{.match = action == Action::Insert ? Match::NotMatched : Match::Matched,
                  .action = action,
                  .span = syntax_.keyword,
                  .head = syntax_.keyword};
    copy_columns(clause, true, {});
    return clause;
  }

  Clause bind_clause(const ast::MergeClause& written) {
    Clause clause{.match = written.match,
                  .action = written.action,
                  .incomplete = written.incomplete,
                  .overrides_identity = written.overriding == ast::MergeClause::Overriding::System,
                  .syntax = &written,
                  .span = written.span,
                  .head = written.head};
    if (!written.insert_columns.empty()) clause.column_list = Clause::ColumnList::Written;
    for (const ast::QualifiedName& column : written.insert_columns) {
      if (column.last().placeholder) clause.column_list = Clause::ColumnList::Templated;
    }
    Scope& scope = scope_of(clause.match);
    scope.guesses_last = true;
    binder_.last_guess = nullptr;
    clause.guard = bind_condition(binder_, scope, written.guard);
    clause.delete_where = bind_condition(binder_, scope, written.delete_where);
    if (written.error_message) clause.error_message = bind_expr(binder_, scope, *written.error_message);
    if (written.incomplete) binder_.unmodelled("a placeholder for columns", written.span, true);

    if (written.shorthand != ast::Shorthand::None && written.shorthand != ast::Shorthand::DefaultValues) {
      copy_columns(clause, pairs_by_position(written.shorthand), written.excepted);
    } else if (clause.action == Action::Update) {
      clause.assignments = bind_assignments(binder_, scope, target_, written.assignments);
    } else if (!written.insert_values.empty()) {
      bind_insert_values(clause, scope, written);
    }
    if (clause.action == Action::Insert) {
      if (written.overriding == ast::MergeClause::Overriding::User) {
        std::erase_if(clause.assignments,
                      [&](const Assignment& a) { return table().columns[a.column].identity.has_value(); });
      }
      add_defaults(binder_, target_, clause.assignments);
    }
    return clause;
  }

  const catalog::Table& table() const { return *target_.target.table; }

  /// Whether the engine is sure to reject a column that only one side has.
  bool must_agree(const Clause& clause) const {
    return clause.syntax != nullptr && clause.syntax->shorthand == ast::Shorthand::AllByName && !table().uncertain &&
           !binder_.has_placeholders;
  }

  bool pairs_by_position(ast::Shorthand shorthand) const {
    if (shorthand == ast::Shorthand::Row || shorthand == ast::Shorthand::ByPosition) return true;
    return binder_.facts.star_by_position && (shorthand == ast::Shorthand::Star || shorthand == ast::Shorthand::Bare);
  }

  void bind_insert_values(Clause& clause, const Scope& scope, const ast::MergeClause& written) {
    const auto& values = written.insert_values;
    std::vector<WrittenColumn> columns;
    columns.reserve(values.size());
    clause.assignments.reserve(values.size());
    for (const ast::QualifiedName& name : written.insert_columns) {
      columns.push_back(written_column(binder_, target_, name));
    }
    if (columns.empty() && !written.incomplete) {
      if (const auto implicit = implicit_columns(binder_, target_, values.size(), written.span)) {
        for (const size_t index : *implicit) columns.push_back({index});
      }
    } else if (columns.size() != values.size() && !written.incomplete) {
      binder_.invalid(fmt::format("the INSERT lists {} columns but gives {} values", columns.size(), values.size()),
                      values.front()->span.through(values.back()->span));
    }
    if (columns.size() != values.size()) {
      clause.incomplete = true;
      columns.assign(values.size(), {});
    }
    for (size_t i = 0; i < values.size(); ++i) {
      ExprPtr value = bind_written_value(binder_, scope, target_, columns[i].index, *values[i]);
      const Span span = i < written.insert_columns.size() ? written.insert_columns[i].span : values[i]->span;
      assign(binder_, target_, clause.assignments, columns[i], std::move(value), span);
    }
  }

  /// Expands `SET *`, `INSERT ROW` and the like. Without DDL, columns that pair by position are assumed to share names.
  void copy_columns(Clause& clause, bool by_position, const std::vector<ast::Name>& excepted) {
    clause.shorthand = true;
    binder_.inference.postpone_types();
    source_.guesses_last = false;
    Items items;
    expand_star(binder_, source_, {}, clause.span, items);
    const bool all_known = !table().open && !items.placed;
    if (by_position && all_known) return copy_by_position(clause, items);
    clause.incomplete = clause.incomplete || by_position;

    const bool grows = syntax_.schema_evolution && binder_.catalog->is_partial();
    for (const Item& item : items.list) {
      if (item.key.empty() || item.key == "*" || !target_.range.find(item.key).empty()) continue;
      const bool must_fit = clause.syntax != nullptr && (clause.syntax->shorthand == ast::Shorthand::ByName ||
                                                         clause.syntax->shorthand == ast::Shorthand::AllByName);
      if (must_fit && !table().open) {
        binder_.invalid(fmt::format("{} has no column {}", table().name, item.name), clause.span, must_agree(clause));
      }
      if (table().open) binder_.inference.add_column(*target_.range.star_sources[0][0], {item.name, item.key}, false);
      if (!table().open && syntax_.schema_evolution && !grows)
        binder_.unmodelled("schema evolution", clause.span, true);
    }
    for (size_t i = 0; i < table().columns.size(); ++i) {
      const catalog::Column& column = table().columns[i];
      if (std::ranges::count(excepted, column.key, &ast::Name::key) > 0 || column.computed != nullptr) continue;
      if (ExprPtr value = namesake(column, items, clause)) {
        assign(binder_, target_, clause.assignments, {i, std::move(value), false, clause.span});
      }
    }
  }

  /// The source's column of the same name, if it has or may have one.
  ExprPtr namesake(const catalog::Column& column, const Items& items, const Clause& clause) {
    for (const Item& item : items.list) {
      if (item.key == column.key) return item.value;
    }
    if (column.source == catalog::Column::Source::Rest) return nullptr;
    if (ExprPtr inferred = column_in(binder_, source_, {.text = column.name, .key = column.key, .span = clause.span})) {
      return inferred;
    }
    const bool optional = column.identity || column.default_value != nullptr || syntax_.schema_evolution ||
                          (clause.syntax != nullptr && clause.syntax->shorthand == ast::Shorthand::ByName);
    if (!optional)
      binder_.invalid(fmt::format("the source has no column {} to copy", column.name), clause.span, must_agree(clause));
    return nullptr;
  }

  void copy_by_position(Clause& clause, const Items& items) {
    std::vector<size_t> columns;
    if (clause.syntax != nullptr && !clause.syntax->insert_columns.empty()) {
      for (const ast::QualifiedName& name : clause.syntax->insert_columns) {
        if (const auto column = written_column(binder_, target_, name).index) columns.push_back(*column);
      }
    } else if (const auto implicit = implicit_columns(binder_, target_, items.list.size(), clause.span)) {
      columns = *implicit;
    }
    clause.incomplete = columns.size() != items.list.size();
    for (size_t i = 0; i < columns.size() && !clause.incomplete; ++i) {
      assign(binder_, target_, clause.assignments, {columns[i], items.list[i].value, false, clause.span});
    }
  }

  Binder& binder_;
  const ast::Merge& syntax_;
  /// A caller that asks for the items of FROM needs them to be of its own tree.
  std::optional<ast::Relation> wider_source_ =
      binder_.request.from_items == nullptr ? with_metadata_selected(syntax_) : std::nullopt;
  BoundTarget target_;
  /// From the first NOT MATCHED clause on, it also lists the target, as absent.
  Scope source_;
  Scope both_;
  std::optional<Scope> target_alone_;
};

}  // namespace

Merge merge_head(const ast::Merge& syntax, const Target& target) {
  const auto* named = std::get_if<ast::TableRef>(&syntax.target.node);
  return {.target = target,
          .remove_duplicates = syntax.remove_duplicates,
          .form = syntax.form,
          .inserts_matched = syntax.inserts_matched,
          .deletion = syntax.deletion_span,
          .target_qualifier = qualifier_of(syntax.target),
          .source_qualifier = syntax.conflict ? syntax.source.alias->text : qualifier_of(syntax.source),
          .has_on_condition = syntax.on != nullptr,
          .incomplete = syntax.incomplete,
          .schema_evolution = syntax.schema_evolution,
          .target_name = named != nullptr ? &named->name : nullptr,
          .keyword = syntax.keyword,
          .source_span = syntax.source.span,
          .source_alias = syntax.source.alias ? syntax.source.alias->span : Span(),
          .renames_source_columns = !syntax.source.column_aliases.empty(),
          .syntax = &syntax};
}

Merge bind_merge(Binder& binder, const ast::Merge& syntax) {
  if (syntax.conflict) return bind_on_conflict(binder, syntax);
  if (syntax.insert) return bind_delete_insert(binder, syntax);
  binder.in_merge = true;
  bind_with(binder, nullptr, syntax.with);
  return MergeBinder(binder, syntax).bind();
}

}  // namespace mergelint::plan
