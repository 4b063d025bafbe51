#pragma once

#include <cstddef>
#include <vector>

namespace mergelint::engine {

/// Makes every choice that an engine is free to make: which duplicate wins, how ties are ordered. A new chooser takes
/// the first option each time. To list all outcomes, run on a copy of the database until next() is false:
///
///     do { Database copy = database; use(statement.run(copy, environment, chooser)); } while (chooser.next());
///
/// One pass may run several statements. Different choices may well give the same outcome.
class Chooser {
 public:
  /// Picks a number below `options`.
  size_t choose(size_t options);
  /// The choice at hand has too many options to list, and the first is taken.
  void give_up() { exhaustive_ = false; }

  /// Moves on to a sequence of choices that was not made yet. False if there is none.
  bool next();
  /// Back to the state of a new chooser.
  void reset();

  /// False if the passes leave outcomes out.
  bool exhaustive() const { return exhaustive_; }

 private:
  struct Choice {
    size_t taken = 0;
    size_t options = 0;
  };
  std::vector<Choice> path_;
  size_t position_ = 0;
  bool exhaustive_ = true;
};

}  // namespace mergelint::engine
