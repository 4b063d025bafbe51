#pragma once

#include <string>
#include <vector>

namespace mergelint::project {

class Document;

/// Keeps the documents that differ from where HEAD's history left the revision's, committed or not, and those that git
/// does not track. Runs git, and throws InputError if that fails.
void keep_changed(std::vector<const Document*>& documents, const std::string& revision);

}  // namespace mergelint::project
