#include "dialect/implicit_names.hpp"
#include "dialect/type_names.hpp"
#include "lint/new_sql.hpp"
#include "lint/repair/repair.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/source_key.hpp"
#include "analysis/source_shape.hpp"
#include "dialect/constructs.hpp"
#include "dialect/semantics.hpp"
#include "lint/key_finding.hpp"
#include "lint/probe/load_sql.hpp"
#include "lint/rewrite.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "syntax/print/build.hpp"
#include "syntax/print/print.hpp"
#include "syntax/print/style.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/fragment.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"
#include "value/collation.hpp"
#include "verify/compare/compare.hpp"

namespace mergelint::lint {
namespace {

/// Stands for the source in the printed query, which is then cut in two there.
constexpr std::string_view source_mark = "mergelint_source";

/// Writes the query that keeps one row of the source for each key.
class Ranking {
 public:
  Ranking(const Context& context, const std::vector<std::string>& latest)
      : context_(context), merge_(context.merge()), known_(context.on().source_key()) {
    for (const std::string& name : latest) order_by_latest(name);
    put_new_image_first();
    break_ties();
  }

  /// The text before and after the source. `qualifier` is the source's name, if it has one.
  std::pair<std::string, std::string> around(const std::string& qualifier, const std::string& from, Span style,
                                             const std::optional<std::string>& indent) const {
    const ast::QueryPtr query = query_over(build::table(build::qualified(build::verbatim_name(from))), qualifier);
    const std::string printed =
        syntax::print(ast::Statement{query}, context_.dialect(), indent ? syntax::Lines::AsNeeded : syntax::Lines::One);
    std::string text;
    for (const char c : syntax::in_case_of(style, printed, context_.dialect())) {
      text += c;
      if (c == '\n' && indent) text += *indent;
    }
    const size_t mark = text.find(source_mark);
    return {text.substr(0, mark), text.substr(mark + source_mark.size())};
  }

  /// What the order leaves to chance; else empty.
  const std::string& open_ties() const { return open_ties_; }

 private:
  struct SortColumn {
    std::string name;
    bool descending = false;
    bool nulls_last = false;
  };

  const plan::Column& column(plan::ColumnId id) const { return context_.column(id); }
  std::string spelled(plan::ColumnId id) const { return spell_column(context_, id); }
  bool has_unknown_columns() const {
    return std::ranges::any_of(merge_.source->columns, [&](plan::ColumnId id) { return column(id).rest; });
  }

  /// A filter that keeps NULLs out of a template may be missing from its other branches.
  bool may_be_null(const plan::Expr& value) const {
    const analysis::Nullness nullness = context_.nullability().of(value);
    return !nullness.never() || nullness.trust == catalog::Trust::Unenforced || context_.found().derived ||
           context_.found().one_of_several();
  }

  void order_by_latest(const std::string& written) {
    const ast::QualifiedName name = syntax::parse_name(written, context_.dialect());
    if (name.parts.size() != 1) refuse(context_, fmt::format("--keep-latest takes bare column names, not {}", written));
    SortColumn sort{written, true, nulls_sort_first(context_.dialect(), true)};
    const std::vector<plan::ColumnId>& columns = merge_.source->columns;
    const auto id = std::ranges::find(columns, name.last().key, [&](plan::ColumnId each) { return column(each).key; });
    if (id != columns.end()) {
      const plan::ExprPtr value = analysis::reference_to(context_.statement(), *id);
      if (order_.empty() && agreement({&value, 1}).agrees[0])
        refuse(context_,
               fmt::format("{} is the same in all the rows of one key, so it cannot choose among them", written));
      sort.name = spelled(*id);
      sort.nulls_last = sort.nulls_last && may_be_null(*value);
      known_.push_back(value);
    } else if (!has_unknown_columns()) {
      const auto names = transformed(columns, [&](plan::ColumnId each) { return column(each).name; });
      refuse(context_,
             fmt::format("the source has no column {}; add it to the source's select list, or choose among {}", written,
                         fmt::join(names, ", ")));
    }
    order_.push_back(std::move(sort));
  }

  analysis::Agreement agreement(std::span<const plan::ExprPtr> asked) const {
    return analysis::agreement(context_.lineage(), *merge_.source, known_, asked, analysis::Certainty::Certain);
  }

  /// A stream holds an update as a DELETE and an INSERT, which tie if the update left the latest columns alone.
  void put_new_image_first() {
    for (const plan::ColumnId id : merge_.source->columns) {
      const plan::ExprPtr value = analysis::reference_to(context_.statement(), id);
      const std::optional<analysis::Origin> origin = context_.lineage().sole_column(*value);
      if (!origin || origin->column().key != "metadata$action" || agreement({&value, 1}).agrees[0]) continue;
      order_.push_back({spelled(id), true});
      known_.push_back(value);
    }
  }

