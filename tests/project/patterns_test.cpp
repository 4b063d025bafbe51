#include "project/patterns.hpp"

#include <algorithm>

#include "project/index/words.hpp"
#include "support/catch.hpp"

namespace mergelint::project {
namespace {

bool covers(const std::vector<std::string_view>& lines, std::string_view file) {
  Patterns patterns;
  for (const std::string_view line : lines) patterns.add(line);
  return patterns.cover(file, false);
}

TEST_CASE("a pattern without a slash matches at any depth, and one with a slash only from the top") {
  CHECK(covers({"*.tmp.sql"}, "a/b/x.tmp.sql"));
  CHECK(covers({"old"}, "a/old/x.sql"));
  CHECK(covers({"/old"}, "old/x.sql"));
  CHECK(covers({"./old/"}, "old/x.sql"));
  CHECK_FALSE(covers({"/old"}, "a/old/x.sql"));
  CHECK_FALSE(covers({"a/*.sql"}, "a/b/x.sql"));
  CHECK_FALSE(covers({"x.sql/"}, "x.sql"));
}

TEST_CASE("two stars stand for any folders") {
  CHECK(covers({"a/**/x.sql"}, "a/x.sql"));
  CHECK(covers({"a/**/b/x.sql"}, "a/b/c/b/x.sql"));
  CHECK(covers({"a/**"}, "a/b/x.sql"));
  CHECK_FALSE(covers({"a/**"}, "a"));
}

TEST_CASE("the last pattern decides, and comments and escapes are as in git") {
  CHECK_FALSE(covers({"*.sql", "!keep.sql"}, "keep.sql"));
  CHECK(covers({"!keep.sql", "*.sql  "}, "keep.sql"));
  CHECK_FALSE(covers({"#x.sql"}, "#x.sql"));
  CHECK(covers({"\\#x.sql"}, "#x.sql"));
  CHECK(covers({"v[0-9].sql"}, "v7.sql"));
}

TEST_CASE("the word index finds a name however it is spelled") {
  const Words words("create table ${db}_raw.\"Kiln Log\" (x int); exec('select 1\\nfiring');\xc2\xa0#tmp größe");
  const Words other("select glaze from shelf");
  const WordIndex index({&other, nullptr, &words});
  for (const char* name : {"KILN LOG", "${db}_raw", "firing", "#tmp", "größe"}) {
    CAPTURE(name);
    CHECK(std::ranges::count(index.holding(name), 2) == 1);
  }
  CHECK(index.holding("Shelf") == std::vector<size_t>{0});
  CHECK(index.holding("kiln_log").empty());
}

TEST_CASE("a search ignores letter case") {
  CHECK(find_ignoring_case("m M mERGe", "merge") == 4);
  CHECK(find_ignoring_case("Merg", "merge") == std::string_view::npos);
}

}  // namespace
}  // namespace mergelint::project
