#include "text/source_file.hpp"

#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/sql.hpp"
#include "text/edit.hpp"
#include "text/error.hpp"

namespace mergelint {
namespace {

Span find(Span text, std::string_view part) {
  const auto begin = text.begin + static_cast<uint32_t>(text.text().find(part));
  return {text.fragment, begin, begin + static_cast<uint32_t>(part.size())};
}

template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

TEST_CASE("every saved form gives the same places, and keeps its form when edited") {
  const auto [encoding, bom] = GENERATE(table<Encoding, std::string>({{Encoding::Utf8, ""},
                                                                      {Encoding::Utf8, "\xEF\xBB\xBF"},
                                                                      {Encoding::Utf16Little, "\xFF\xFE"},
                                                                      {Encoding::Utf16Big, "\xFE\xFF"}}));
  const std::string eol = GENERATE("\n", "\r\n", "\r");
  const std::string head = "-- prix" + eol + "SELECT '\xE2\x82\xAC', ";
  const auto file = SourceFile::from_bytes("a.sql", bom + encode(head + "cost" + eol + "\x1A", encoding));
  CHECK(file->text() == head + "cost" + eol);

  const Span cost = find(file->whole(), "cost");
  CHECK(cost.where() == "a.sql:2");
  CHECK(cost.place().column == 13);
  CHECK(cost.place().end_column == 17);
  CHECK(file->line(1) == "-- prix");
  CHECK(apply_edits(*file, {*file_edit({cost, "a,\n\xC3\xA9"})}) ==
        bom + encode(head + "a," + eol + "\xC3\xA9" + eol + "\x1A", encoding));
}

TEST_CASE("a character outside the basic plane is one column and four UTF-16 bytes") {
  const auto file = SourceFile::from_bytes("a.sql", "\xFF\xFE" + encode("\xF0\x9F\x9A\xA2x", Encoding::Utf16Little));
  CHECK(find(file->whole(), "x").place().column == 2);
  CHECK(file->byte_offset(4) == 6);
}

TEST_CASE("columns and bytes are found far into a line") {
  std::string line;
  for (int i = 0; i < 1000; ++i) line += "a\xE2\x82\xAC\xF0\x9F\x9A\xA2";
  const auto file = SourceFile::from_bytes("a.sql", "\xFF\xFE" + encode("b" + line + "x", Encoding::Utf16Little));
  const Span last = find(file->whole(), "x");
  CHECK(last.place().column == 3002);
  CHECK(file->byte_offset(last.begin) == file->bytes().size() - 2);
}

TEST_CASE("the line end in use is that of the line, or for the last, of the one before") {
  const auto file = SourceFile::from_bytes("a.sql", "a\nb\rc\r\nd");
  std::string ends;
  for (uint32_t offset = 0; offset <= 8; ++offset) ends.append(file->line_end_at(offset)).append("|");
  CHECK(ends == "\n|\n|\r|\r|\r\n|\r\n|\r\n|\r\n|\r\n|");
  CHECK(SourceFile::from_bytes("a.sql", "one line")->line_end_at(3) == "\n");
}

TEST_CASE("bytes that are not UTF-8 pass through, and each is one column") {
  const auto file = SourceFile::from_bytes("a.sql", "--\nSELECT '\x80\xE9', cost");
  CHECK(file->text() == file->bytes());
  const Span cost = find(file->whole(), "cost");
  CHECK(cost.place().column == 14);
  CHECK(apply_edits(*file, {*file_edit({cost, "'\x80\xE9'"})}) == "--\nSELECT '\x80\xE9', '\x80\xE9'");
  CHECK(test::holds(error_of([&] { require_utf8(file->whole()); }), "a.sql:2: byte 0x80 is not UTF-8"));
  CHECK_NOTHROW(require_utf8(cost));
}

TEST_CASE("an edit that would mix two encodings is refused") {
  CHECK_FALSE(file_edit({test::sql("caf\xE9"), "\xCE\xA9"}));
  CHECK_FALSE(file_edit({test::sql("caf\xC3\xA9"), "\xE9"}));
}

TEST_CASE("UTF-16 that is broken or has no byte order mark is an error with its place") {
  const std::string units = encode("SELECT 1;\nSELECT 2;", Encoding::Utf16Little);
  CHECK(test::holds(error_of([&] { SourceFile::from_bytes("a.sql", units); }), "UTF-16 without a byte order mark"));
  CHECK(test::holds(error_of([&] { SourceFile::from_bytes("a.sql", "\xFF\xFE" + units + "\x3D\xD8" + units); }),
                    "a.sql:2: not valid UTF-16"));
  CHECK(SourceFile::from_bytes("a.sql", "\xFF\xFE" + units + "\x1A")->text() == "SELECT 1;\nSELECT 2;");
}

TEST_CASE("what is not a text file is an error") {
  CHECK_THROWS_AS(SourceFile::read("no/such/file.sql"), InputError);
  CHECK_THROWS_AS(SourceFile::read("src"), InputError);
  CHECK_THROWS_AS(SourceFile::from_bytes("a.sql", std::string("PK\3\4\0\0\0\0\1\2zip", 13)), InputError);
  CHECK(SourceFile::from_bytes("a.sql", "")->line_count() == 1);
}

TEST_CASE("an edit is escaped for the quotes around it") {
  const Span file = test::sql("AS 'a = ''x'' END'");
  FragmentBuilder builder({.closer = "'", .doubles = true, .backslashes = true});
  builder.copy({file.fragment, 4, 8});
  builder.unescape("'", {file.fragment, 8, 10});
  builder.copy({file.fragment, 10, 11});
  builder.unescape("'", {file.fragment, 11, 13});
  builder.copy({file.fragment, 13, 17});
  const auto body = builder.finish();
  const Span value = find(body->whole(), "'x'");

  CHECK(value.place().column == 9);
  CHECK(value.place().end_column == 14);
  CHECK(file_edit({{body.get(), value.end, value.end}, " OR '\\'"}) == FileEdit{13, 13, R"( OR ''\\'')"});
}

TEST_CASE("generated text, gaps and closers cannot be edited") {
  const Span file = test::sql("one two three");
  FragmentBuilder builder({.closer = "$$"});
  builder.copy(find(file, "one"));
  builder.copy(find(file, "three"));
  builder.generate("2", find(file, "two"));
  const auto text = builder.finish();

  CHECK(find(text->whole(), "2").place().column == 5);
  CHECK(file_edit({find(text->whole(), "three"), "3"}) == FileEdit{8, 13, "3"});
  CHECK_FALSE(file_edit({find(text->whole(), "2"), "x"}));
  CHECK_FALSE(file_edit({find(text->whole(), "onethree"), "x"}));
  CHECK_FALSE(file_edit({find(text->whole(), "one"), "$$x"}));
}

}  // namespace
}  // namespace mergelint
