#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "dialect/pipelines.hpp"
#include "engine/executor.hpp"
#include "lint/witness.hpp"
#include "plan/bind.hpp"
#include "plan/walk.hpp"
#include "script/ddl_statement.hpp"
#include "syntax/print/style.hpp"
#include "verify/witness/example_sql.hpp"

namespace mergelint::rules::stream_consumed_twice {
namespace {

using syntax::FoundStatement;
using syntax::StatementKind;

/// How many statements away a second reader is looked for.
constexpr size_t reach = 50;

bool is_change(StatementKind kind) {
  return kind == StatementKind::Merge || kind == StatementKind::Insert || kind == StatementKind::Update ||
         kind == StatementKind::Delete || kind == StatementKind::CreateTable;
}

/// Whether the statement only empties the stream on purpose, with `WHERE 0 = 1` or `LIMIT 1`.
bool only_drains(const plan::Statement& statement) {
  const auto* query = statement.as<plan::Query>();
  const auto* insert = statement.as<plan::Insert>();
  if (!query && !insert) return false;
  const plan::RelPtr& rows = query ? query->rows : insert->rows;
  if (!rows) return false;
  const bool limited =
      plan::has_node<plan::Sort>(*rows, [](const plan::Sort& sort) { return sort.limit && sort.keys.empty(); });
  return limited || !analysis::can_hold(analysis::leading_filters(*rows), statement.dialect);
}

/// The statements around a MERGE that consume one of its streams, with nothing between them that could refill it.
class Readers {
 public:
  Readers(const lint::Context& context, const catalog::Table& stream)
      : context_(context), script_(context.script()), stream_(stream) {}

  std::vector<size_t> chain() const {
    std::vector<size_t> found{context_.index()};
    if (refills(context_.index()) && stream_.stream_of && stream_.stream_of->kind == catalog::Table::Kind::Table)
      return found;
    for (size_t i = context_.index(); i > 0 && found.front() - (i - 1) < reach; --i) {
      if (!extends(i - 1, i - 1, found.front(), [&] { found.insert(found.begin(), i - 1); })) break;
    }
    for (size_t i = context_.index() + 1; i < script_.statements().size() && i - found.back() < reach; ++i) {
      if (!extends(i, found.back(), i, [&] { found.push_back(i); })) break;
    }
    return found;
  }

 private:
  /// Calls `add` if the statement consumes the stream too. Returns whether to look for readers beyond it.
  bool extends(size_t index, size_t earlier, size_t later, const std::function<void()>& add) const {
    if (script_.routine_of(index) != script_.routine_of(context_.index())) return true;
    const std::optional<plan::Statement> consumer = as_consumer(index);
    if (!consumer) return !refills(index);
    if (only_drains(*consumer)) return false;
    // A script that repeats a statement word for word is likely a demonstration of the second run.
    const bool repeats = script_.statements()[earlier].span.text() == script_.statements()[later].span.text();
    if (repeats || !script_.always_precedes(earlier, later) || writes_table(index)) return false;
    add();
    return true;
  }

  std::optional<plan::Statement> as_consumer(size_t index) const {
    const FoundStatement& found = script_.statements()[index];
    const ast::Statement* parsed = is_change(found.kind) ? script_.try_parse(index) : nullptr;
    if (!parsed) return std::nullopt;
    const auto* create = parsed->as<ast::CreateTable>();
    if (create && (!create->query || create->self_filling)) return std::nullopt;
    const auto catalog = context_.timeline().catalog_before(index);
    plan::Statement bound = create ? plan::bind_query(*create->query, *catalog, context_.dialect())
                                   : plan::bind({parsed, catalog.get(), context_.dialect(), false});
    if (std::ranges::count(bound.table_mentions, stream_.id, &plan::TableMention::id) == 0) return std::nullopt;
    return bound;
  }

  bool writes_table(size_t index) const {
    return stream_.stream_of && analysis::may_name(script_.statements()[index].objects, *stream_.stream_of);
  }

