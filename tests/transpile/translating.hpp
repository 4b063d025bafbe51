#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string>

#include "support/catch.hpp"
#include "support/folder.hpp"
#include "text/source_file.hpp"
#include "transpile/translate.hpp"

namespace mergelint::test {

/// A script and its translation.
struct Translated {
  Translated(const std::string& text, Dialect from, Dialect to, transpile::Options options = {.cases = 300})
      : file(SourceFile::from_bytes("load.sql", text)),
        script(file->path(), syntax::outline(file->whole(), from)),
        timeline(script, script::empty_library()) {
    options.to = to;
    result = transpile::translate(timeline, options);
  }

  /// With single blanks for all white space.
  std::string flat() const {
    std::string line;
    for (const char c : result.sql) {
      const bool is_blank = c == ' ' || c == '\n';
      if (c == ')' && line.ends_with(' ')) line.pop_back();
      if (!is_blank || (!line.ends_with(' ') && !line.ends_with('('))) line += is_blank ? ' ' : c;
    }
    return line;
  }

  /// Each as "LINE: message", one to a line.
  std::string said(transpile::Remark::Level level) const {
    std::string text;
    for (const transpile::Remark& remark : result.remarks) {
      if (remark.level == level) text += std::to_string(remark.span.place().line) + ": " + remark.message + "\n";
    }
    return text;
  }
  std::string refusals() const { return said(transpile::Remark::Level::Refusal); }
  std::string warnings() const { return said(transpile::Remark::Level::Warning); }

  /// The names of its differences, sorted.
  std::string differences() const {
    std::set<std::string_view> names;
    for (const transpile::Remark& remark : result.remarks) {
      if (remark.difference) names.insert(transpile::facts_of(*remark.difference).name);
    }
    return fmt::format("{}", fmt::join(names, " "));
  }

  /// Nothing is refused, and every statement that computes was found to be the same.
  bool verified() const {
    return !result.refused() && std::ranges::all_of(result.pieces, [](const transpile::Piece& piece) {
      return !piece.check || piece.check->same;
    });
  }

  std::shared_ptr<const SourceFile> file;
  script::Script script;
  script::Timeline timeline;
  transpile::Translation result;
};

/// Requires a verified translation, and gives it on one line.
inline std::string translation(const std::string& text, Dialect from, Dialect to) {
  const Translated translated(text, from, to);
  INFO(translated.refusals() << translated.result.sql);
  REQUIRE(translated.verified());
  return translated.flat();
}

/// Requires a refusal with no SQL, and gives its lines and reasons.
inline std::string refusal(const std::string& text, Dialect from, Dialect to) {
  const Translated translated(text, from, to);
  INFO(translated.result.sql);
  REQUIRE(translated.result.refused());
  REQUIRE(translated.result.sql.empty());
  return translated.refusals();
}

}  // namespace mergelint::test

#define CHECK_HOLDS(text, part)                   \
  do {                                            \
    const std::string& whole = (text);            \
    INFO(whole);                                  \
    CHECK(::mergelint::test::holds(whole, part)); \
  } while (false)
