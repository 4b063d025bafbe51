#include <fmt/format.h>

#include <algorithm>

#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/on_condition.hpp"
#include "analysis/source_shape.hpp"
#include "changes.hpp"
#include "dialect/execution.hpp"
#include "lint/key_finding.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/print/style.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::stream_update_pair {
namespace {

using changes::Fault;
using changes::Image;
using Kind = Fault::Kind;

bool is_change_feed(const Fault& fault) { return analysis::feed_of(fault.table()) == analysis::Feed::ChangeFeed; }

bool is_image(const catalog::Table& table, engine::Row row, Image image) {
  return std::ranges::all_of(changes::metadata_of(table, image),
                             [&](const auto& cell) { return row[cell.first] == cell.second; });
}

/// Whether `rows` are exactly the old and the new row of one change.
bool holds_change(const Fault& fault, const engine::Rows& rows) {
  const bool reinserts = fault.kind == Kind::ReinsertActsTwice;
  const auto is_pair = [&](engine::Row old_row, engine::Row new_row) {
    return is_image(fault.table(), old_row, reinserts ? Image::Deleted : Image::Before) &&
           is_image(fault.table(), new_row, reinserts ? Image::Inserted : Image::After);
  };
  return rows.size() == 2 && (is_pair(rows[0], rows[1]) || is_pair(rows[1], rows[0]));
}

/// Whether the two rows of the change agree on the key.
bool keeps_key(const lint::Context& context, const Fault& fault, const engine::Rows& rows) {
  return std::ranges::all_of(context.on().keys, [&](const analysis::KeyPair& key) {
    const plan::ExprPtr own = fault.row_path.over_scan(key.source);
    return !own || std::ranges::all_of(plan::columns_read(*own), [&](plan::ColumnId id) {
      const std::optional<size_t> position = plan::find_position(fault.row_path.scan->columns, id);
      return !position || rows[0][*position] == rows[1][*position];
    });
  });
}

verify::Goal goal_for(const lint::Context& context, const Fault& fault) {
  verify::Goal goal;
  for (const Image image : {Image::Before, Image::After, Image::Deleted, Image::Inserted}) {
    for (auto& [column, value] : changes::metadata_of(fault.table(), image)) goal.values.push_back(std::move(value));
  }
  for (const auto& [column, value] : changes::metadata_of(fault.table(), Image::Before)) {
    goal.about.push_back(analysis::reference_to(context.statement(), fault.row_path.scan->columns[column]));
  }
  goal.holds = [&, joins = plan::has_node<plan::Join>(*context.merge().source),
                collides = verify::multi_match_goal().holds](verify::Trial& trial) {
    const engine::Rows& rows = trial.table(fault.table().id);
    // Two rows of a joined table could collide without any change.
    if (!holds_change(fault, rows) ||
        (joins && !lint::has_one_row_each(trial, {fault.table().id, context.target().id})))
      return false;
    if (fault.kind == Kind::UpdateActsTwice || fault.kind == Kind::ReinsertActsTwice) return collides(trial);
    const verify::Run& run = trial.first();
    if (run.result.error || !keeps_key(context, fault, rows)) return false;
    if (run.result.deleted > 0 && run.result.inserted == 0) return true;
    return fault.kind == Kind::BeforeImageWins && trial.outcomes().size() > 1;
  };
  return goal;
}

lint::Finding describe(const lint::Context& context, const Fault& fault) {
  const std::string target = lint::target_name(context);
  const char* old_row = is_change_feed(fault) ? "update_preimage" : "DELETE";
  lint::Finding finding{.help =
                            is_change_feed(fault)
                                ? "leave out update_preimage, then keep each key's row of the highest _commit_version"
                                : "keep one row per key, and prefer the INSERT: ORDER BY METADATA$ACTION DESC"};
  std::string label = fmt::format("shows an update as two rows: the old values as {}, then the new ones", old_row);
  Span cause = fault.row_path.scan->span;
  switch (fault.kind) {
    case Kind::UpdateActsTwice:
      finding.message = fmt::format("both rows of one update can change the same row of {}", target);
      break;
    case Kind::UpdateDeletes:
      finding.message =
          fmt::format("the old row of an update deletes the row from {}, and the new one does not restore it", target);
      break;
    case Kind::ReinsertActsTwice:
      finding.message = fmt::format("a key that is deleted and inserted again changes one row of {} twice", target);
      label = "holds both the delete and the insert, and neither is marked as an update";
      break;
    case Kind::BeforeImageWins:
      finding.message = fmt::format("the old row of an update can be chosen for {} over the new one", target);
      label = fmt::format("nothing here puts the new row before the {} row", old_row);
      cause = fault.row_path.deduplication->span;
      break;
  }
  lint::point_at(context, cause, std::move(label), finding);
  return finding;
}

std::optional<lint::Witness> witness_of(const lint::Context& context, const verify::Search& search) {
  const std::string_view engine = context.engine();
  std::string outcome = fmt::format("{} raises no error, and the update may be lost.", engine);
  if (search.first.result.error) {
    outcome = fmt::format("{} stops here: \"{}\"", engine, duplicate_policy(context.dialect()).message);
  } else if (search.outcomes.size() == 1 && search.first.result.deleted > 0) {
    outcome = fmt::format("{} deletes a row that was only updated.", engine);
  }
  return lint::make_witness(context, search, std::move(outcome));
}

/// The stream's columns that ON's key is copied from. Empty if any part of the key is something else.
build::Exprs key_columns(const lint::Context& context, const Fault& fault) {
  build::Exprs names;
  for (const analysis::KeyPair& key : context.on().keys) {
    const plan::ExprPtr own = fault.row_path.over_scan(key.source);
    if (own && analysis::is_fixed(*own)) continue;
    const auto* reference = own ? own->as<plan::ColumnRef>() : nullptr;
    if (!reference) return {};
    names.push_back(build::column(build::verbatim_name(lint::spell_column(context, reference->id))));
  }
  return names;
}

/// Offers the fix that reads the stream through a subquery which keeps each key's last row.
void offer_net_changes(const lint::Context& context, const Fault& fault, const verify::Search& search,
                       lint::Finding& finding) {
  const Span table = fault.row_path.scan->span;
  const build::Exprs key = key_columns(context, fault);
  if (key.empty() || !context.found().span.contains(table)) return;
  const bool feed = is_change_feed(fault);
  if (feed && fault.table().defined && !fault.table().find_column("_commit_version")) return;
  ast::WindowSpec newest_first{.partition_by = key};
  newest_first.order_by.push_back({build::column(build::name(feed ? "_commit_version" : "METADATA$ACTION")), true});
  ast::Select select{.items = {{build::star()}}, .from = build::table(build::qualified(build::verbatim_name(table)))};
  if (feed) {
    select.where = build::compare(build::column(build::name("_change_type")), ast::CompareOp::NotEqual,
                                  build::string("update_preimage"));
  }
  select.qualify =
      build::equal(build::expr(ast::Call{.name = {build::name("ROW_NUMBER")}, .over = newest_first}), build::number(1));
  const std::vector<Replacement> unnamed =
      syntax::wrap(table, *build::scalar(build::query(select)), context.found().keyword, context.dialect());
  // Try the subquery with the stream's name as its alias, then without, for a stream that has an alias.
  std::vector<Replacement> named = unnamed;
  named.back().text.append(" ").append(table.text().substr(table.text().rfind('.') + 1));
  for (const std::vector<Replacement>& fix : {named, unnamed}) {
    if (lint::offer_fix(context, search, "keep only the last change of each key", fix, finding)) return;
  }
}

/// The last part of the name of the table whose changes are read, if that is known.
std::string changed_table(const Fault& fault) {
  std::string name = fault.table().stream_of ? fault.table().stream_of->name : "";
  const std::string& call = fault.table().name;
  if (const size_t quote = call.find('\''); is_change_feed(fault) && quote != std::string::npos)
    name = call.substr(quote + 1, call.find('\'', quote + 1) - quote - 1);
  return name.substr(name.rfind('.') + 1);
}

/// Whether the table seems to get only inserts: by its name, and since neither the MERGE nor its script knows of other
/// changes.
bool seems_insert_only(const lint::Context& context, const Fault& fault) {
  const std::string table = changed_table(fault);
  const auto is_it = [&](const ast::QualifiedName& name) { return equals_ignoring_case(name.last().text, table); };
  const auto changes_rows = [&](const syntax::FoundStatement& found) {
    return changes::changes_stored_rows(found) && std::ranges::any_of(found.objects, is_it);
  };
  const auto reads_kind_of_change = [&](const plan::Expr& part) {
    const std::string text = part.as<plan::ColumnRef>() && part.span ? to_lower(part.span.text()) : "";
    return text.ends_with("_change_type") || text.ends_with("metadata$action") || text.ends_with("metadata$isupdate");
  };
  return analysis::names_landing_table(table) && !plan::any_expr(context.statement(), reads_kind_of_change) &&
         std::ranges::none_of(context.script().statements(), changes_rows);
}

void check(const lint::Context& context, lint::Findings& findings) {
  const std::optional<Fault> fault = changes::find_fault(context);
  if (!fault) return;
  const verify::Search search = lint::find_witness(context, goal_for(context, *fault));
  // The search seldom hits on a change feed's two rows or on a lost update, so its failure refutes neither.
  const bool can_refute = !is_change_feed(*fault) && fault->kind != Kind::BeforeImageWins;
  if (fault->needs_rows ? !search.found() : can_refute && lint::is_refuted(search)) return;
  lint::Finding& finding = findings.emplace_back(describe(context, *fault));
  finding.witness = witness_of(context, search);
  if (seems_insert_only(context, *fault))
    lint::excuse("by its name, the table gets only inserts", finding);
  else if (const catalog::TablePtr& changed = fault->table().stream_of; changed && changed->id == context.target().id)
    lint::excuse("the stream is of the target itself, so its updates may be only this statement's own", finding);
  offer_net_changes(context, *fault, search, finding);
}

}  // namespace

extern const lint::Rule rule{
    .name = "stream-update-pair",
    .summary = "both rows of an update in a stream or change feed can act",
    .check = check,
};

}  // namespace mergelint::rules::stream_update_pair
