#include "project/dbt/inputs.hpp"

#include <algorithm>

#include "project/dbt/table_names.hpp"

namespace mergelint::project::dbt {

Inputs::Inputs(const Files& files, const Artifacts& artifacts, Dialect dialect)
    : files_(files), artifacts_(artifacts), dialect_(dialect) {
  ask({Question::Kind::ProjectFile});
}

Answer Inputs::answer(const Question& question) const {
  const auto of_table = [](TableName table) { return Answer{std::move(table.files), std::move(table.sql)}; };
  switch (question.kind) {
    case Question::Kind::ProjectFile:
      return {{files_.project_file()}, std::string(dialect_name(dialect_)).append(adapter().type)};
    case Question::Kind::Entries: {
      Properties::Found found = files_.model_entries(question.name);
      return {std::move(found.files), std::to_string(found.entries.size())};
    }
    case Question::Kind::Macro: {
      const Macros::Definition* definition = files_.macro(question.name);
      return definition != nullptr ? Answer{{definition->file}} : Answer();
    }
    case Question::Kind::Ref: return of_table(referenced_table(files_, question.name, question.detail, dialect_));
    case Question::Kind::Source: return of_table(source_table(files_, question.detail, question.name, dialect_));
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

bool Inputs::would_answer_alike(const Record& other) const {
  return std::ranges::all_of(other, [this](const auto& entry) { return answer(entry.first) == entry.second; });
}

}  // namespace mergelint::project::dbt
