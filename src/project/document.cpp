#include "project/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "project/git/history.hpp"
#include "project/paths.hpp"
#include "project/project.hpp"
#include "project/workspace.hpp"
#include "syntax/outline/notebook.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {

Document::Document(const Workspace& workspace, std::string location)
    : workspace_(workspace), location_(std::move(location)), content_(workspace.files().file(location_)) {}

std::string Document::lasting_path() const {
  const std::string root = repository_of(std::string(parent_of(location_)), workspace_.files().working_folder());
  return root.empty() ? path() : std::string(*path_under(root, location_));
}

const DialectChoice& Document::dialect() const {
  return dialect_.get([this] {
    DialectChoice choice = workspace_.choose_dialect(*this);
    choice.older_runtime =
        choice.older_runtime || workspace_.options().older_runtime || config().has_older_runtime(location_);
    return choice;
  });
}

const script::Script& Document::script() const {
  return *script_.get([this] {
    if (is_derived()) return model().script.get();
    const Dialect chosen = dialect().dialect;
    const catalog::SearchPath start = config().search_path_of(location_);
    const std::string key =
        fmt::format("script {} {}.{} {}", dialect_name(chosen), start.database, start.schema, start.further_schemas);
    const auto read = [&] {
      return std::make_unique<const script::Script>(path(), syntax::outline_of_file(file().whole(), path(), chosen),
                                                    start);
    };
    return content_->derived<std::unique_ptr<const script::Script>>(key, read).get();
  });
}

const script::Script* Document::try_script() const {
  try {
    return &script();
  } catch (const InputError&) {
    return nullptr;
  }
}

const Project& Document::project() const {
  return *project_.get([this] { return &workspace_.project_of(parent_of(location_)); });
}

const script::Library& Document::library() const { return project(); }
const Config& Document::config() const { return workspace_.config_of(parent_of(location_)); }

bool Document::is_derived() const {
  const Models* models = project().models();
  return models != nullptr && models->is_model(location_);
}

const Model& Document::model() const {
  return *model_.get([this] { return project().models()->model(location_, dialect().dialect); });
}

bool Document::may_hold_merge() const { return content_->summary().says_merge || is_derived(); }

bool Document::may_hold_load() const { return content_->summary().says_other_load || may_hold_merge(); }

}  // namespace mergelint::project
