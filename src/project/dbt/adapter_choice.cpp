#include "project/dbt/adapter_choice.hpp"

#include <algorithm>
#include <map>

#include "dialect/dialect.hpp"
#include "project/dbt/yaml.hpp"
#include "project/paths.hpp"
#include "text/split.hpp"

namespace mergelint::project::dbt {
namespace {

const Value& yaml_in(const FileSet& files, std::string_view root, std::string_view name) {
  return yaml_of(*files.file(join_path(root, name))).content;
}

std::string_view profile_adapter(const FileSet& files, std::string_view root) {
  if (!files.holds(root, "profiles.yml")) return {};
  const Value& profile =
      under(yaml_in(files, root, "profiles.yml"), {under(yaml_in(files, root, "dbt_project.yml"), {"profile"}).text});
  const Value& outputs = under(profile, {"outputs"});
  const Value* target = outputs.find(profile.find("target") ? profile.find("target")->text : "default");
  // If the target's name is a template or is not found, use the first output.
  if (target == nullptr && outputs.items().size() > 1) target = &outputs.items()[1];
  return target != nullptr ? std::string_view(under(*target, {"type"}).text) : std::string_view();
}

/// From a package such as dbt-bigquery, if all that are named speak one dialect.
std::string_view required_adapter(std::string_view requirements) {
  std::map<Dialect, std::string_view> found;
  for (std::string_view word : split(requirements, " \t\r\n\"',[")) {
    if (!word.starts_with("dbt-")) continue;
    word = word.substr(4, word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789", 4) - 4);
    // dbt-databricks itself depends on dbt-spark, and dbt-synapse on dbt-fabric.
    const auto dialect = find_dialect(word);
    if (dialect && (!found.contains(*dialect) || (word != "spark" && word != "fabric"))) found[*dialect] = word;
  }
  return found.size() == 1 ? found.begin()->second : std::string_view();
}

/// The metadata comes first, so the rest of a large manifest need not be parsed.
std::string_view manifest_adapter(std::string_view manifest) {
  constexpr std::string_view key = "\"adapter_type\"";
  const size_t at = manifest.find(key);
  if (at == std::string_view::npos) return {};
  const auto words = split(manifest.substr(at + key.size(), 64), " \t\r\n:\",}");
  return words.empty() ? std::string_view() : words[0];
}

}  // namespace

NamedAdapter named_adapter(const FileSet& files, std::string_view root) {
  if (const std::string_view type = profile_adapter(files, root); find_dialect(type)) return {type, "profiles.yml"};
  for (const std::string_view name : {"requirements.txt", "pyproject.toml", "Pipfile"}) {
    if (const std::string_view type = required_adapter(files.text_or_nothing(join_path(root, name))); !type.empty())
      return {type, name};
  }
  const std::string& folder = under(yaml_in(files, root, "dbt_project.yml"), {"target-path"}).text;
  const std::string manifest =
      absolute_path((folder.empty() ? "target" : folder) + "/manifest.json", std::string(root));
  const std::string_view type = manifest_adapter(files.text_or_nothing(manifest));
  return find_dialect(type) ? NamedAdapter{type, "manifest.json"} : NamedAdapter();
}

}  // namespace mergelint::project::dbt
