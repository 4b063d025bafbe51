#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mergelint::project {

class Document;

/// From the root of its git repository, or from the working folder where there is none.
std::string lasting_path(const Document& document);

/// Keeps the documents that differ from where HEAD's history left the revision's, committed or not, and those that git
/// does not track. Runs git, and throws InputError if that fails.
/// `flag` is named in its messages.
void keep_changed(std::vector<const Document*>& documents, const std::string& revision,
                  std::string_view flag = "--changed-since");

/// The file as it was at that same point of the history; nullopt if it did not exist.
std::optional<std::string> bytes_at(const Document& document, const std::string& revision);

}  // namespace mergelint::project
