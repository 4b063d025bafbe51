#pragma once

#include <string>

#include "support/folder.hpp"

namespace mergelint::test {

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

/// A folder in which commands run as a user would type them, with the built program on the PATH.
struct Shell : Folder {
  Ran run(const std::string& command) const;
};

}  // namespace mergelint::test
