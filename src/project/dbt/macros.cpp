#include "project/dbt/macros.hpp"

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::dbt {
namespace {

using syntax::jinja::Template;

const Template& template_of(const File& file) {
  return file.derived<Template>("template", [&]() -> Template {
    try {
      return syntax::jinja::parse_template(file.source().whole());
    } catch (const SqlError&) {
      return {};
    } catch (const InputError&) {
      return {};
    }
  });
}

}  // namespace

Macros::Macros(std::vector<FilePtr> files) : files_(std::move(files)) {
  for (const FilePtr& file : files_) {
    const Template& nodes = template_of(*file);
    for (size_t index = 0; index < nodes.size(); ++index) {
      const Definition definition{{&nodes, index}, file};
      const std::string_view code = nodes[index].code ? nodes[index].code.text() : "";
      if (nodes[index].word == "macro") by_name_[std::string(macro_name(nodes[index]))] = definition;
      if (nodes[index].word == "materialization")
        by_name_["materialization " + std::string(trim(code.substr(0, code.find(','))))] = definition;
    }
  }
}

const Macros::Definition* Macros::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? &found->second : nullptr;
}

std::vector<std::string> Macros::names_in(const File& file) {
  std::vector<std::string> names;
  for (const syntax::jinja::Node& node : template_of(file)) {
    if (node.word != "macro") continue;
    const std::string_view name = macro_name(node);
    names.emplace_back(name);
    if (const size_t joint = name.find("__"); joint != std::string_view::npos)
      names.emplace_back(name.substr(joint + 2));
  }
  return names;
}

bool never_configures(std::string_view package) {
  constexpr std::string_view builtins =
      "adapter api dbt exceptions graph model modules this target config run_query env_var var ref source";
  constexpr std::string_view packages =
      "dbt_date dbt_expectations fivetran_utils dbt_utils audit_helper codegen elementary metrics spark_utils "
      "trino_utils dbt_artifacts";
  return is_listed(builtins, package) || is_listed(packages, package);
}

}  // namespace mergelint::project::dbt
