#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "project/history/figures.hpp"
#include "project/history/shape.hpp"

namespace mergelint::project::history {

enum class TextState {
  Whole,
  /// By the engine, or by a spreadsheet.
  CutOff,
  /// The history says that it was a MERGE, but does not show it.
  Missing,
};

/// One finished run of a MERGE. Its views last only for the call that it is given to.
struct Run {
  Dialect engine = default_dialect;
  /// Where its row starts.
  std::string_view file;
  size_t line = 0;
  std::string_view text;
  TextState state = TextState::Whole;
  Shape shape;
  Figures figures;
};

/// Reads an export of any size, holding one row at a time. The path `-` is standard input. Returns how many statements
/// were no MERGE or had not finished. Throws InputError, with the place, if the file cannot be read.
size_t read_runs(const std::string& path, const std::function<void(const Run&)>& sink);

}  // namespace mergelint::project::history
