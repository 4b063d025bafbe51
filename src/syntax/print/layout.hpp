#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/print/print.hpp"

/// Line breaks and indentation. The strings here hold marks, which `finish` removes.
namespace mergelint::syntax::layout {

using Texts = std::vector<std::string>;

/// A string, a name or copied SQL, whose own line breaks get no indentation.
std::string protect(std::string_view text);
/// Marks what follows as standing for an offset of the original.
std::string anchor(uint32_t offset);
/// No list that holds this mark is put on one line.
std::string own_line();
/// Marks a place, for `finish` to report under this number.
std::string place(size_t number);

bool is_one_line(std::string_view text);
bool fits_on_a_line(std::string_view text);
/// Empty parts are passed over.
std::string joined(const Texts& parts, std::string_view separator);
/// Every line, by one step.
std::string indented(std::string_view text);
/// Every line but the first.
std::string hanging(std::string_view text);
/// `HEAD a, b`, or an item to a line below the head. Empty if there are no items.
std::string clause(std::string_view head, const Texts& items);
/// `(a, b)`, or an item to a line between the brackets.
std::string bracketed(const Texts& items);
/// In brackets that have lines of their own.
std::string block(std::string_view text);
/// A query in brackets, on one line if it is short and simple.
std::string nested(std::string_view query);
std::string on_one_line(std::string_view text);

struct Finished {
  std::vector<PrintedLine> lines;
  /// Each place's number, and its offset in the whole text.
  std::vector<std::pair<size_t, size_t>> places;

  std::string text() const;
};
Finished finish(std::string_view text);

}  // namespace mergelint::syntax::layout
