#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "dialect/dialect.hpp"
#include "value/function.hpp"

namespace mergelint::test {

/// Writes a script of a few tables and a MERGE whose source is a random tree of all the operators. Every table and
/// every query has the columns a, b and c (integers) and s (text).
class RandomMerge {
 public:
  RandomMerge(Dialect dialect, uint64_t seed) : dialect_(dialect), entropy_(seed) {}

  std::string script();

 private:
  size_t below(size_t count) { return entropy_.next() % count; }
  std::string pick(std::initializer_list<std::string> options) { return options.begin()[below(options.size())]; }

  std::string tables() const;
  std::string column(const std::string& alias) { return alias + pick({".a", ".a", ".a", ".b", ".b", ".c"}); }
  std::string number(const std::string& alias);
  std::string text(const std::string& alias);
  std::string grain(const std::string& alias);
  std::string condition(const std::string& alias);
  std::string equality(const std::string& left, const std::string& right);
  std::string link(const std::string& left, const std::string& right);
  std::string items(const std::string& alias);

  std::string relation(int depth);
  std::string query(int depth);
  std::string grouped(int depth);
  std::string windowed(int depth);
  std::string joined(int depth);
  std::string combined(int depth);
  std::string complementary(int depth);
  std::string literal_rows();
  std::string lateral(int depth);

  Dialect dialect_;
  Entropy entropy_;
  std::vector<std::string> ctes_;
};

}  // namespace mergelint::test
