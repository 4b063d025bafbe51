#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint::fuzz {

/// The first byte picks a dialect, the second is the target's own to use, and the rest is a file.
struct Input {
  Dialect dialect{};
  size_t choice = 0;
  std::string bytes;
};

/// Each target defines this. It may throw InputError, and nothing else.
void run(const Input& input);

inline void require(bool holds, std::string_view promise, std::string_view detail = {}) {
  if (holds) return;
  std::fputs(("broken: " + std::string(promise) + "\n" + std::string(detail) + "\n").c_str(), stderr);
  std::abort();
}

/// However many quotes and templates lie between, a span leads back to a part of its file.
inline void require_place(Span span, const SourceFile& file) {
  if (!span) return;
  require(span.begin <= span.end && span.end <= span.fragment->text().size(), "a span lies in its fragment");
  const Place place = span.place();
  require(place.file == &file && place.begin <= place.end && place.end <= file.text().size(),
          "a place lies in its file");
}

}  // namespace mergelint::fuzz

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's name, once in each program.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace mergelint;
  if (size < 2) return -1;
  try {
    fuzz::run({all_dialects()[data[0] % all_dialects().size()], data[1], std::string(data + 2, data + size)});
    return 0;
  } catch (const InputError& error) {
    fuzz::require(*error.what() != '\0', "an error says something");
    return 0;
  }
}
