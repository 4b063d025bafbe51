#include "driver/verify/side_effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "dialect/binding.hpp"
#include "dialect/execution.hpp"
#include "dialect/word_list.hpp"
#include "dialect/zone_names.hpp"
#include "driver/verify/bound_pair.hpp"
#include "driver/verify/steering.hpp"
#include "plan/merge_validity.hpp"
#include "plan/walk.hpp"
#include "script/dependents.hpp"
#include "script/name_index.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/effects.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "verify/compare/blind_spots.hpp"

namespace mergelint::driver {
namespace {

using Kind = syntax::StatementKind;
using verify::Doubt;

std::set<std::string> dropped_by(const verify::Program& program) {
  std::set<std::string> dropped;
  for (const verify::Program::Step& step : program.steps) {
    if (step.kind == verify::Program::Step::Kind::Drop) dropped.insert(step.names.begin(), step.names.end());
    if (const plan::Target* target = step.statement ? plan::target_of(*step.statement) : nullptr)
      dropped.erase(target->table->id);
  }
  for (const std::string& id : program.scratch) dropped.erase(id);
  return dropped;
}

struct Writes {
  catalog::TablePtr table;
  bool deletes = false;
  bool inserts = false;
  bool truncates = false;
  /// A statement may undo what an earlier one stored, so the last state does not show all that a key must accept.
  bool overwrites = false;
  bool stores = false;
};

void add_writes(const plan::Statement& statement, Writes& writes) {
  const auto* insert = statement.as<plan::Insert>();
  writes.overwrites = writes.overwrites || (writes.stores && (insert == nullptr || insert->overwrite));
  writes.stores = writes.stores || statement.as<plan::Delete>() == nullptr;
  writes.inserts = writes.inserts || insert != nullptr;
  writes.truncates = writes.truncates || (statement.as<plan::Delete>() && statement.as<plan::Delete>()->truncates);
  writes.deletes = writes.deletes || statement.as<plan::Delete>() || (insert != nullptr && insert->overwrite);
  if (const auto* merge = statement.as<plan::Merge>()) {
    for (const plan::Clause& clause : merge->clauses) {
      writes.inserts = writes.inserts || clause.action == plan::Action::Insert;
      writes.deletes = writes.deletes || clause.action == plan::Action::Delete || clause.delete_where;
    }
  }
}

/// The triggers, foreign keys and streams that the document or its project attaches to a table.
struct Dependents {
  std::optional<syntax::Attachment> attachment;
  Span foreign_key;
  Span automatic_writes;
  Span stream;
};

Span foreign_key_to(std::string_view table, const ast::Statement& statement) {
  const auto refers = [&](const ast::Constraint* key) {
    return key != nullptr && !key->parent.empty() && key->parent.last().key == table;
  };
  if (const auto* create = statement.as<ast::CreateTable>()) {
    for (const ast::Constraint& constraint : create->constraints) {
      if (refers(&constraint)) return constraint.span;
    }
  } else if (const auto* alter = statement.as<ast::AlterTable>()) {
    for (const ast::AlterTable::Change& change : alter->changes) {
      if (refers(std::get_if<ast::Constraint>(&change))) return std::get<ast::Constraint>(change).span;
    }
  }
  return {};
}

Dependents dependents_of(const catalog::Table& table, const project::Document& document) {
  const std::string key = table.id.substr(table.id.rfind('.') + 1);
  Dependents dependents;
  for (const script::Script* script : script::scripts_around(table, document.script(), document.library())) {
    for (size_t index = 0; index < script->statements().size(); ++index) {
      const syntax::FoundStatement& found = script->statements()[index];
      if (found.kind == Kind::Routine || found.kind == Kind::Harmless) {
        for (syntax::Attachment& each : syntax::attachments_in(found.span, script->dialect())) {
          if (!each.dropped && each.table.last().key == key) dependents.attachment = std::move(each);
        }
      }
      const auto* stream = found.kind == Kind::CreateStream ? script->try_parse_as<ast::CreateStream>(index) : nullptr;
      if (stream != nullptr && stream->on.last().key == key) dependents.stream = stream->name.span;
      if (found.kind != Kind::CreateTable && found.kind != Kind::AlterTable) continue;
      if (found.objects.front().last().key == key && !dependents.automatic_writes)
        dependents.automatic_writes = syntax::automatic_writes(found, script->dialect());
      const bool may_refer = syntax::find_word(found.span.text(), "references") != std::string::npos;
      if (!may_refer || dependents.foreign_key) continue;
      const ast::Statement* statement = script->try_parse(index);
      dependents.foreign_key = statement != nullptr ? foreign_key_to(key, *statement) : found.keyword;
    }
  }
  return dependents;
}

bool are_written_alike(const verify::Program& a, const verify::Program& b) {
  return std::ranges::equal(a.steps, b.steps, [](const auto& x, const auto& y) {
    return x.statement && y.statement ? same_text(x.statement->span, y.statement->span, x.statement->dialect)
                                      : x.kind == y.kind;
  });
}

/// What the program does to each table, in the order in which they are first written.
std::vector<Writes> writes_of(const verify::Program& program) {
  std::vector<Writes> tables;
  for (const plan::Statement* statement : program.statements()) {
    const plan::Target* target = plan::target_of(*statement);
    if (target == nullptr) continue;
    Writes* known = find_or_null(tables, [&](const Writes& each) { return each.table->id == target->table->id; });
    add_writes(*statement, known ? *known : tables.emplace_back(Writes{target->table}));
  }
  return tables;
}

std::optional<Doubt> reaction_to(const std::vector<Writes>& own, const std::vector<Writes>& other,
                                 const project::Document& document) {
  const auto id_of = [](const Writes& writes) { return writes.table->id; };
  const bool is_reordered = !std::ranges::equal(own, other, {}, id_of, id_of);
  for (const Writes& writes : own) {
    const catalog::Table& table = *writes.table;
    const auto [attachment, foreign_key, automatic_writes, stream] = dependents_of(table, document);
    if (automatic_writes)
      return Doubt{fmt::format("the engine changes {} by itself, which is not modelled", table.name), automatic_writes};
    if (attachment) {
      return Doubt{fmt::format("{} has a {}, which is not run", table.name, attachment_name(attachment->kind)),
                   attachment->name.span};
    }

    const auto twin = std::ranges::find(other, table.id, id_of);
    const bool counts =
        std::ranges::any_of(table.columns, [](const catalog::Column& each) { return each.identity.has_value(); });
    const bool truncates_alone = writes.truncates && (twin == other.end() || !twin->truncates);
    if (counts && truncates_alone)
      return Doubt{fmt::format("a TRUNCATE may start the identity of {} anew", table.name)};

    if (stream && writes.deletes && writes.inserts && (twin == other.end() || !twin->deletes))
      return Doubt{fmt::format("a stream on {} tells a row that is replaced from one that is kept", table.name),
                   stream};

    if (!binding_facts(document.script().dialect()).enforces_keys) continue;
    // Deleting a row and inserting it again looks like no change, but fires the foreign keys that refer to it.
    const bool may_show = is_reordered || (writes.deletes && writes.inserts) || writes.overwrites || truncates_alone;
    if (may_show && foreign_key)
      return Doubt{fmt::format("a foreign key refers to {}, and is not run", table.name), foreign_key};
    const auto has_parent = [](const catalog::Column& each) { return !each.parent.empty(); };
    if (writes.overwrites && std::ranges::any_of(table.columns, has_parent))
      return Doubt{fmt::format("{} is written twice, and its foreign key is not checked in between", table.name)};
    if (const Span key =
            writes.overwrites ? script::unmodelled_key(table, document.script(), document.library()) : Span())
      return Doubt{fmt::format("{} is written twice, and this constraint is not checked in between", table.name), key};
  }
  return std::nullopt;
}

std::optional<Doubt> unknown_conflict(const verify::Program& program, const project::Document& document) {
  for (const plan::Statement* statement : program.statements()) {
    const auto* merge = statement->as<plan::Merge>();
    if (merge == nullptr || !merge->conflict || !merge->syntax->conflict->keys.empty()) continue;
    if (const Span key = script::unmodelled_key(*merge->target.table, document.script(), document.library()))
      return Doubt{"ON CONFLICT may heed this constraint too, which is not modelled", key};
  }
  return std::nullopt;
}

/// A temporary table that the set-up has filled may be emptied by a commit.
std::optional<Doubt> emptied_table(const verify::Program& program, const project::Document& document) {
  for (const plan::Statement* statement : program.statements()) {
    for (const catalog::TablePtr& table : statement->tables) {
      if (const Span cause = table->temporary ? dependents_of(*table, document).automatic_writes : Span())
        return Doubt{fmt::format("a commit empties {}, which is not modelled", table->name), cause};
    }
  }
  return std::nullopt;
}

/// Whether the setting is modelled, cannot change a row (timeouts, memory, labels, output), or is set to its default.
bool is_known_setting(const ast::Set::Item& item, Dialect dialect) {
  constexpr std::string_view idle =
      "application_name client_min_messages current_schema lock_timeout maintenance_work_mem nocount query_group "
      "query_tag quoted_identifier search_path serveroutput spark.sql.shuffle.partitions statement_timeout "
      "spark.databricks.delta.autocompact.enabled spark.databricks.delta.optimizewrite.enabled "
      "spark.databricks.delta.retentiondurationcheck.enabled spark.databricks.delta.vacuum.logging.enabled "
      "statement_timeout_in_seconds threads transaction work_mem xact_abort";
  const bool is_default =
      item.value &&
      ((item.name.starts_with("ansi_") && equals_ignoring_case(item.value->span.text(), "on")) ||
       (item.name == "quoted_identifiers_ignore_case" && equals_ignoring_case(item.value->span.text(), "false")));
  return is_default || is_time_zone_parameter(item.name) || item.name == duplicate_policy(dialect).setting ||
         is_listed(idle, item.name);
}

std::optional<Doubt> unknown_session(const script::Script& script, const verify::Program& program) {
  for (size_t index = 0; index < script.statements().size(); ++index) {
    const syntax::FoundStatement& found = script.statements()[index];
    if (found.kind != Kind::Set) continue;
    const auto* set = script.try_parse_as<ast::Set>(index);
    const auto is_known_item = [&](const ast::Set::Item& item) { return is_known_setting(item, script.dialect()); };
    const bool is_known = set != nullptr ? !set->session_parameter || std::ranges::all_of(set->items, is_known_item)
                                         : script.routine_of(index) != 0;
    if (!is_known) return verify::doubt_at(found.span, "{} may bear on the difference, and is not modelled");
  }
  bool is_open = false;
  for (const verify::Program::Step& step : program.steps) {
    using StepKind = verify::Program::Step::Kind;
    if (step.kind == StepKind::Begin && is_open) return Doubt{"a transaction inside another is not modelled"};
    if (step.kind != StepKind::Run && step.kind != StepKind::Drop) is_open = step.kind == StepKind::Begin;
  }
  return std::nullopt;
}

/// Finds what the executor ignores but the engine does not: a MERGE form that it rejects, or OVERRIDING.
std::optional<Doubt> unlike_validity(const BoundPair& pair) {
  std::array<ptrdiff_t, 2> overrides{};
  for (const size_t side : {0U, 1U}) {
    const bool is_derived =
        std::ranges::any_of(pair.document(side).script().statements(), &syntax::FoundStatement::derived);
    for (const plan::Statement* statement : pair.program(side).statements()) {
      const auto* merge = statement->as<plan::Merge>();
      if (merge == nullptr || is_derived) continue;
      if (const auto faults = plan::merge_faults(*statement); !faults.empty())
        return Doubt{faults.front().message, faults.front().span};
      overrides[side] += std::ranges::count_if(merge->clauses, &plan::Clause::overrides_identity);
    }
  }
  if (overrides[0] != overrides[1]) return Doubt{"only one script has OVERRIDING SYSTEM VALUE, which is not modelled"};
  return std::nullopt;
}

}  // namespace

std::optional<Doubt> unlike_side_effects(const BoundPair& pair, bool write_alike) {
  std::vector<std::string> dropped;
  std::ranges::set_symmetric_difference(dropped_by(pair.program(0)), dropped_by(pair.program(1)),
                                        std::back_inserter(dropped));
  if (!dropped.empty()) return Doubt{fmt::format("only one script leaves {} dropped or newly made", dropped.front())};
  if (are_written_alike(pair.program(0), pair.program(1))) return std::nullopt;

  if (pair.document(0).script().dialect() == pair.document(1).script().dialect()) {
    if (auto doubt = unlike_validity(pair)) return doubt;
  }
  if (auto doubt = write_alike ? std::nullopt : row_count_in_use(pair)) return doubt;
  const std::array writes{writes_of(pair.program(0)), writes_of(pair.program(1))};
  for (size_t side = 0; side < 2; ++side) {
    if (auto doubt = write_alike ? std::nullopt : reaction_to(writes[side], writes[1 - side], pair.document(side)))
      return doubt;
    if (auto doubt = unknown_conflict(pair.program(side), pair.document(side))) return doubt;
    if (auto doubt = emptied_table(pair.program(side), pair.document(side))) return doubt;
    if (auto doubt = unknown_session(pair.document(side).script(), pair.program(side))) return doubt;
  }
  return std::nullopt;
}

}  // namespace mergelint::driver
