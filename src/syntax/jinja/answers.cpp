#include "syntax/jinja/answers.hpp"

#include <algorithm>
#include <deque>

namespace mergelint::syntax::jinja {
namespace {

constexpr size_t most_renderings = 32;
constexpr size_t most_bytes = size_t{256} << 10U;
/// Conditions past this many are not tracked and get their preferred answer, so that lookups stay cheap.
constexpr size_t most_questions = 256;

}  // namespace

bool Answers::ask(Answer question) {
  for (const Answer& earlier : given_) {
    if (earlier.subject != question.subject) continue;
    if (earlier.other == question.other) return earlier.holds;
    if (earlier.holds && earlier.other_is_constant && question.other_is_constant) return false;
  }
  if (given_.size() == most_questions) return question.holds;
  if (refuses_all_ || std::ranges::binary_search(refused_, given_.size())) question.holds = !question.holds;
  return given_.emplace_back(std::move(question)).holds;
}

bool Answers::is_true(const Value& value, bool preferred) {
  return ask({.subject = value.described(), .holds = preferred});
}

bool Answers::are_equal(const Value& a, const Value& b, bool preferred) {
  if (a.known() && !b.known()) return are_equal(b, a, preferred);
  return ask({a.described(), "=" + b.described(), b.known(), preferred});
}

std::string Answers::described() const {
  std::string text;
  for (const Answer& each : given_)
    text.append(each.holds ? "" : "not ").append(each.subject).append(each.other).append(";");
  return text;
}

void Answers::try_all(const std::function<size_t(Answers&)>& render) {
  std::deque<std::vector<size_t>> pending(1);
  size_t bytes = 0;
  for (size_t count = 0; !pending.empty() && count < most_renderings && bytes < most_bytes; ++count) {
    Answers answers;
    answers.refused_ = std::move(pending.front());
    pending.pop_front();
    bytes += render(answers);
    for (size_t next = answers.refused_.empty() ? 0 : answers.refused_.back() + 1; next < answers.given_.size(); ++next)
      pending.emplace_back(answers.refused_).push_back(next);
  }
  if (pending.empty()) return;
  // Past the limit, render once more with every answer reversed, so that each ELSE arm is still read.
  Answers contrary;
  contrary.refuses_all_ = true;
  render(contrary);
}

}  // namespace mergelint::syntax::jinja
