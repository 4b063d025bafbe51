#include "script/name_index.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "script/assignments.hpp"
#include "script/hazards.hpp"

namespace mergelint::script {
namespace {

using catalog::Path;
using syntax::StatementKind;

std::string key_of(const std::string& part) { return part.starts_with('?') ? part.substr(1) : part; }

bool runs_before(Position a, Position b) {
  return std::tie(a.script->version(), a.script->path(), a.index) <
         std::tie(b.script->version(), b.script->path(), b.index);
}

bool may_share_tables(Dialect a, Dialect b) { return a == b || a == default_dialect || b == default_dialect; }

History arranged(Events events) {
  std::ranges::sort(events, runs_before, &Event::position);
  History history;
  for (auto first = events.begin(); first != events.end();) {
    const Script* script = first->position.script;
    const auto last = std::find_if(first, events.end(), [&](const Event& e) { return e.position.script != script; });
    if (script->version()) {
      history.migrated.insert(history.migrated.end(), first, last);
    } else if (std::ranges::any_of(first, last, defines, &Event::position)) {
      history.unversioned.emplace_back(first, last);
    } else {
      std::copy_if(first, last, std::back_inserter(history.unordered),
                   [](const Event& event) { return found_at(event.position).kind != StatementKind::Drop; });
    }
    first = last;
  }
  return history;
}

}  // namespace

std::string_view word_of(const Path& path) {
  const std::string_view part = path.back();
  return part.substr(std::min(part.find_first_not_of("?\""), part.size()));
}

void NameIndex::add_script(const Script& script, Source source, const std::string& last_part, Names& names) {
  const bool is_new = names.scripts.insert(&script).second;
  for (const catalog::Declaration& declaration : script.declarations()) {
    if (is_new && declaration.path.back() == last_part)
      names.mentions[declaration.path].declarations.push_back({&declaration, &script});
  }
  const std::string key = key_of(last_part);
  for (const size_t index : script.statements_naming(key)) {
    if (script.undoes(index)) continue;
    const Position position{&script, index};
    const syntax::FoundStatement& found = found_at(position);
    for (size_t object = 0; object < found.objects.size(); ++object) {
      if (found.objects[object].empty() || found.objects[object].last().key != key) continue;
      Mentions& mentions = names.mentions[script.object_path(index, object)];
      if (is_ddl(found.kind) && !(creates(found.kind) && is_temporary(position))) {
        mentions.ddl[static_cast<size_t>(source)].push_back(position);
        mentions.defined[static_cast<size_t>(source)] |= defines(position);
      }
      if (is_new && found.kind == StatementKind::Routine) mentions.routines.push_back(position);
      if (source == Source::Project && object == 0 &&
          (found.kind == StatementKind::Update || found.kind == StatementKind::Merge ||
           found.form == LoadForm::OnConflict))
        mentions.updates.push_back(position);
    }
  }
}

const NameIndex::Names& NameIndex::names_like(const Path& path) const {
  return names_.get(path.back(), [&] {
    const std::string_view word = word_of(path);
    Names names;
    for (const catalog::Declaration* declaration : library_.declarations(word))
      names.mentions[declaration->path].declarations.push_back({declaration});
    for (const Script* script : library_.schema_scripts(word)) add_script(*script, Source::Schema, path.back(), names);
    for (const Script* script : library_.project_scripts(word))
      add_script(*script, Source::Project, path.back(), names);
    for (const Library::Exported& each : library_.exported_tables(word))
      names.mentions[each.path].exported.push_back(each.table);
    return names;
  });
}

std::vector<const PathMap<NameIndex::Mentions>::Entry*> NameIndex::fitting(const Path& path) const {
  return names_like(path).mentions.fitting(path);
}

bool NameIndex::holds(const Script& script, const Path& path) const {
  return names_like(path).scripts.contains(&script);
}

std::vector<Path> NameIndex::defined(const Path& path, std::optional<Source> source) const {
  std::vector<Path> paths;
  for (const auto* entry : fitting(path)) {
    const Mentions& mentions = entry->second;
    const bool anywhere = mentions.defined[0] || mentions.defined[1] || !mentions.exported.empty();
    if (source ? mentions.defined[static_cast<size_t>(*source)] : anywhere) paths.push_back(entry->first);
  }
  return paths;
}

bool NameIndex::is_defined(const Path& path, Dialect dialect) const {
  return std::ranges::any_of(defined(path), [&](const Path& other) { return catalog::is_same(other, path, dialect); });
}

bool NameIndex::has_ddl(const Path& path, Source source) const {
  return std::ranges::any_of(
      fitting(path), [&](const auto* entry) { return !entry->second.ddl[static_cast<size_t>(source)].empty(); });
}

const History& NameIndex::history(const Path& path, Source source, Dialect dialect) const {
  const std::string key =
      fmt::format("{} {} {}", static_cast<int>(source), static_cast<int>(dialect), catalog::id_of(path));
  return histories_.get(key, [&] {
    Events events;
    for (const auto* entry : fitting(path)) {
      const bool inexact = !catalog::is_same(entry->first, path, dialect);
      if (inexact && (entry->second.defined[0] || entry->second.defined[1])) continue;
      for (const Position position : entry->second.ddl[static_cast<size_t>(source)]) {
        if (source == Source::Schema || may_share_tables(position.script->dialect(), dialect))
          events.push_back({position, entry->first, inexact});
      }
    }
    return arranged(std::move(events));
  });
}

std::vector<Library::Exported> NameIndex::exported(const Path& path) const {
  std::vector<Library::Exported> tables;
  for (const auto* entry : fitting(path)) {
    for (const catalog::TablePtr& table : entry->second.exported) tables.push_back({entry->first, table});
  }
  return tables;
}

std::vector<NameIndex::Declared> NameIndex::declarations(const Path& path) const {
  std::vector<Declared> found;
  for (const auto* entry : fitting(path)) std::ranges::copy(entry->second.declarations, std::back_inserter(found));
  return found;
}

const std::vector<Position>& NameIndex::updates(const Path& path, const std::string& column_key) const {
  return updates_.get(fmt::format("{} {}", catalog::id_of(path), column_key), [&] {
    std::vector<Position> found;
    for (const auto* entry : fitting(path)) {
      for (const Position each : entry->second.updates) {
        if (found.size() == 2 || (!found.empty() && found.front().script == each.script)) continue;
        if (assignment_to(each.script->try_parse(each.index), column_key)) found.push_back(each);
      }
    }
    return found;
  });
}

const std::vector<Position>& NameIndex::routines(const Path& path, Dialect dialect) const {
  return routines_.get(fmt::format("{} {}", static_cast<int>(dialect), catalog::id_of(path)), [&] {
    std::vector<Position> found;
    for (const auto* entry : fitting(path)) {
      if (catalog::is_same(entry->first, path, dialect))
        std::ranges::copy(entry->second.routines, std::back_inserter(found));
    }
    std::ranges::sort(found, runs_before);
    return found;
  });
}

std::vector<const NameIndex::Uses*> NameIndex::uses(const Path& path, syntax::Reference::Kind kind) const {
  const auto read = [&] {
    PathMap<std::vector<Position>> uses;
    std::vector<const Script*> scripts = library_.schema_scripts(word_of(path));
    std::ranges::copy(library_.scripts_using(word_of(path)), std::back_inserter(scripts));
    const auto add = [&](const Script& script) {
      for (const Script::Use& use : script.uses_of(path.back(), kind))
        uses[use.path].push_back({&script, use.statement});
    };
    for (const Script* script : scripts) {
      add(*script);
      for (const auto& alternative : script->alternatives()) add(*alternative);
    }
    return uses;
  };
  return uses_.get(fmt::format("{} {}", static_cast<int>(kind), path.back()), read).fitting(path);
}

const std::vector<Position>& NameIndex::hazards(const std::string& word) const {
  return hazards_.get(word, [&] {
    std::vector<Position> found;
    for (const auto& scripts : {library_.schema_scripts(word), library_.project_scripts(word)}) {
      for (const Script* script : scripts) std::ranges::copy(hazards_in(*script), std::back_inserter(found));
    }
    std::erase_if(found, [](Position hazard) { return hazard.script->undoes(hazard.index); });
    return found;
  });
}

}  // namespace mergelint::script
