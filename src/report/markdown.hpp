#pragma once

#include <string>
#include <string_view>

/// Users' text, made safe for one line or one cell of GitHub's Markdown: no markup, link or mention comes of it.
namespace mergelint::report {

/// In code font.
std::string markdown_code(std::string_view text);
/// A sentence, with code font for each word that could mean something.
std::string markdown_prose(std::string_view text);

}  // namespace mergelint::report
