#include "project/index/file.hpp"

#include "syntax/outline/notebook.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {
namespace {

/// Whether a program may hold a MERGE or a call that builds one. Most that say "merge" mean pandas' or git's.
bool may_host_merge(std::string_view text) {
  const auto says = [&](std::string_view words) { return find_ignoring_case(text, words) != std::string_view::npos; };
  return says("merge") && (says("matched") || says("merge into"));
}

}  // namespace

std::shared_ptr<const File> File::of(const std::shared_ptr<const SourceFile>& text) {
  return std::make_shared<const File>(text->path(), [text] { return text; });
}

std::shared_ptr<const SourceFile> File::load() const { return read_ ? read_() : SourceFile::read(path_); }

const SourceFile& File::source() const {
  return *source_.get([this] { return load(); });
}

const File::Summary& File::summary() const {
  return summary_.get([this] {
    std::shared_ptr<const SourceFile> read = source_.is_made() ? nullptr : load();
    const std::string_view text = read ? read->text() : source().text();
    // Most programs hold no SQL, and indexing their words would cost several times the search.
    if (syntax::is_host_file(path_) && !may_host_merge(text)) return Summary{Words("")};
    Summary summary{Words(text), find_ignoring_case(text, "merge") != std::string_view::npos};
    summary.has_directive = summary.says_merge && summary.words.may_hold_any({"mergelint"});
    summary.may_define =
        summary.says_merge ||
        summary.words.may_hold_any({"create", "replace", "alter", "drop", "update", "optimize", "rename", "sp_rename"});
    // Keep the text of a file with a MERGE or a template: it will likely be needed, and would be read twice.
    if (read && (summary.says_merge || text.find("{{") != std::string_view::npos))
      source_.get([&] { return std::move(read); });
    return summary;
  });
}

const File::Summary* File::try_summary() const {
  try {
    return &summary();
  } catch (const InputError&) {
    return nullptr;
  }
}

std::shared_ptr<const void> File::latest() const {
  const std::lock_guard lock(latest_mutex_);
  return latest_;
}

void File::set_latest(std::shared_ptr<const void> value) const {
  const std::lock_guard lock(latest_mutex_);
  latest_ = std::move(value);
}

}  // namespace mergelint::project
