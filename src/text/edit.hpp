#pragma once

#include <optional>
#include <string>
#include <vector>

#include "text/span.hpp"

namespace mergelint {

/// Replaces a range of a file's bytes as they are on disk. The text is decoded, and has the file's line ends.
struct FileEdit {
  size_t start_byte = 0;
  size_t end_byte = 0;
  std::string text;

  bool operator==(const FileEdit&) const = default;
};

/// The edit that makes a replacement, escaped for each level of quotes around it. Nothing where the text cannot be
/// edited (template output, derived SQL), or cannot be written in those quotes or in the file's encoding.
std::optional<FileEdit> file_edit(const Replacement& replacement);
/// All of them or nothing.
std::optional<std::vector<FileEdit>> file_edits(const std::vector<Replacement>& replacements);

/// The file's new bytes, in its own encoding. Edits must not overlap; insertions at one place keep their order.
std::string apply_edits(const SourceFile& file, std::vector<FileEdit> edits);

}  // namespace mergelint
