#pragma once

#include <functional>
#include <string>
#include <vector>

#include "syntax/jinja/value.hpp"

namespace mergelint::syntax::jinja {

/// The answers that one rendering assumes for conditions on unknown values. Each gets the same answer everywhere.
class Answers {
 public:
  /// A new question gets the `preferred` answer; some renderings try the other one.
  bool is_true(const Value& value, bool preferred);
  /// A value that equals one constant equals no other.
  bool are_equal(const Value& a, const Value& b, bool preferred);

  std::string described() const;

  /// Calls `render` with each combination of answers, those nearest to the preferred ones first, up to a limit.
  /// `render` returns how many bytes it wrote.
  static void try_all(const std::function<size_t(Answers&)>& render);

 private:
  struct Answer {
    std::string subject;
    /// What the subject is compared with; empty for its own truth.
    std::string other;
    bool other_is_constant = false;
    bool holds = false;
  };
  bool ask(Answer question);

  std::vector<Answer> given_;
  /// The questions, by the order in which they are asked, that get the answer that is not preferred.
  std::vector<size_t> refused_;
  bool refuses_all_ = false;
};

}  // namespace mergelint::syntax::jinja
