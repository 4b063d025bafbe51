// The remedy that bounds a target by its batch's values, which a script first puts into variables.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "dialect/advice.hpp"
#include "lint/merge_edits.hpp"
#include "lint/new_sql.hpp"
#include "lint/pruning_remedies.hpp"
#include "lint/variables.hpp"
#include "plan/walk.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/print/style.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::lint {
namespace {

bool file_mentions(const Context& context, std::string_view word) {
  return syntax::find_word(context.found().keyword.place().file->text(), word) != std::string_view::npos;
}

/// A plain name that the file does not use. `stem` may be any text.
std::string unused_name(const Context& context, std::string stem) {
  std::erase_if(stem, [](char c) { return !is_digit(c) && c != '_' && (c < 'a' || c > 'z'); });
  std::string name = stem;
  for (int number = 2; file_mentions(context, name); ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

/// A string that a program runs holds one statement.
bool can_become_script(const Context& context, const BatchScript& script) {
  const std::vector<syntax::Scope>& scopes = context.script().outline().scopes;
  for (size_t scope = context.found().scope; scope != 0; scope = scopes[scope].parent) {
    if (script.begin.empty() || scopes[scope].kind == syntax::Scope::Kind::String) return false;
  }
  return !context.found().derived && !context.older_runtime() && can_hoist_source(context);
}

/// A pseudo-column starts with `_`, and no DDL gives its type.
bool can_name_a_column(const plan::Column& column) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  // The parser cuts a quoted name at its dots.
  const std::string_view written = column.span ? column.span.text() : "";
  const size_t quote = written.ends_with('`') ? written.rfind('`', written.size() - 2) : written.size();
  return !column.key.empty() && std::ranges::all_of(column.key, is_plain) &&
         written.find('.', quote) == std::string_view::npos && (column.type_known || !column.key.starts_with('_'));
}

/// What the table of the batch selects from a source that is a table, since a column that is read is paid for. Empty
/// for a query; nullopt where a table could not hold the columns.
std::optional<std::string> hoisted_select(const Context& context) {
  const plan::Merge& merge = context.merge();
  const bool is_query = merge.source_span.text().starts_with('(');
  const std::set<plan::ColumnId> read = analysis::columns_used(merge);
  const auto hides_columns = [](const plan::Clause& clause) { return clause.shorthand || clause.incomplete; };
  const bool reads_all =
      merge.incomplete || unquoted_placeholder(context) || std::ranges::any_of(merge.clauses, hides_columns);
  std::set<std::string> keys;
  std::vector<std::string> names;
  for (const plan::ColumnId id : merge.source->columns) {
    const plan::Column& column = context.column(id);
    if (column.rest || (!is_query && !read.contains(id))) continue;
    if (!can_name_a_column(column) || !keys.insert(column.key).second) return std::nullopt;
    names.push_back(spell_column(context, id));
  }
  if (is_query) return "";
  return fmt::format("SELECT {} FROM ", reads_all || names.empty() ? "*" : fmt::format("{}", fmt::join(names, ", ")));
}

/// What to bound, what the source has for it, and the type of both.
struct Bounded {
  ast::ExprPtr target;
  ast::ExprPtr source;
  Type type;
  /// It has one value in a partition, so a list of its values is short. One late row would stretch a range.
  bool is_listed = false;
};

std::optional<Bounded> what_to_bound(const Context& context, const LayoutMatch& match) {
  const plan::Expr& key = *match.key.value;
  const bool is_partitioned = match.key.layout->kind == catalog::Layout::Kind::Partition;
  const bool bounds_key = is_partitioned && match.target->as<plan::ColumnRef>() != nullptr && key.type_known &&
                          is_datetime(key.type.kind) && key.as<plan::ColumnRef>() == nullptr;
  const plan::Expr& subject = bounds_key ? key : *match.target;
  ast::ExprPtr value = operand_sql(context, *match.source);
  Bounded bounded{
      qualified_sql(context, subject),
      bounds_key ? with_columns(context, key, [&](const auto&) { return value; }) : value, subject.type,
      is_partitioned && plan::same_expr(subject, key) && (bounds_key || subject.type.kind != TypeKind::Timestamp)};
  // Only times can be expected to lie close together in a batch.
  const bool helps = bounded.is_listed || is_datetime(subject.type.kind);
  if (!helps || !subject.type_known || !subject.type.collation.empty() || !value || !bounded.target || !bounded.source)
    return std::nullopt;
  return bounded;
}

std::optional<Finding::Note> doubt_about_script(const Context& context, const BatchScript& script) {
  if (!script.needs.empty()) return Finding::Note{std::string(script.needs)};
  const script::Script& file = context.script();
  const size_t next = context.index() + 1;
  const size_t routine = file.routine_of(context.index());
  const bool ends_routine = routine != 0 && (next == file.statements().size() || file.routine_of(next) != routine);
  if (ends_routine || file_mentions(context, "row_count") || file_mentions(context, "last_job_id"))
    return Finding::Note{"what reads the row count or the job afterwards would get the last statement's"};
  if (const Span open = unquoted_placeholder(context))
    return Finding::Note{"this may expand to something that reads the source otherwise", open};
  const auto* scan = context.merge().source->as<plan::Scan>();
  const auto may_be_array = [&](plan::ColumnId id) {
    const plan::Column& column = context.column(id);
    return !column.type_known || column.type.kind == TypeKind::Variant;
  };
  if (scan == nullptr && std::ranges::any_of(context.merge().source->columns, may_be_array))
    return Finding::Note{"the source may compute an array, and a table holds neither a NULL array nor a NULL element"};
  if (const std::vector<plan::ExprPtr>& filters = context.on().source_filters; !filters.empty())
    return Finding::Note{"the batch would be stored before this filter, so move it into the source", filters[0]->span};
  const auto tests_clock = [](const plan::Clause& clause) {
    return clause.guard && analysis::reads_clock(*clause.guard);
  };
  if (analysis::reads_clock(*context.merge().on) || std::ranges::any_of(context.merge().clauses, tests_clock))
    return Finding::Note{"the source and the MERGE's conditions would read the clock at different times"};
  return std::nullopt;
}

/// The statements around the MERGE. The source stays where it is written, and the MERGE's first words move behind it.
class ScriptWriter {
 public:
  ScriptWriter(const Context& context, const BatchScript& script)
      : context_(context),
        merge_(context.merge()),
        script_(script),
        table_(unused_name(context, "merge_batch")),
        line_break_("\n" + syntax::indentation(merge_.keyword).value_or("")) {}

  /// Returns the new variable, which holds an aggregate of the batch's rows that pass `filter`. That may be null.
  ast::ExprPtr declare(const std::string& stem, const std::string& type, const ast::ExprPtr& aggregate,
                       const ast::ExprPtr& filter = nullptr) {
    const std::string name = unused_name(context_, stem);
    std::optional<ast::Name> alias;
    if (!merge_.source_qualifier.empty()) alias = build::verbatim_name(merge_.source_qualifier);
    const ast::ExprPtr value = build::scalar(
        build::select({{aggregate}}, build::table(build::qualified(build::verbatim_name(table_)), alias), filter));
    const std::string query = syntax::in_case_of(merge_.keyword, sql_text(context_, value), context_.dialect());
    declarations_ += fmt::format("{} {} {};{}", cased(script_.declare), name, cased(type), line_break_);
    settings_ += fmt::format("{} {} = {};{}", cased(script_.set), name, query, line_break_);
    return build::column(build::verbatim_name(name));
  }

  Span head() const { return {merge_.keyword.fragment, merge_.keyword.begin, merge_.source_span.begin}; }

  std::vector<Replacement> edits(const std::string& select) const {
    const std::string begin = script_.begin.empty() ? "" : cased(script_.begin) + line_break_;
    const std::string end = script_.end.empty() ? "" : ";" + line_break_ + cased(script_.end);
    const bool needs_alias = !merge_.source_alias && !merge_.source_qualifier.empty();
    const std::string create = cased(fmt::format("CREATE OR REPLACE TEMP TABLE {} AS ", table_));
    return {{head(), begin + declarations_ + create + syntax::in_case_of(merge_.keyword, select, context_.dialect())},
            {merge_.source_span.finish(), fmt::format(";{}{}{}{}{}", line_break_, settings_, head().text(), table_,
                                                      needs_alias ? " " + merge_.source_qualifier : "")},
            {context_.found().span.finish(),
             fmt::format(";{}{} {}{}", line_break_, cased(script_.drop_table), table_, end)}};
  }

 private:
  std::string cased(std::string_view keywords) const {
    return merge_.keyword.text() == "merge" ? to_lower(keywords) : std::string(keywords);
  }

  const Context& context_;
  const plan::Merge& merge_;
  const BatchScript& script_;
  std::string table_;
  std::string line_break_;
  std::string declarations_;
  std::string settings_;
};

}  // namespace

std::optional<Remedy> bound_by_variables(const Context& context, const LayoutMatch& match) {
  const Dialect dialect = context.dialect();
  const BatchScript* script = advice(dialect).batch_script;
  if (script == nullptr || !can_become_script(context, *script)) return std::nullopt;
  const std::optional<Bounded> bounded = what_to_bound(context, match);
  const std::optional<std::string> select = hoisted_select(context);
  if (!bounded || !select) return std::nullopt;

  ScriptWriter writer(context, *script);
  const catalog::Column& column = context.target_column(match.key.column);
  const std::string stem = to_lower(column.name);
  const std::string type = type_sql(dialect, bounded->type);
  ast::ExprPtr condition;
  if (bounded->is_listed) {
    const ast::ExprPtr values = writer.declare("batch_" + stem, fmt::format("ARRAY<{}>", type),
                                               build::fill("ARRAY_AGG(DISTINCT {0})", {&bounded->source, 1}, dialect),
                                               build::is_null(bounded->source, true));
    condition = build::fill(script->is_among, std::array{bounded->target, values}, dialect);
  } else {
    const ast::ExprPtr low = writer.declare("first_" + stem, type, build::call("MIN", {bounded->source}));
    const ast::ExprPtr high = writer.declare("last_" + stem, type, build::call("MAX", {bounded->source}));
    condition = build::fill("{0} BETWEEN {1} AND {2}", std::array{bounded->target, low, high}, dialect);
  }
  if (match.null_safe) condition = build::any_of({condition, build::is_null(bounded->target)});

  Remedy remedy{extend_on(context, condition),
                {"the batch goes into a temporary table first, so that the source is read only once"},
                fmt::format("put the batch's {} of {} into script variables, and bound the target by them",
                            bounded->is_listed ? "values" : "range", spell_target_column(context, match.key.column))};
  Proposal& proposal = remedy.proposal;
  proposal.summary = fmt::format("store the batch, and {}", proposal.summary);
  std::ranges::move(writer.edits(*select), std::back_inserter(proposal.replacements));
  if (!copies_file_text(context, *bounded->source)) proposal.written.emplace();
  proposal.doubt = doubt_about_types(match);
  if (!proposal.doubt) proposal.doubt = doubt_about_script(context, *script);
  return remedy;
}

}  // namespace mergelint::lint