  /// Most engines cannot sort JSON, arrays, structs, shapes or large objects.
  bool can_be_sorted(plan::ColumnId id) const {
    const auto is_large = [&](const analysis::Origin& origin) {
      return origin.table && !origin.cast && is_large_object(context_.dialect(), origin.column().type_name);
    };
    return column(id).type.kind != TypeKind::Variant && column(id).type.kind != TypeKind::Other &&
           std::ranges::none_of(context_.lineage().origins(id), is_large);
  }

  /// Orders by each further column that the load reads, until rows that tie would do the same.
  void break_ties() {
    const std::set<plan::ColumnId> read = analysis::columns_used(merge_);
    std::vector<std::string> unordered;
    for (const plan::ColumnId id : merge_.source->columns) {
      const plan::ExprPtr value = analysis::reference_to(context_.statement(), id);
      if (!read.contains(id) || agreement({&value, 1}).agrees[0]) continue;
      if (column(id).rest || column(id).key.empty() || !can_be_sorted(id)) {
        unordered.push_back(column(id).rest ? "the columns that the load does not name" : column(id).name);
        continue;
      }
      order_.push_back({spelled(id)});
      known_.push_back(value);
    }
    if (!unordered.empty() && !agreement({}).same_row) open_ties_ = analysis::listed(unordered);
  }

  /// Whether a further column in the source would be stored or returned.
  bool needs_exact_columns() const {
    return context_.found().derived || merge_.returning || merge_.remove_duplicates ||
           std::ranges::any_of(merge_.clauses, &plan::Clause::shorthand);
  }

  std::string unused_name() const {
    std::string name = "key_rank";
    const std::string text = to_lower(context_.statement().span.text());
    const auto is_taken = [&](const plan::Column& any) { return any.key == name; };
    while (text.find(name) != std::string::npos || std::ranges::any_of(context_.statement().columns, is_taken))
      name += '_';
    return name;
  }

  ast::QueryPtr query_over(const ast::RelationPtr& from, const std::string& qualifier) const {
    const auto named = [&](const std::string& name) {
      return qualifier.empty() ? build::column(build::verbatim_name(name))
                               : build::column(build::verbatim_name(qualifier), build::verbatim_name(name));
    };
    ast::WindowSpec window;
    // Rows with a NULL in the key match nothing, so they are no duplicates of each other, and each is inserted.
    build::Exprs kept{nullptr};
    std::set<std::string> seen;
    const auto copied = [&](const plan::Expr& value, std::string_view what) {
      ast::ExprPtr sql = with_columns(
          context_, value, [&](const plan::Expr& part) { return named(spelled(part.as<plan::ColumnRef>()->id)); });
      if (!sql || has_positional_parameter(context_, value))
        refuse(context_, fmt::format("{} cannot be copied into PARTITION BY", what));
      return sql;
    };
    for (const analysis::KeyPair& pair : context_.on().keys) {
      const ast::ExprPtr key = copied(*pair.source, "a part of the key");
      if (!seen.insert(sql_text(context_, key)).second) continue;
      window.partition_by.push_back(key);
      if (!pair.null_safe && may_be_null(*pair.source) && analysis::has_clause(merge_, plan::Match::NotMatched))
        kept.push_back(build::is_null(key));
    }
    // Nor do the rows that fail a filter in ON, so none of them may take the place of one that passes.
    build::Exprs filters;
    for (const plan::ExprPtr& filter : context_.on().source_filters) {
      const ast::ExprPtr test = copied(*filter, "ON's filter on the source");
      if (!copies_file_text(context_, *test)) refuse(context_, "a template writes ON's filter on the source");
      if (seen.insert(sql_text(context_, test)).second) filters.push_back(test);
    }
    if (!filters.empty())
      window.partition_by.push_back(build::case_when({{build::all_of(filters), build::number(1)}}, build::number(0)));
    for (const SortColumn& sort : order_)
      window.order_by.push_back(
          {named(sort.name), sort.descending, sort.nulls_last ? std::optional(false) : std::nullopt});
    const ast::ExprPtr number = build::expr(ast::Call{.name = {build::name("ROW_NUMBER")}, .over = window});

    // Where the dialect is only a guess, write what every engine takes.
    if (offers(context_.dialect(), Construct::Qualify) && (context_.dialect_stated() || needs_exact_columns())) {
      kept[0] = build::equal(number, build::number(1));
      return build::query(ast::Select{.items = {{build::star()}}, .from = from, .qualify = build::any_of(kept)});
    }
    std::vector<ast::SelectItem> items{{build::star()}};
    if (needs_exact_columns()) {
      const auto lacks_name = [&](plan::ColumnId id) { return column(id).rest || column(id).key.empty(); };
      if (context_.found().one_of_several() || std::ranges::any_of(merge_.source->columns, lacks_name)) {
        refuse(context_,
               fmt::format("{} has no QUALIFY, so the source's columns must be known, and not left to * or a template",
                           context_.engine()));
      }
      items =
          transformed(merge_.source->columns, [&](plan::ColumnId id) { return ast::SelectItem{named(spelled(id))}; });
    }
    const std::string rank = unused_name();
    kept[0] = build::equal(named(rank), build::number(1));
    const ast::ExprPtr all = qualifier.empty() ? build::star() : build::star({build::verbatim_name(qualifier)});
    const ast::QueryPtr ranked = build::select({{all}, {number, build::verbatim_name(rank)}}, from);
    return build::select(std::move(items),
                         build::derived(ranked, build::verbatim_name(qualifier.empty() ? "ranked" : qualifier)),
                         build::any_of(kept));
  }