  bool refills(size_t index) const {
    const FoundStatement& found = script_.statements()[index];
    if (is_change(found.kind) || found.kind == StatementKind::Truncate) {
      // Without the stream's DDL, or behind a view, any table may be the one that it follows.
      return !stream_.stream_of || stream_.stream_of->kind != catalog::Table::Kind::Table || writes_table(index);
    }
    return found.kind == StatementKind::Load || found.kind == StatementKind::Call ||
           found.kind == StatementKind::Other || found.kind == StatementKind::ExecuteTask ||
           analysis::may_name(found.objects, stream_);
  }

  const lint::Context& context_;
  const script::Script& script_;
  const catalog::Table& stream_;
};

/// Whether a transaction that is open at the first statement is still open at the second. DDL commits it.
bool share_transaction(const lint::Context& context, size_t first, size_t second) {
  const script::Script& script = context.script();
  const auto autocommit = context.timeline().setting(first, "autocommit");
  const bool implicit = autocommit && autocommit->value == "false";
  bool open = implicit;
  for (size_t i = 0; i < second; ++i) {
    const StatementKind kind = script.statements()[i].kind;
    const auto* transaction = kind == StatementKind::Transaction ? script.try_parse_as<ast::Transaction>(i) : nullptr;
    if ((!transaction && !script::is_ddl(kind)) || !script.always_precedes(i, second)) continue;
    const bool begins = transaction && transaction->kind == ast::Transaction::Kind::Begin;
    if (i < first) open = begins || implicit;
    if (i >= first && !begins) return false;
  }
  return open && !script::is_ddl(script.statements()[second].kind);
}

size_t rows_changed(const engine::Result& result) {
  return result.error ? 0 : result.inserted + result.updated + result.deleted;
}

/// Finds stream rows on which the second statement would act, but does not once the first has consumed them.
std::optional<lint::Witness> find_loss(const lint::Context& context, size_t first, size_t second) {
  const auto catalog = context.timeline().catalog_before(second);
  const auto request = [&](size_t i) {
    return plan::BindRequest{&context.script().parse(i), catalog.get(), context.dialect(), false};
  };
  const std::array requests{request(first), request(second)};
  if (std::ranges::any_of(requests,
                          [](const plan::BindRequest& one) { return one.statement->as<ast::CreateTable>(); })) {
    return std::nullopt;
  }
  const std::vector<plan::Statement> both = plan::bind_together(requests);
  if (std::ranges::any_of(
          both, [](const plan::Statement& one) { return !one.problems.empty() || !one.definitions.empty(); })) {
    return std::nullopt;
  }
  const plan::Statement& merge = both[context.index() == first ? 0 : 1];
  std::array prepared{engine::PreparedStatement(both[0]), engine::PreparedStatement(both[1])};
  const engine::Environment environment = lint::environment_of(context);
  const auto is_lost = [&](verify::Trial& trial) {
    engine::Database alone;
    for (const catalog::TablePtr& table : merge.tables) alone.load(table->id, trial.table(table->id));
    engine::Database in_turn = alone;
    engine::Chooser chooser;
    return rows_changed(prepared[1].run(alone, environment, chooser)) > 0 &&
           !prepared[0].run(in_turn, environment, chooser).error &&
           rows_changed(prepared[1].run(in_turn, environment, chooser)) == 0;
  };
  verify::Search search = verify::search(merge, {.holds = is_lost, .budget = 200}, {.environment = environment});
  if (!search.found()) return std::nullopt;

  lint::Witness witness{
      .tables = lint::shown_tables(search.example),
      .outcome = fmt::format("{} empties the stream with the first statement, and the second changes nothing.",
                             context.engine())};
  for (const plan::Statement& one : both) {
    for (const catalog::TablePtr& table : one.tables) {
      if (!search.example.find(table->id))
        search.example.tables.push_back({table, engine::Rows(table->columns.size())});
    }
  }
  witness.sql =
      fmt::format("{}{};\n{};\n", verify::tables_sql(search.example, context.dialect()),
                  context.script().statements()[first].span.text(), context.script().statements()[second].span.text());
  return witness;
}

/// Edits that wrap the statements in one transaction. Empty unless they are adjacent, and none of them commits.
std::vector<Replacement> one_transaction(const lint::Context& context, size_t first, size_t last) {
  const auto statements = std::span(context.script().statements()).subspan(first, last - first + 1);
  const auto fits = [&](const FoundStatement& found) {
    return !script::is_ddl(found.kind) && found.kind != StatementKind::Transaction &&
           found.scope == statements[0].scope;
  };
  if (!std::ranges::all_of(statements, fits)) return {};
  const Span begin = statements.front().span;
  const Span end = statements.back().span;
  const std::optional<std::string> indent = syntax::indentation(begin);
  const std::string gap = indent ? "\n" + *indent : " ";
  const auto styled = [&](std::string_view sql) {
    return syntax::in_case_of(context.found().keyword, sql, context.dialect());
  };
  return {{begin.start(), fmt::format("{};{}", styled("BEGIN TRANSACTION"), gap)},
          {end.finish(), fmt::format(";{}{}", gap, styled("COMMIT"))}};
}

void check_stream(const lint::Context& context, const catalog::Table& stream, lint::Findings& findings) {
  const std::vector<FoundStatement>& statements = context.script().statements();
  const std::vector<size_t> chain = Readers(context, stream).chain();
  const auto loser = std::ranges::find_if(chain.begin() + 1, chain.end(),
                                          [&](size_t i) { return !share_transaction(context, chain[0], i); });
  if (loser == chain.end()) return;
  // Every MERGE among the readers gets here; only one of them reports.
  const auto is_merge = [&](size_t i) { return statements[i].kind == StatementKind::Merge; };
  if (context.index() != (is_merge(*loser) ? *loser : *std::ranges::find_if(chain, is_merge))) return;

  lint::Finding& finding = findings.emplace_back(lint::Finding{
      .message = fmt::format("{} is consumed twice outside a transaction, so the second statement misses its changes",
                             stream.name),
      .span = statements[*loser].keyword,
      .label = "finds the stream empty",
      .notes = {{"this takes all the changes, even those that it filters out", statements[chain[0]].keyword}},
      .help = "put the statements in one transaction, or give each a stream of its own"});
  const auto between = std::span(statements).subspan(chain[0], *loser - chain[0] + 1);
  if (const auto ddl = std::ranges::find_if(between, script::is_ddl, &FoundStatement::kind); ddl != between.end())
    finding.notes.push_back({"this is DDL, which commits any open transaction", ddl->keyword});
  if (context.index() == chain[0] || context.index() == *loser) finding.witness = find_loss(context, chain[0], *loser);
  if (std::vector<Replacement> fix = one_transaction(context, chain.front(), chain.back()); !fix.empty()) {
    finding.fix = lint::Fix{.summary = "put the statements in one transaction", .replacements = std::move(fix)};
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  // Only streams that the MERGE names count: one behind a staging table was consumed when that was filled.
  for (const catalog::TablePtr& table : context.statement().tables) {
    if (table->id == context.target().id) continue;
    const auto is_here = [&](const plan::TableMention& mention) {
      return mention.id == table->id && context.found().span.contains(mention.span);
    };
    const bool is_stream = analysis::is_stream(*table);
    const bool may_be_stream = !analysis::feed_of(*table) && !table->defined &&
                               pipeline_facts(context.dialect()).feed.noun == "stream" &&
                               analysis::names_stream(table->name);
    if ((!is_stream && !may_be_stream) || std::ranges::none_of(context.statement().table_mentions, is_here)) continue;
    const size_t known = findings.size();
    check_stream(context, *table, findings);
    if (is_stream || findings.size() == known) continue;
    findings.back().severity = lint::Severity::Info;
    findings.back().fix.reset();
    findings.back().notes.push_back({"only its name says that it is a stream, since its DDL was not found"});
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "stream-consumed-twice",
    .summary = "two statements consume one stream outside a transaction",
    .check = check,
};

}  // namespace mergelint::rules::stream_consumed_twice
