#include "project/document.hpp"

#include "project/paths.hpp"
#include "project/project.hpp"
#include "project/workspace.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {

Document::Document(const Workspace& workspace, std::string location, std::shared_ptr<const SourceFile> content)
    : workspace_(workspace),
      location_(std::move(location)),
      path_(content ? content->path() : workspace.shown(location_)),
      content_(std::move(content)) {}

std::shared_ptr<const SourceFile> Document::load() const { return content_ ? content_ : SourceFile::read(path_); }

const SourceFile& Document::file() const {
  return *file_.get([this] { return load(); });
}

const DialectChoice& Document::dialect() const {
  return dialect_.get([this] { return workspace_.choose_dialect(*this); });
}

const script::Script& Document::script() const {
  return *script_.get([this] {
    const Dialect chosen = dialect().dialect;
    return std::make_unique<const script::Script>(path_, is_derived()
                                                             ? project().models()->outline(location_, file(), chosen)
                                                             : syntax::outline(file().whole(), chosen));
  });
}

const Project& Document::project() const { return workspace_.project_of(parent_of(location_)); }
const script::Library& Document::library() const { return project(); }
const std::vector<const Document*>& Document::neighbours() const { return project().documents(); }
const Config& Document::config() const { return workspace_.config_of(parent_of(location_)); }

bool Document::is_derived() const {
  const Models* models = project().models();
  return models != nullptr && models->is_model(location_);
}

const Document::Summary& Document::summary() const {
  return summary_.get([this] {
    const auto read = load();
    return Summary{WordFilter(read->text()), find_ignoring_case(read->text(), "merge") != std::string_view::npos};
  });
}

bool Document::may_hold_merge() const { return summary().says_merge || is_derived(); }
bool Document::may_hold(const WordFilter::Query& name) const { return summary().words.may_hold(name); }

}  // namespace mergelint::project