  const Context& context_;
  const plan::Merge& merge_;
  /// The key, and the columns that are ordered by so far.
  std::vector<plan::ExprPtr> known_;
  std::vector<SortColumn> order_;
  std::string open_ties_;
};

/// The blanks that start the span's line. Nullopt if the whole statement is on one line.
std::optional<std::string> line_indent(const Context& context, Span span) {
  if (context.statement().span.text().find('\n') == std::string_view::npos) return std::nullopt;
  const std::string_view before = span.fragment->text().substr(0, span.begin);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return std::string(line.substr(0, line.find_first_not_of(" \t")));
}

std::vector<Replacement> wrap_source(const Context& context, const Ranking& ranking) {
  const std::string& name = context.merge().source_qualifier;
  const Span source = LoadSql(context).source_text();
  if (!source) refuse(context, "the source cannot be put into a subquery");
  const std::optional<std::string> outer = line_indent(context, source);
  const std::optional<std::string> inner = outer ? std::optional(*outer + "  ") : std::nullopt;
  const auto [before, after] = ranking.around(name, std::string(source_mark), context.found().keyword, inner);
  return {
      {source.start(), fmt::format("({}{}", inner ? "\n" + *inner : "", before)},
      {source.finish(), fmt::format("{}{}){}{}", after, outer ? "\n" + *outer : "", name.empty() ? "" : " ", name)}};
}

/// Where a model's query may begin: after a config() call that only blanks and comments precede, else at the top.
uint32_t end_of_config(std::string_view text) {
  size_t at = 0;
  while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos &&
         (text.substr(at).starts_with("--") || text.substr(at).starts_with("{#"))) {
    const std::string_view closing = text[at] == '-' ? "\n" : "#}";
    at = std::min(text.find(closing, at), text.size() - closing.size()) + closing.size();
  }
  if (at == std::string_view::npos || !text.substr(at).starts_with("{{") ||
      !text.substr(std::min(text.find_first_not_of("{- \t\r\n", at), text.size())).starts_with("config"))
    return 0;
  char quote = 0;
  for (size_t depth = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != 0) {
      at += c == '\\' ? 1 : 0;
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '{') {
      ++depth;
    } else if (c == '}' && --depth == 0) {
      return static_cast<uint32_t>(at + 1);
    }
  }
  return 0;
}

/// Wraps the whole file, so that every branch of the template is deduplicated, a full refresh too.
std::vector<Replacement> wrap_model(const Context& context, const Ranking& ranking) {
  const Span file = context.found().keyword.place().file->whole();
  const std::string_view text = file.text();
  const std::vector<syntax::Token> words = syntax::scan(context.found().full_build, context.dialect());
  const auto first = std::ranges::find(words, syntax::TokenKind::Word, &syntax::Token::kind);
  const auto [before, after] = ranking.around("", fmt::format("({}) unranked", source_mark),
                                              first != words.end() ? first->span : context.found().keyword, "");
  const uint32_t config = end_of_config(text);
  const auto end = static_cast<uint32_t>(text.find_last_not_of(" \t\r\n") + 1);
  return {{{file.fragment, config, config}, config == 0 ? before + "\n" : "\n\n" + before},
          {{file.fragment, end, end}, "\n" + after}};
}

