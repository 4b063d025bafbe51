#include "project/dbt/dbt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "project/dbt/model.hpp"
#include "project/dbt/readers.hpp"
#include "project/dbt/tested_facts.hpp"
#include "project/index/walk.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

struct RenderedModel : Model {
  dbt::Inputs::Record record;
};

class DbtModels final : public Models {
 public:
  DbtModels(const FileSet& set, const std::string& root) : files_(set, root), artifacts_(files_) {}

  std::string_view name() const override { return files_.setting("name").text; }
  const std::vector<std::string>& folders() const override { return files_.model_folders(); }
  bool is_model(const std::string& location) const override { return files_.is_model(location); }

  std::shared_ptr<const Model> model(const std::string& location, Dialect dialect) const override {
    const FilePtr file = files_.set().file(location);
    dbt::Inputs inputs(files_, artifacts_, dialect);
    auto latest = std::static_pointer_cast<const RenderedModel>(file->latest());
    if (latest && inputs.would_answer_alike(latest->record)) return latest;

    const auto model = std::make_shared<RenderedModel>();
    inputs.ask({dbt::Question::Kind::Entries, std::string(dbt::model_name(location))});
    model->script = std::make_unique<const script::Script>(file->path(),
                                                           dbt::derive_model(inputs, location, file->source().whole()));
    model->record = inputs.record();
    for (const auto& [question, answer] : model->record) {
      for (const FilePtr& input : answer.files) {
        model->inputs.push_back(input);
        if (is_yaml_file(input->path()) && model->failure.empty()) model->failure = dbt::yaml_of(*input).failure;
      }
    }
    // A properties file is among its own snapshots' inputs, so the two would keep each other alive.
    if (!is_yaml_file(location)) file->set_latest(model);
    return model;
  }

  std::vector<std::string> locations_defining(std::string_view word) const override {
    return files_.models_named(word);
  }

  std::vector<std::string> locations_using(std::string_view word) const override {
    // Only a model is read through ref(). Any other table's name may be assembled in any file.
    if (!files_.has_model(word)) return files_.models_and_snapshots();
    return readers_.get([this] { return dbt::Readers(files_); }).of(word);
  }

  std::vector<const catalog::Declaration*> tested_facts(const catalog::Path& path, Dialect dialect) const override {
    const auto& facts = facts_.get(fmt::format("{} {}", dialect_name(dialect), catalog::id_of(path)),
                                   [&] { return dbt::tested_facts(files_, path, dialect); });
    return transformed(facts, [](const catalog::Declaration& fact) { return &fact; });
  }

  bool is_input(const std::string& location) const override {
    const bool is_own = parent_of(location) == files_.root() &&
                        (name_of(location) == "dbt_project.yml" || name_of(location) == "packages.yml");
    return is_own || files_.is_properties(location) || files_.is_macros(location);
  }

  std::vector<std::string> locations_made_from(const std::string& location) const override {
    if (!files_.is_properties(location) || !failure_of(location).empty()) return files_.models_and_snapshots();
    std::vector<std::string> locations;
    for (const dbt::Described& each : dbt::described_in(*files_.set().file(location))) {
      if (each.kind == dbt::Described::Kind::Source) return files_.models_and_snapshots();
      if (each.kind == dbt::Described::Kind::Other)
        std::ranges::copy(files_.snapshots(), std::back_inserter(locations));
      const std::string name = files_.file_name_of(each);
      std::ranges::copy(locations_defining(name), std::back_inserter(locations));
      if (each.version != nullptr) std::ranges::copy(locations_using(name), std::back_inserter(locations));
    }
    return locations;
  }

  std::vector<catalog::Declaration> facts_in(const std::string& location, Dialect dialect) const override {
    // dbt_project.yml can disable or weaken any test, so all the properties files depend on it.
    const bool is_project = name_of(location) == "dbt_project.yml";
    std::vector<catalog::Declaration> facts;
    for (const std::string& each : is_project ? files_.shared_inputs() : std::vector{location}) {
      if (!files_.is_properties(each)) continue;
      for (const dbt::Described& table : dbt::described_in(*files_.set().file(each)))
        std::ranges::move(dbt::tested_facts(files_, table, dialect), std::back_inserter(facts));
    }
    return facts;
  }

  std::string failure_of(const std::string& location) const override {
    if (!files_.is_properties(location) || files_.set().kind_of(location) != PathKind::File) return {};
    return dbt::yaml_of(*files_.set().file(location)).failure;
  }

 private:
  dbt::Files files_;
  dbt::Artifacts artifacts_;
  Lazy<dbt::Readers> readers_;
  Memo<std::vector<catalog::Declaration>> facts_;
};

}  // namespace

std::unique_ptr<const Models> dbt_models(const FileSet& files, const std::string& root) {
  if (root.empty() || !files.holds(root, "dbt_project.yml")) return nullptr;
  return std::make_unique<const DbtModels>(files, root);
}

bool is_dbt_load_without_sql(const FileSet& files, const std::string& location) {
  if (!location.ends_with(".py") && !is_yaml_file(location)) return false;
  const std::string root(files.nearest_holding(parent_of(location), "dbt_project.yml"));
  if (root.empty()) return false;
  if (is_yaml_file(location) && !dbt::defines_snapshots(*files.file(location))) return false;
  return dbt::Files(files, root).is_model(location);
}

}  // namespace mergelint::project
