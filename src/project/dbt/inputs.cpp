#include "project/dbt/inputs.hpp"

#include <algorithm>

#include "project/dbt/table_names.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::dbt {

namespace {

/// The `event_time` of a source's table, or with no `group` of a model; empty if it has none.
Answer event_time(const Files& files, const std::string& group, const std::string& name) {
  Properties::Found found =
      group.empty() ? files.model_entries(name) : files.properties().find(name, group + " sources");
  Answer answer{.files = std::move(found.files)};
  for (const Described& each : found.entries) {
    if (each.source != nullptr && under(*each.source, {"name"}).text != group) continue;
    if (each.source != nullptr) answer.text = under(*each.source, {"config", "event_time"}).text;
    if (const Value* own = under(*each.entry, {"config"}).find("event_time")) answer.text = own->text;
  }
  const auto models = group.empty() ? files.models_named(name) : std::vector<std::string>();
  if (models.empty()) return answer;
  const Settings settings = files.settings(models.front(), found.entries);
  if (const auto set = settings.find("event_time"); set != settings.end()) answer.text = set->second.text;
  const FilePtr file = files.set().file(models.front());
  answer.files.push_back(file);
  if (std::string own = quoted_argument(file->source().text(), "event_time"); !own.empty())
    answer.text = std::move(own);
  return answer;
}

}  // namespace

Inputs::Inputs(const Files& files, const Artifacts& artifacts, Dialect dialect)
    : files_(files), artifacts_(artifacts), dialect_(dialect) {
  ask({Question::Kind::ProjectFile});
}

Answer Inputs::answer(const Question& question) const {
  switch (question.kind) {
    case Question::Kind::ProjectFile:
      return {std::string(dialect_name(dialect_)).append(adapter().type), {files_.project_file()}};
    case Question::Kind::Entries: {
      Properties::Found found = files_.model_entries(question.name);
      return {std::to_string(found.entries.size()), std::move(found.files)};
    }
    case Question::Kind::Snapshot: return {.files = files_.snapshot_entries(question.name).files};
    case Question::Kind::EventTime: return event_time(files_, question.detail, question.name);
    case Question::Kind::Macro: {
      const Macros::Definition* definition = files_.macro(question.name);
      return definition != nullptr ? Answer{.files = {definition->file}} : Answer();
    }
    case Question::Kind::Ref: return referenced_table(files_, question.name, question.detail, dialect_);
    case Question::Kind::Source: return source_table(files_, question.detail, question.name, dialect_);
    case Question::Kind::Manifest: break;
  }
  return {.text = artifacts_.settings_are_fresh() ? "fresh" : ""};
}

const Answer& Inputs::ask(Question question) {
  const auto [entry, is_new] = record_.try_emplace(std::move(question));
  if (is_new) entry->second = answer(entry->first);
  return entry->second;
}

const Macros::Definition* Inputs::macro(std::string_view name) {
  ask({Question::Kind::Macro, std::string(name)});
  return files_.macro(name);
}

const Macros::Definition* Inputs::own_macro(std::string_view name) {
  const Macros::Definition* own = macro(name);
  return own != nullptr ? own : macro(std::string(adapter().type).append("__").append(name));
}

bool Inputs::would_answer_alike(const Record& other) const {
  return std::ranges::all_of(other, [this](const auto& entry) { return answer(entry.first) == entry.second; });
}

}  // namespace mergelint::project::dbt
