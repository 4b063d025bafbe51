#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "project/document.hpp"

namespace mergelint::driver {

/// A MERGE of a document's script.
struct Load {
  const project::Document* document = nullptr;
  size_t statement = 0;

  const syntax::FoundStatement& found() const { return document->script().statements()[statement]; }
};

/// One side is missing for a load that is new, or gone.
struct LoadPair {
  std::optional<Load> older;
  std::optional<Load> newer;
};

/// The document's loads that no later migration replaces. None where it cannot be read.
std::vector<Load> live_loads(const project::Document& document);

/// Pairs loads into the same table: first within a file, under its former name; then within a procedure or task,
/// wherever that is defined; then anywhere.
std::vector<LoadPair> pair_loads(std::vector<Load> older, std::vector<Load> newer,
                                 const std::map<std::string, std::string>& former_locations);

}  // namespace mergelint::driver
