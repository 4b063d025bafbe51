#pragma once

#include <optional>

#include "project/document.hpp"
#include "transpile/translate.hpp"

namespace mergelint::driver {

/// A file in another dialect. It is valid while the file's workspace lives.
struct TranslatedFile {
  const project::Document* document = nullptr;
  Dialect to = default_dialect;
  /// Keeps alive the tables that counterexamples show.
  std::unique_ptr<script::Timeline> timeline;
  transpile::Translation translation;
};

/// With a `line`, only the innermost statement on it. Throws InputError if there is none.
TranslatedFile translate_file(const project::Document& document, transpile::Options options, std::optional<int> line);

}  // namespace mergelint::driver
