#include "project/index/reach.hpp"

#include <algorithm>

#include "project/project.hpp"
#include "script/name_index.hpp"

namespace mergelint::project {

using Kind = syntax::StatementKind;
using Of = syntax::Reference::Kind;

Reach::Reach(const Workspace& workspace, const Older* older, const std::vector<std::string>& locations)
    : workspace_(workspace), older_(older) {
  for (const std::string& location : locations) touch(location);
  while (!pending_.empty()) {
    const Step step = std::move(pending_.back());
    pending_.pop_back();
    follow(step);
  }
  older_ = nullptr;
}

Effect Reach::effect_on(const Name& name) const {
  const auto named = effects_.find(name.path.back());
  if (named == effects_.end()) return Effect::None;
  Effect effect = Effect::None;
  for (const auto& [other, own] : named->second) {
    if (other.kind == name.kind && catalog::may_be_same(other.path, name.path)) effect = std::max(effect, own);
  }
  return effect;
}

void Reach::add(const Step& step, Effect effect) {
  Effect& known = effects_[step.name.path.back()][step.name];
  known = std::max(known, effect);
  if (seen_.insert(step).second) pending_.push_back(step);
}

void Reach::follow(const Step& step) {
  const script::NameIndex& names = step.project->names();
  for (const script::NameIndex::Uses* uses : names.uses(step.name.path, step.name.kind)) {
    const Dialect dialect = uses->second.front().script->dialect();
    // Two nearly matching names that each have a definition are different tables.
    const bool is_another = step.name.kind == Of::Table && !catalog::is_same(uses->first, step.name.path, dialect) &&
                            names.is_defined(uses->first, dialect) && names.is_defined(step.name.path, dialect);
    if (is_another) continue;
    for (const script::Position reader : uses->second) visit(step, reader);
  }
}

void Reach::visit(const Step& step, script::Position reader) {
  const script::Script& script = *reader.script;
  if (!visited_.emplace(&script, reader.index, step.since).second) return;
  const syntax::FoundStatement& found = found_at(reader);
  const catalog::Path routine = script.routine_path(reader.index);
  const bool has_run = routine.empty() && script.version() && *script.version() < step.since;
  if (has_run && found.kind != Kind::CreateView && found.kind != Kind::CreateStream && found.kind != Kind::Routine)
    return;

  const auto [loads, is_new] = loads_.try_emplace(workspace_.locate(script.path()), std::set<uint32_t>());
  if (found.kind == Kind::Merge && loads->second) loads->second->insert(found.keyword.place().begin);
  if (!routine.empty()) add({step.project, {routine, Of::Routine}, step.since}, Effect::Rows);
  if (found.objects.empty()) return;
  const catalog::Path object = script.object_path(reader.index, 0);
  if (found.kind == Kind::Routine) return add({step.project, {object, Of::Routine}, step.since}, Effect::Rows);

  const bool creates = script::creates(found.kind);
  if ((creates && !script::is_temporary(reader)) || found.derived) {
    // An incremental model has only the keys that its tests declare, so its inputs' keys do not pass through it.
    const Effect effect = effect_of(script, reader.index);
    if (effect != Effect::Facts) add({step.project, {object}, step.since}, effect);
  } else if (creates || found.kind == Kind::Insert) {
    // A staging table is expanded to the query that filled it only in the same script.
    for (const script::Script::Use& use : script.uses_of(object.back())) {
      if (use.statement > reader.index && catalog::may_be_same(use.path, object)) visit(step, {&script, use.statement});
    }
  }
}

}  // namespace mergelint::project
