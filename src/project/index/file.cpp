#include "project/index/file.hpp"

#include "project/index/load_signs.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/outline/notebook.hpp"
#include "text/ascii.hpp"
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
    // Most programs hold no SQL, and indexing their words would cost several times the search.
    if (syntax::is_host_file(path_) && !may_host_load(text)) return Summary{Words("")};
    Summary summary{Words(text), says(text, "merge")};
    summary.says_other_load = syntax::is_host_file(path_) || may_hold_other_load(text, summary.words);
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
