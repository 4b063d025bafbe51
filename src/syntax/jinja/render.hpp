#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/jinja/answers.hpp"
#include "syntax/jinja/guess.hpp"
#include "syntax/jinja/template.hpp"
#include "syntax/jinja/value.hpp"

namespace mergelint::syntax::jinja {

struct Macro {
  const Template* file = nullptr;
  size_t node = 0;
};

/// The name that a `macro` statement defines.
std::string_view macro_name(const Node& node);

/// The variables, functions and macros that a tool such as dbt gives a template. The base class gives none.
class Host {
 public:
  virtual ~Host() = default;
  virtual std::optional<Value> variable(std::string_view /*name*/) { return std::nullopt; }
  /// `guess` says how far the call, or one of its arguments, depends on guesses.
  virtual std::optional<Value> call(std::string_view /*name*/, const Arguments& /*arguments*/, Span /*call_span*/,
                                    Guess /*guess*/) {
    return std::nullopt;
  }
  virtual std::optional<Macro> macro(std::string_view /*name*/) { return std::nullopt; }
  /// Called for a `{{ }}` or `do` of unknown value before any SQL, where set-up calls such as config() usually are.
  virtual void note_unknown_preamble(std::string_view /*expression*/) {}
};

/// A template's output. An unknown value is a placeholder, an unknown condition is answered, and a loop over an unknown
/// list runs once. Only text outside all blocks can be edited.
struct Rendering {
  struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;
    Guess guess = Guess::None;
  };

  std::shared_ptr<const Fragment> text;
  /// What each outermost tag or block wrote, in order.
  std::vector<Range> expansions;
};

struct Renderings {
  Rendering main;
  /// Macros, captured text and arms not taken that hold a whole MERGE, each rendered by itself.
  std::vector<Rendering> other_arms;
};

/// Throws SqlError past the limits on nesting and work.
Renderings render(const Template& file, Span source, Host& host, Answers& answers, Dialect dialect);

}  // namespace mergelint::syntax::jinja
