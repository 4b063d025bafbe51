#include "driver/verify/unrun.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "dialect/binding.hpp"
#include "dialect/word_list.hpp"
#include "driver/verify/bound_pair.hpp"
#include "plan/walk.hpp"
#include "script/name_index.hpp"
#include "script/search_path.hpp"
#include "syntax/outline/classify.hpp"
#include "syntax/statement.hpp"
#include "text/source_file.hpp"
#include "verify/blind_spots.hpp"

namespace mergelint::driver {
namespace {

using Kind = syntax::StatementKind;
using verify::Doubt;

/// It is about privileges, descriptions, statistics, caches, locks or what is printed, and leaves rows and names alone.
bool cannot_matter(const script::Script& script, size_t index) {
  const syntax::FoundStatement& found = script.statements()[index];
  syntax::Cursor words(found.span, script.dialect());
  if (found.kind == Kind::Use) return words.ahead().is("warehouse");
  if (found.kind != Kind::Harmless) return false;
  if (!words.any({"create", "alter", "drop"})) {
    return words.any({"grant",    "revoke", "deny",       "comment", "show",    "describe", "desc",
                      "list",     "ls",     "print",      "null",    "analyze", "update",   "vacuum",
                      "optimize", "reorg",  "checkpoint", "cache",   "uncache", "lock"});
  }
  syntax::skip_to_object_kind(words);
  return words.any({"index", "clustered", "nonclustered", "statistics", "warehouse", "role", "user"});
}

bool is_procedure_or_task(const script::Script& script, size_t index) {
  syntax::Cursor words(script.statements()[index].span, script.dialect());
  syntax::skip_to_object_kind(words);
  return words.any({"procedure", "proc", "task"});
}

/// What a routine's header says after its name.
Span after_name(const syntax::FoundStatement& found) {
  const Span name = found.objects.empty() ? Span() : found.objects.front().span;
  return name && found.span.contains(name) ? Span{found.span.fragment, name.end, found.span.end} : found.span;
}

/// One script's statements that are not run.
class Unrun {
 public:
  Unrun(const project::Document& document, const Roles& roles)
      : document_(document), script_(document.script()), roles_(roles), timeline_(script_, document.library()) {
    for (size_t index = 0; index < script_.statements().size(); ++index) {
      const Kind kind = script_.statements()[index].kind;
      const bool only_names = kind == Kind::Use || kind == Kind::CreateSequence;
      const bool is_passed_over = kind == Kind::Harmless || kind == Kind::Routine || only_names;
      if ((index < roles.setup_end || is_passed_over) && !cannot_matter(script_, index)) own_.push_back(index);
    }
  }

  void drop_shared(Unrun& other) {
    std::erase_if(own_, [&](size_t index) {
      const auto twin = std::ranges::find_if(other.own_, [&](size_t theirs) { return is_twin(index, other, theirs); });
      if (twin == other.own_.end()) return false;
      other.own_.erase(twin);
      return true;
    });
  }

  std::optional<Doubt> first_that_matters(const Unrun& other) const {
    for (const size_t index : own_) {
      if (is_excused(index, other)) continue;
      const Span span = script_.statements()[index].span;
      return Doubt{fmt::format("only one script has {}, which is not run", verify::excerpt(span)), span};
    }
    return std::nullopt;
  }

 private:
  /// Before the compared statements, among them, or after them.
  int stage_of(size_t index) const {
    if (roles_.compared.empty() || index < roles_.compared.front()) return 0;
    return index < roles_.compared.back() ? 1 : 2;
  }

  bool is_twin(size_t index, const Unrun& other, size_t theirs) const {
    const syntax::FoundStatement& a = script_.statements()[index];
    const syntax::FoundStatement& b = other.script_.statements()[theirs];
    if (a.kind != b.kind || stage_of(index) != other.stage_of(theirs)) return false;
    const bool may_be_renamed = a.kind == Kind::Routine && is_procedure_or_task(script_, index);
    return same_text(may_be_renamed ? after_name(a) : a.span, may_be_renamed ? after_name(b) : b.span,
                     script_.dialect());
  }

  bool has(Kind kind) const {
    return std::ranges::count(script_.statements(), kind, &syntax::FoundStatement::kind) > 0;
  }

  /// Of the set-up; null if it creates nothing of that name.
  const ast::Statement* creation_of(const ast::QualifiedName& name) const {
    for (const size_t index : script_.statements_naming(name.last().key)) {
      if (index < roles_.setup_end && script::creates(script_.statements()[index].kind))
        return script_.try_parse(index);
    }
    return nullptr;
  }

  bool exists_before(const ast::QualifiedName& name, const Unrun& other) const {
    const catalog::TablePtr table = timeline_.catalog_before(0)->find(name);
    return table->defined && table->origin && table->origin.place().file != &other.document_.file();
  }

