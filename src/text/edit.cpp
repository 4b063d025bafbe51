#include "text/edit.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "text/source_file.hpp"

namespace mergelint {
namespace {

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\r\n")) continue;
    result += text[at] == '\n' || text[at] == '\r' ? line_end : text.substr(at, 1);
  }
  return result;
}

}  // namespace

std::optional<FileEdit> file_edit(const Replacement& replacement) {
  std::optional<Replacement> change = Replacement{replacement.span, with_line_ends(replacement.text, "\n")};
  while (change && change->span && !change->span.fragment->file()) change = change->span.fragment->origin(*change);
  if (!change || !change->span) return std::nullopt;
  const Span span = change->span;
  const SourceFile& file = *span.fragment->file();
  if (!file.encode(change->text)) return std::nullopt;
  return FileEdit{file.byte_offset(span.begin), file.byte_offset(span.end),
                  with_line_ends(change->text, file.line_end_at(span.begin))};
}

std::optional<std::vector<FileEdit>> file_edits(const std::vector<Replacement>& replacements) {
  std::vector<FileEdit> edits;
  for (const Replacement& replacement : replacements) {
    auto edit = file_edit(replacement);
    if (!edit) return std::nullopt;
    edits.push_back(std::move(*edit));
  }
  return edits;
}

std::string apply_edits(const SourceFile& file, std::vector<FileEdit> edits) {
  std::ranges::stable_sort(edits, {}, [](const FileEdit& edit) { return std::pair(edit.start_byte, edit.end_byte); });
  const std::string_view original = file.bytes();
  std::string result;
  size_t done = 0;
  for (const FileEdit& edit : edits) {
    if (edit.start_byte < done || edit.end_byte > original.size()) throw std::logic_error("edits overlap");
    result.append(original.substr(done, edit.start_byte - done)).append(file.encode(edit.text).value());
    done = edit.end_byte;
  }
  result += original.substr(done);
  return result;
}

}  // namespace mergelint
