#include "project/dbt/dbt.hpp"

#include "project/dbt/model.hpp"
#include "project/dbt/tested_facts.hpp"
#include "project/paths.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

class DbtModels final : public Models {
 public:
  DbtModels(const Workspace& workspace, const std::string& root) : files_(workspace, root), artifacts_(files_) {}

  bool is_model(const std::string& location) const override { return files_.is_model(location); }

  syntax::Outline outline(const std::string& location, const SourceFile& file, Dialect dialect) const override {
    return dbt::derive_model(files_, artifacts_, location, file.whole(), dialect);
  }

  std::vector<std::string> locations_defining(std::string_view word) const override {
    const std::string* location = files_.model_location(word);
    return location ? std::vector{*location} : std::vector<std::string>();
  }

  std::vector<const catalog::Declaration*> declarations(std::string_view word) const override {
    // A name that needs no quotes has the same key in every dialect.
    const auto& facts = facts_.get(to_lower(word), [&] { return dbt::tested_facts(files_, word, default_dialect); });
    std::vector<const catalog::Declaration*> found;
    found.reserve(facts.size());
    for (const catalog::Declaration& fact : facts) found.push_back(&fact);
    return found;
  }

 private:
  dbt::Files files_;
  dbt::Artifacts artifacts_;
  Memo<std::vector<catalog::Declaration>> facts_;
};

}  // namespace

std::unique_ptr<const Models> dbt_models(const Workspace& workspace, const std::string& root) {
  if (root.empty() || !holds(root, "dbt_project.yml")) return nullptr;
  return std::make_unique<const DbtModels>(workspace, root);
}

}  // namespace mergelint::project