/// `SELECT *` does not pass them on. Without DDL, a plain word such as `level` is far likelier to be a real column.
void refuse_pseudo_columns(const Context& context) {
  const plan::Rel& source = *context.merge().source;
  if (!source.as<plan::Scan>()) return;
  for (const plan::ColumnId id : analysis::columns_used(context.merge())) {
    const std::optional<size_t> position = plan::find_position(source.columns, id);
    const catalog::Column* column = position ? &analysis::table_of(source).columns[*position] : nullptr;
    if (column && column->source == catalog::Column::Source::Inferred && !is_letter(column->name[0]) &&
        is_pseudo_column(context.dialect(), column->name))
      refuse(context,
             fmt::format("* leaves out {}, so select it under another name in a subquery first", column->name));
  }
}

/// Whether two of the rows have one key, or may have. They are in the source's columns.
bool repeats_a_key(const plan::Statement& statement, const engine::Rows& rows) {
  const plan::Merge& merge = *statement.as<plan::Merge>();
  const analysis::OnCondition on = analysis::read_on(merge, statement.dialect);
  std::vector<std::vector<Value>> keys;
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto cell = [&](const plan::ExprPtr& column) {
      return analysis::literal(
          rows[row][*plan::find_position(merge.source->columns, column->as<plan::ColumnRef>()->id)]);
    };
    const auto value_of = [&](const plan::ExprPtr& expr) {
      const plan::ExprPtr filled = analysis::substitute(expr, cell);
      return (filled ? plan::constant_value(*filled, statement.dialect) : std::nullopt).value_or(Value::integer(0));
    };
    std::vector<Value> key;
    for (const analysis::KeyPair& pair : on.keys) {
      const Value value = value_of(pair.source);
      if (value.is_null() && !pair.null_safe) break;
      key.push_back(comparison_key(value, text_comparison(statement.dialect, pair.source->type)));
    }
    if (key.size() < on.keys.size()) continue;
    const auto passes = [&](const plan::ExprPtr& filter) { return value_of(filter) == Value::boolean(true); };
    key.push_back(Value::boolean(std::ranges::all_of(on.source_filters, passes)));
    if (std::ranges::count(keys, key) > 0) return true;
    keys.push_back(std::move(key));
  }
  return false;
}

/// Compares the two versions on any source rows at all, and accepts a difference only where a key is there twice.
size_t cases_without_difference(const Context& context, const std::vector<Replacement>& change) {
  const Rewrite rewrite(context, change, {.any_source = true});
  const plan::Rel& free_source = *rewrite.before().as<plan::Merge>()->source;
  const std::string& source = analysis::table_of(*analysis::rels_of<plan::Scan>(free_source)[0]).id;
  const auto has_duplicate = [&](const engine::Database& rows, auto /*before*/, auto /*after*/) {
    return repeats_a_key(rewrite.before(), rows.rows(source));
  };
  const verify::Comparison found =
      verify::compare(verify::Program::of(rewrite.before()), rewrite.program(),
                      {.premises = {.environment = environment_of(context)}, .excuses = has_duplicate});
  if (found.verdict == verify::Verdict::Different)
    refuse(context, "the repair would also change rows that are no duplicates");
  if (found.verdict == verify::Verdict::Unknown) refuse(context, "the repair could not be verified: " + found.reason);
  return found.cases;
}

}  // namespace

Repair keep_latest(const Context& context, const std::vector<std::string>& columns) {
  if (!can_keep_latest(context))
    refuse(context, "only a MERGE whose ON joins by equalities alone says what a key's duplicates are");
  const auto is_cte = [](const plan::Shared& shared) { return shared.definition->kind == plan::Definition::Kind::Cte; };
  if (context.found().derived && !offers(context.dialect(), Construct::NestedWith) &&
      plan::has_node<plan::Shared>(*context.merge().source, is_cte))
    refuse(context, fmt::format("{} takes no WITH inside a subquery", context.engine()));
  refuse_pseudo_columns(context);
  const Ranking ranking(context, columns);
  const std::vector<Replacement> change = wrap_source(context, ranking);
  Repair repair{{.summary = fmt::format("keep the row with the greatest {} for each {}", analysis::listed(columns),
                                        listed_key(context)),
                 .replacements = context.found().derived ? wrap_model(context, ranking) : change,
                 .assumes = {"the other rows of a key may be dropped"},
                 .cases = cases_without_difference(context, change)}};
  if (!ranking.open_ties().empty())
    repair.fix.assumes.push_back(fmt::format("rows that tie in the order agree in {}", ranking.open_ties()));
  return repair;
}

}  // namespace mergelint::lint
