#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mergelint::test {

/// A line of one of a case's files.
struct Spot {
  std::string file;
  int line = 0;

  bool operator==(const Spot&) const = default;
};

struct Expectation {
  Spot spot;
  /// A rule's name, a level, witness or no-witness, safe, unsafe or no-fix.
  std::vector<std::string> words;
  std::vector<std::string> texts;
};

/// One independent script of a rule's cases. docs/extending.md gives the format.
struct Case {
  std::string title;
  struct File {
    std::string name;
    /// Without its expectations. Blank lines come first, so that its lines have the numbers of the case file.
    std::string text;
    /// It is what the file held before a change.
    bool is_older = false;
  };
  std::vector<File> files;
  std::vector<Expectation> findings;
  /// Each has one word.
  std::vector<Expectation> source_keys;
  std::vector<std::string> quiet;
  std::vector<std::string> fixed;
};

std::vector<Case> read_cases(std::string_view text);

/// The `sql` blocks under one heading of a page.
std::vector<std::string> examples_under(std::string_view page, std::string_view heading);

}  // namespace mergelint::test
