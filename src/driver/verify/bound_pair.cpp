#include "driver/verify/bound_pair.hpp"

#include <algorithm>

#include "dialect/execution.hpp"
#include "driver/verify/declarations.hpp"
#include "plan/walk.hpp"
#include "script/ddl_statement.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"

namespace mergelint::driver {

namespace {

using Step = verify::Program::Step;
using Kind = syntax::StatementKind;

/// Two scripts may give one name to scratch tables of different shapes.
std::string scratch_id(const std::string& id, size_t side) { return side == 0 ? id : id + " (second)"; }

bool is_defined_in(const catalog::Table& table, const project::Document& document) {
  return table.defined && table.origin && table.origin.place().file == &document.file();
}

/// The view without its declared keys and NOT NULLs, which would keep the binder from expanding its query.
catalog::TablePtr without_declared_facts(const catalog::Table& view) {
  const auto plain = std::make_shared<catalog::Table>(view);
  plain->keys.clear();
  for (catalog::Column& column : plain->columns) column.not_null.reset();
  return plain;
}

size_t count_queries(const script::Script& script, const Roles& roles) {
  return static_cast<size_t>(
      std::ranges::count(roles.compared, Kind::Query, [&](size_t i) { return script.statements()[i].kind; }));
}

/// Whether the routine's last transaction statement before this one is BEGIN.
bool is_in_transaction(const script::Script& script, size_t index, size_t routine) {
  while (index-- > 0) {
    if (script.statements()[index].kind != Kind::Transaction || script.routine_of(index) != routine) continue;
    if (const ast::Statement* control = script.try_parse(index))
      return control->as<ast::Transaction>()->kind == ast::Transaction::Kind::Begin;
  }
  return false;
}

bool sets_variables(const script::Script& script, size_t index) {
  const auto* set = script.statements()[index].kind == Kind::Set ? script.try_parse_as<ast::Set>(index) : nullptr;
  return set && !set->session_parameter;
}

std::shared_ptr<const ast::Statement> with_declared_types(const script::Script& script, size_t index) {
  const ast::Statement& written = script.parse(index);
  ast::Set set = *written.as<ast::Set>();
  for (ast::Set::Item& item : set.items) {
    if (const ast::TypeName* type = variable_type(script, index, item.name)) item.type = *type;
  }
  return std::make_shared<const ast::Statement>(ast::Statement{std::move(set), written.span, written.unparsed});
}

bool always_sets_variables(const script::Script& script, size_t index, const Roles& roles) {
  return !roles.compared.empty() && sets_variables(script, index) && script.always_precedes(index, roles.compared[0]);
}

/// Whether a SET in the set-up fixes its variables' values for the compared statements. If not, cases vary them.
bool fixes_variable(const script::Script& script, size_t index, const Roles& roles) {
  if (!always_sets_variables(script, index, roles)) return false;
  // In a loop, what follows the compared statements precedes them too.
  size_t end = roles.compared[0];
  while (end < script.statements().size() && scope_around(script, end, {syntax::Scope::Kind::Loop}) != 0) ++end;
  return std::ranges::all_of(script.parse(index).as<ast::Set>()->items, [&](const ast::Set::Item& item) {
    for (size_t later = index + 1; later < end; ++later) {
      if (later < roles.setup_end && always_sets_variables(script, later, roles)) continue;
      const syntax::FoundStatement& found = script.statements()[later];
      const bool may_assign = found.kind == Kind::Query || found.kind >= Kind::Set;
      if (may_assign && to_lower(found.span.text()).find(item.name) != std::string::npos) return false;
    }
    return item.value != nullptr;
  });
}

}  // namespace

BoundPair::BoundPair(std::array<const project::Document*, 2> documents, const std::array<Roles, 2>& roles,
                     ViewTest is_changed_view)
    : is_changed_view_(std::move(is_changed_view)) {
  for (size_t side = 0; side < 2; ++side) {
    Side& own = sides_[side];
    own.document = documents[side];
    own.compared = roles[side].compared;
    own.timeline = std::make_unique<script::Timeline>(own.document->script(), own.document->library());
    own.start =
        own.timeline->catalog_before(roles[side].compared.empty() ? roles[side].setup_end : roles[side].compared[0]);
    find_scratch(side, roles[side]);
  }
  // A query that only one script has would always differ and mask the tables, so it makes the verdict unknown.
  const bool compares_queries =
      count_queries(documents[0]->script(), roles[0]) == count_queries(documents[1]->script(), roles[1]);
  for (size_t side = 0; side < 2; ++side) {
    const script::Script& script = documents[side]->script();
    for (size_t index = 0; index < roles[side].setup_end; ++index) {
      if (fixes_variable(script, index, roles[side])) add(side, index);
    }
    const std::vector<size_t>& compared = roles[side].compared;
    if (!compared.empty() && is_in_transaction(script, compared[0], script.routine_of(compared[0])))
      sides_[side].program.steps.push_back({.kind = Step::Kind::Begin});
    for (const size_t index : compared) {
      if (compares_queries || script.statements()[index].kind != Kind::Query) add(side, index);
    }
  }
  statements_ = plan::bind_together(requests_);
  for (size_t i = 0; i < requests_.size(); ++i) {
    if (auto* fill = std::get_if<plan::Insert>(&statements_[i].node); fill && requests_[i].created)
      fill->overwrite = true;
  }
  for (size_t side = 0, request = 0; side < 2; ++side) finish(side, request);
  settle_transactions(roles);
}

void BoundPair::settle_transactions(const std::array<Roles, 2>& roles) {
  std::array<bool, 2> stays_open{};
  std::array<size_t, 2> writes_before{};
  for (size_t side = 0; side < 2; ++side) {
    if (roles[side].compared.empty()) continue;
    const script::Script& script = sides_[side].document->script();
    const Execution& facts = execution(script.dialect());
    const size_t last = roles[side].compared.back();
    sides_[side].program.is_atomic =
        facts.implicit_transactions || (facts.failure_aborts_transaction && script.statements()[last].scope != 0);
    size_t end = last + 1;
    while (end < script.statements().size() && script.routine_of(end) == script.routine_of(last)) ++end;
    stays_open[side] = is_in_transaction(script, end, script.routine_of(last));
    size_t writes = 0;
    for (const size_t index : roles[side].compared) {
      const Kind kind = script.statements()[index].kind;
      if (kind == Kind::Transaction) writes_before[side] = writes;
      if (kind <= Kind::Truncate) ++writes;
    }
  }
  // If both scripts leave a transaction open from the same point, their caller is taken to commit it.
  const bool is_shared = stays_open[0] && stays_open[1] && writes_before[0] == writes_before[1];
  for (size_t side = 0; side < 2; ++side) sides_[side].program.forgets_commit = stays_open[side] && !is_shared;
}

/// Finds the scratch tables: created by the compared statements, and dropped again or temporary and not the result.
void BoundPair::find_scratch(size_t side, const Roles& roles) {
  const script::Timeline& timeline = *sides_[side].timeline;
  std::set<std::string> created;
  std::string last_written;
  for (const size_t index : roles.compared) {
    const syntax::FoundStatement& found = timeline.script().statements()[index];
    for (const ast::QualifiedName& name : found.objects) {
      const catalog::TablePtr table =
          timeline.catalog_before(found.kind == Kind::CreateTable ? index + 1 : index)->find(name);
      if (found.kind == Kind::CreateTable) created.insert(table->id);
      if (found.kind == Kind::Drop ? created.contains(table->id)
                                   : found.kind == Kind::CreateTable && table->temporary) {
        sides_[side].scratch.insert(table->id);
      }
      if (found.kind == Kind::CreateTable || found.kind <= Kind::Delete) last_written = table->id;
    }
  }
  sides_[side].scratch.erase(last_written);
}

std::shared_ptr<const catalog::Catalog> BoundPair::catalog_before(size_t side, size_t index) {
  const auto choose = [this, side](const catalog::TablePtr& own, const ast::QualifiedName& name) {
    if (sides_[side].scratch.contains(own->id)) {
      auto renamed = std::make_shared<catalog::Table>(*own);
      renamed->id = scratch_id(own->id, side);
      return catalog::TablePtr(renamed);
    }
    if (own->kind == catalog::Table::Kind::Table && is_defined_in(*own, *sides_[side].document))
      sides_[side].defined[own->id] = own;
    const catalog::TablePtr other = sides_[1 - side].start->find(name);
    if (is_changed_view_) {
      if (own->kind == catalog::Table::Kind::View) return is_changed_view_(*own) ? without_declared_facts(*own) : own;
      return side == 0 && other->id == own->id && other->kind == own->kind && !own->temporary ? other : own;
    }
    if (!other->defined) return own;
    if (is_defined_in(*own, *sides_[side].document)) return own;
    return side == 1 || is_defined_in(*other, *sides_[1].document) ? other : own;
  };
  return catalogs_.emplace_back(catalog::with_changed_tables(sides_[side].timeline->catalog_before(index), choose));
}

void BoundPair::add(size_t side, size_t index) {
  const script::Timeline& timeline = *sides_[side].timeline;
  const script::Script& script = timeline.script();
  const ast::Statement& statement = script.parse(index);
  const Kind kind = script.statements()[index].kind;
  std::vector<Step>& steps = sides_[side].program.steps;
  plan::BindRequest request{.statement = &statement,
                            .catalog = catalog_before(side, index).get(),
                            .dialect = script.dialect(),
                            .read_snapshots = false};
  const Execution& facts = execution(script.dialect());
  const bool commits = kind == Kind::Truncate ? facts.truncate_commits : facts.ddl_commits && script::is_ddl(kind);
  if (commits) steps.push_back({.kind = Step::Kind::Commit});
  const auto run = [&](Step step) {
    steps.push_back(std::move(step));
    requests_.push_back(request);
  };
  const auto* create = kind == Kind::CreateTable ? statement.as<ast::CreateTable>() : nullptr;
  if (kind <= Kind::Truncate) {
    const std::string_view name = duplicate_policy(script.dialect()).setting;
    const auto setting = name.empty() ? std::nullopt : timeline.setting(index, name);
    run({.skips_duplicate_check = setting && setting->value == "false"});
  } else if (create && (!create->mode.if_not_exists || create->mode.temporary)) {
    request.created = catalog_before(side, index + 1)->find(create->name);
    if (create->query && !create->with_no_data) {
      run({});
    } else {
      steps.push_back({.kind = Step::Kind::Drop, .names = {request.created->id}});
    }
  } else if (sets_variables(script, index)) {
    request.statement = typed_sets_.emplace_back(with_declared_types(script, index)).get();
    run({.names = transformed(statement.as<ast::Set>()->items, &ast::Set::Item::name)});
  } else if (const auto* drop = statement.as<ast::Drop>()) {
    const auto id_of = [&](const ast::QualifiedName& name) { return request.catalog->find(name)->id; };
    steps.push_back({.kind = Step::Kind::Drop, .names = transformed(drop->names, id_of)});
  } else if (const auto* transaction = statement.as<ast::Transaction>()) {
    constexpr std::array<Step::Kind, 3> kinds{Step::Kind::Begin, Step::Kind::Commit, Step::Kind::Rollback};
    steps.push_back({.kind = kinds[static_cast<size_t>(transaction->kind)]});
  }
  if (commits) steps.push_back({.kind = Step::Kind::Commit});
}

/// Gives the steps their bound statements, from `request` on, and lists the tables that the program creates.
void BoundPair::finish(size_t side, size_t& request) {
  verify::Program& program = sides_[side].program;
  std::set<std::string> read;
  const auto note_emptied = [&](const std::string& id) {
    if (!read.contains(id)) program.created.push_back(id);
  };
  for (Step& step : program.steps) {
    if (step.kind == Step::Kind::Drop) std::ranges::for_each(step.names, note_emptied);
    if (step.kind != Step::Kind::Run) continue;
    step.statement = &statements_[request];
    if (const catalog::TablePtr& created = requests_[request++].created) {
      plan::walk(*step.statement->as<plan::Insert>()->rows, {.rel = [&](const plan::Rel& rel) {
        if (const auto* scan = rel.as<plan::Scan>()) read.insert(scan->table->id);
      }});
      note_emptied(created->id);
    } else {
      for (const catalog::TablePtr& table : step.statement->tables) read.insert(table->id);
    }
  }
  for (const std::string& id : sides_[side].scratch) program.scratch.push_back(scratch_id(id, side));
}

std::vector<std::array<catalog::TablePtr, 2>> BoundPair::tables_defined_twice() const {
  std::vector<std::array<catalog::TablePtr, 2>> tables;
  for (const auto& [id, first] : sides_[0].defined) {
    const auto second = sides_[1].defined.find(id);
    if (second != sides_[1].defined.end()) tables.push_back({first, second->second});
  }
  return tables;
}

const plan::Statement* BoundPair::only_merge(size_t side) const {
  const plan::Statement* merge = nullptr;
  for (const plan::Statement* statement : program(side).statements()) {
    if (statement->as<plan::Merge>() && std::exchange(merge, statement)) return nullptr;
  }
  return merge;
}

}  // namespace mergelint::driver
