#include "project/dbt/adapter_choice.hpp"

#include <algorithm>
#include <map>

#include "dialect/detect.hpp"
#include "dialect/dialect.hpp"
#include "project/dbt/files.hpp"
#include "project/dbt/yaml.hpp"
#include "project/index/walk.hpp"
#include "project/paths.hpp"
#include "text/split.hpp"

namespace mergelint::project::dbt {
namespace {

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

NamedAdapter required_in(const FileSet& files, std::string_view folder) {
  for (const std::string_view name : {"requirements.txt", "pyproject.toml", "Pipfile"}) {
    if (const std::string_view type = required_adapter(files.text_or_nothing(join_path(folder, name))); !type.empty())
      return {type, name};
  }
  return {};
}

/// From a setting in the model's config() that only one adapter has.
std::optional<Dialect> dialect_of_settings(std::string_view model) {
  constexpr std::pair<std::string_view, std::string_view> settings[] = {
      {"field", "bigquery"},      {"require_partition_filter", "bigquery"},
      {"indexes", "postgres"},    {"sort_type", "redshift"},
      {"dist", "redshift"},       {"liquid_clustered_by", "databricks"},
      {"transient", "snowflake"}, {"snowflake_warehouse", "snowflake"},
  };
  const size_t start = model.find("config(");
  if (start == std::string_view::npos) return std::nullopt;
  const auto words = split(model.substr(start, model.find("}}", start) - start), " \t\r\n\"',:=(){}[]");
  for (const auto& [setting, adapter] : settings) {
    if (std::ranges::count(words, setting) > 0) return find_dialect(adapter);
  }
  return std::nullopt;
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
  if (const NamedAdapter own = required_in(files, root); !own.type.empty()) return own;
  const std::string& folder = under(yaml_in(files, root, "dbt_project.yml"), {"target-path"}).text;
  const std::string manifest =
      absolute_path((folder.empty() ? "target" : folder) + "/manifest.json", std::string(root));
  const std::string_view type = manifest_adapter(files.text_or_nothing(manifest));
  if (find_dialect(type)) return {type, "manifest.json"};
  const std::string_view repository = files.nearest_holding(root, ".git");
  return repository.empty() ? NamedAdapter() : required_in(files, repository);
}

std::optional<Dialect> dialect_of_models(const FileSet& files, const std::string& root) {
  constexpr size_t most_voters = 100;
  // Such a project is written for several engines.
  if (files.text_or_nothing(join_path(root, "dbt_project.yml")).find("target.type") != std::string_view::npos)
    return std::nullopt;
  std::vector<std::string> models;
  const auto is_wanted = [](const std::string& path, bool is_folder) { return is_folder || is_sql_file(path); };
  for (const std::string& folder : model_folders(files, root))
    std::ranges::move(walk(files, folder, is_wanted).files, std::back_inserter(models));
  std::map<Dialect, size_t> votes;
  size_t cast = 0;
  for (size_t at = 0; at < models.size(); at += (models.size() + most_voters - 1) / most_voters) {
    const std::string_view text = files.text_or_nothing(models[at]);
    std::optional<Dialect> vote = dialect_of_settings(text);
    if (!vote) vote = detect_dialect(text);
    if (!vote) continue;
    ++votes[*vote];
    ++cast;
  }
  const auto best = std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
  return best != votes.end() && best->second * 3 >= cast * 2 ? std::optional(best->first) : std::nullopt;
}

}  // namespace mergelint::project::dbt
