#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "text/source_file.hpp"

namespace mergelint::test {

/// The text as a file of its own, which lives as long as the thread.
inline Span sql(std::string text, std::string path = "test.sql") {
  thread_local std::vector<std::shared_ptr<const SourceFile>> files;
  return files.emplace_back(SourceFile::from_bytes(std::move(path), std::move(text)))->whole();
}

}  // namespace mergelint::test
