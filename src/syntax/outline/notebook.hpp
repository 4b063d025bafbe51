#pragma once

#include <string_view>

#include "syntax/outline/outline.hpp"

namespace mergelint::syntax {

/// Whether the file is a Python program or a Jupyter notebook.
bool is_host_file(std::string_view path);

/// As outline(), for a file of any kind. Each cell of a notebook is a Block, whose name is the cell's number.
Outline outline_of_file(Span text, std::string_view path, Dialect dialect);

}  // namespace mergelint::syntax
