#include "report/excerpt.hpp"

#include "report/patch.hpp"
#include "support/catch.hpp"
#include "support/sql.hpp"

namespace mergelint::report {
namespace {

std::string excerpt(const std::string& before, const std::string& marked, const std::string& after) {
  Span span = test::sql(before + marked + after);
  span.begin = static_cast<uint32_t>(before.size());
  span.end = span.begin + static_cast<uint32_t>(marked.size());
  return render_place(span, "here", Tone::Warning, {});
}

TEST_CASE("carets stand under the span past tabs, wide characters and escapes") {
  CHECK(excerpt("\n\t'港\x1b'\t", "heat", ", x\r\n") ==
        "  --> test.sql:2:7\n"
        "   |\n"
        " 2 |     '港\\x1b'    heat, x\n"
        "   |                 ^^^^ here\n");
}

TEST_CASE("a long line is cut to a window around the span") {
  CHECK(excerpt(std::string(500, 'a'), "heat", std::string(500, 'b')) ==
        "  --> test.sql:1:501\n   |\n 1 | ..." + std::string(91, 'a') + "heat" + std::string(15, 'b') + "...\n   | " +
            std::string(94, ' ') + "^^^^ here\n");
}

TEST_CASE("a short span shows all its lines, and a long one its first") {
  CHECK(excerpt("on ", "a\n  and b", "") ==
        "  --> test.sql:1:4\n   |\n 1 | on a\n   |    ^\n 2 |   and b\n   |   ^^^^^ here\n");
  CHECK(excerpt("on ", "a\nb\nc\nd", "") == "  --> test.sql:1:4\n   |\n 1 | on a\n   |    ^ here\n");
}

TEST_CASE("the end of a file gets one caret") {
  CHECK(excerpt("on", "", "") == "  --> test.sql:1:3\n   |\n 1 | on\n   |   ^ here\n");
}

TEST_CASE("a patch has a hunk for each distant change") {
  CHECK(render_patch("a b.sql", "1\n2\n3\n4\n5\n6\n7\n8\n9", "1\nnew\n2\n3\n4\n5\n6\n7\n8\nnine") ==
        "--- a/a b.sql\t\n+++ b/a b.sql\t\n"
        "@@ -1,4 +1,5 @@\n 1\n+new\n 2\n 3\n 4\n"
        "@@ -6,4 +7,4 @@\n 6\n 7\n 8\n-9\n\\ No newline at end of file\n+nine\n\\ No newline at end of file\n");
  CHECK(render_patch("a.sql", "1\n", "1\n").empty());
}

}  // namespace
}  // namespace mergelint::report