  bool is_excused(size_t index, const Unrun& other) const {
    const syntax::FoundStatement& found = script_.statements()[index];
    // Each side reads its own views, and a body may be set beside the same statements without a header.
    if (found.kind == Kind::CreateView) return true;
    if (found.kind == Kind::Routine) return is_procedure_or_task(script_, index) && !other.has(Kind::Routine);
    if (found.objects.empty() || index >= roles_.setup_end) return false;
    const ast::QualifiedName& name = found.objects.front();
    const ast::Statement* ours = creation_of(name);
    const ast::Statement* theirs = other.creation_of(name);
    if (ours == nullptr) return false;
    const auto* table = ours->as<ast::CreateTable>();
    if (theirs == nullptr) {
      // It defines what the other takes to be there, unless that would empty a table which is.
      const bool replaces = found.kind == Kind::Drop || (table != nullptr && table->mode.or_replace);
      return !replaces || (other.roles_.setup_end == 0 && !exists_before(name, other));
    }
    // Two definitions of a table are compared as the catalog has them.
    const auto* twin = theirs->as<ast::CreateTable>();
    return found.kind == Kind::CreateTable && twin != nullptr && table != nullptr &&
           table->mode.or_replace == twin->mode.or_replace && table->mode.if_not_exists == twin->mode.if_not_exists &&
           std::ranges::equal(ours->unparsed, theirs->unparsed, {}, &ast::Unparsed::words, &ast::Unparsed::words);
  }

  const project::Document& document_;
  const script::Script& script_;
  const Roles& roles_;
  script::Timeline timeline_;
  std::vector<size_t> own_;
};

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
};

void add_writes(const plan::Statement& statement, Writes& writes) {
  const auto* insert = statement.as<plan::Insert>();
  writes.inserts = writes.inserts || insert != nullptr;
  writes.deletes = writes.deletes || statement.as<plan::Delete>() || (insert != nullptr && insert->overwrite);
  if (const auto* merge = statement.as<plan::Merge>()) {
    for (const plan::Clause& clause : merge->clauses) {
      writes.inserts = writes.inserts || clause.action == plan::Action::Insert;
      writes.deletes = writes.deletes || clause.action == plan::Action::Delete || clause.delete_where;
    }
  }
}

/// Where `word` stands before the table's name, in a statement of these kinds in the document or its project.
Span mention_after(std::string_view word, std::initializer_list<Kind> kinds, const catalog::Table& table,
                   const project::Document& document) {
  const std::string key = table.id.substr(table.id.rfind('.') + 1);
  const std::string name(script::word_of({key}));
  std::vector<const script::Script*> scripts = document.library().schema_scripts(name);
  std::ranges::copy(document.library().project_scripts(name), std::back_inserter(scripts));
  scripts.push_back(&document.script());
  for (const script::Script* script : scripts) {
    for (const syntax::FoundStatement& found : script->statements()) {
      if (std::ranges::find(kinds, found.kind) == kinds.end()) continue;
      for (syntax::Cursor words(found.span, script->dialect()); !words.at_end(); words.advance()) {
        if (!words.token().spells(word)) continue;
        const ast::QualifiedName named = words.ahead().read_name();
        if (!named.empty() && named.last().key == key) return words.token().span;
      }
    }
  }
  return {};
}

bool are_written_alike(const verify::Program& a, const verify::Program& b) {
  return std::ranges::equal(a.steps, b.steps, [](const auto& x, const auto& y) {
    return x.statement && y.statement ? same_text(x.statement->span, y.statement->span, x.statement->dialect)
                                      : x.statement == y.statement;
  });
}

}  // namespace

std::optional<Doubt> unshared_statement(std::array<const project::Document*, 2> documents,
                                        const std::array<Roles, 2>& roles) {
  Unrun before(*documents[0], roles[0]);
  Unrun after(*documents[1], roles[1]);
  before.drop_shared(after);
  const std::optional<Doubt> doubt = after.first_that_matters(before);
  return doubt ? doubt : before.first_that_matters(after);
}

std::optional<Doubt> unshared_drop(const BoundPair& pair) {
  std::vector<std::string> alone;
  std::ranges::set_symmetric_difference(dropped_by(pair.program(0)), dropped_by(pair.program(1)),
                                        std::back_inserter(alone));
  if (alone.empty()) return std::nullopt;
  return Doubt{fmt::format("only one script leaves {} dropped or newly made", alone.front())};
}

std::optional<Doubt> unlike_side_effects(const BoundPair& pair) {
  if (are_written_alike(pair.program(0), pair.program(1))) return std::nullopt;
  for (size_t side = 0; side < 2; ++side) {
    std::map<std::string, Writes> tables;
    for (const verify::Program::Step& step : pair.program(side).steps) {
      const plan::Target* target = step.statement ? plan::target_of(*step.statement) : nullptr;
      if (target != nullptr)
        add_writes(*step.statement, tables.try_emplace(target->table->id, Writes{target->table}).first->second);
    }
    const project::Document& document = pair.document(side);
    for (const auto& [id, writes] : tables) {
      if (const Span trigger = mention_after("on", {Kind::Routine}, *writes.table, document))
        return Doubt{fmt::format("{} has a trigger, which is not run", writes.table->name), trigger};
      // A row that is deleted and put back leaves no trace but in the tables that refer to it.
      if (!writes.deletes || !writes.inserts || !binding_facts(document.script().dialect()).enforces_keys) continue;
      if (const Span key = mention_after("references", {Kind::CreateTable, Kind::AlterTable}, *writes.table, document))
        return Doubt{fmt::format("a delete from {} sets off a foreign key, which is not run", writes.table->name), key};
    }
  }
  return std::nullopt;
}

}  // namespace mergelint::driver
