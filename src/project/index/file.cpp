#include "project/index/file.hpp"

#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::project {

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
