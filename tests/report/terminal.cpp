#include "report/terminal.hpp"

#include "support/catch.hpp"

using mergelint::counted;
using namespace mergelint::report;

TEST_CASE("text that would steer a terminal is spelled out") {
  CHECK(printable("a\x1b[2Jb\n") == "a\\x1b[2Jb\\n");
  CHECK(printable("\xc2\x9b") == "\\u009b");
  CHECK(printable("caf\xe9") == "caf\\xe9");
  CHECK(printable("café 港") == "café 港");
}

TEST_CASE("wide characters take two cells and combining marks none") {
  CHECK(display_width("港口") == 4);
  CHECK(display_width("e\xcc\x81") == 1);
}

TEST_CASE("numbers are grouped and nouns agree with them") {
  CHECK(counted(1, "row") == "1 row");
  CHECK(counted(1002003, "row") == "1,002,003 rows");
  CHECK(counted(0, "fix") == "0 fixes");
}

TEST_CASE("tables stand side by side until the page is full") {
  const Table left{"left", {"id", "name"}, {{"1", "港"}, {"22", "b"}}};
  const Table right{"right", {"k"}, {}};
  CHECK(render_tables({left, right}, 1, {}) ==
        " left          right\n"
        " id  name      k\n"
        " 1   港        (no rows)\n"
        " 22  b\n");

  const std::string wide(105, 'x');
  CHECK(render_tables({right, {"", {}, {{wide}}}}, 0, {}) == "right\nk\n(no rows)\n\n" + wide + "\n");
}
