#include "script/neighbours.hpp"

namespace mergelint::script {
namespace {

std::vector<const Script*> ending_with(std::vector<const Script*> scripts, const Script& own) {
  std::erase_if(scripts, [&](const Script* script) { return script->path() == own.path(); });
  scripts.push_back(&own);
  return scripts;
}

}  // namespace

std::vector<const Script*> project_with(const Library& library, std::string_view word, const Script& own) {
  return ending_with(library.project_scripts(word), own);
}

std::vector<const Script*> scripts_holding(const Library& library, std::string_view word, const Script& own) {
  std::vector<const Script*> scripts = library.schema_scripts(word);
  const std::vector<const Script*> project = library.project_scripts(word);
  scripts.insert(scripts.end(), project.begin(), project.end());
  return ending_with(std::move(scripts), own);
}

}  // namespace mergelint::script
