# Run as a script with TOOL, GRAMMAR and OUTPUT. Writes the parser, and vocabulary.hpp, which names the grammar's
# rules and tokens for code that includes no ANTLR header.

# The tool writes the path that it is given into its output, which would defeat a compiler cache.
get_filename_component(grammar_folder ${GRAMMAR} DIRECTORY)
execute_process(
  COMMAND ${TOOL} -Dlanguage=Cpp -no-listener -Werror -package mergelint::syntax -o ${OUTPUT} Sql.g4
  WORKING_DIRECTORY ${grammar_folder} COMMAND_ERROR_IS_FATAL ANY)

# ParserBase decides from tables that are made during the build, so the parser need not load its automaton, which took
# longer than all else in checking a small file. Where a tool writes these lines otherwise, the start is only slower.
file(READ ${OUTPUT}/SqlParser.cpp parser)
string(REPLACE "SqlParser::Initializer SqlParser::_init;" "" parser "${parser}")
string(REGEX REPLACE "(  SqlParser::initialize\\(\\);\n)?  _interpreter = new [^\n]+\n" "" parser "${parser}")
file(WRITE ${OUTPUT}/SqlParser.cpp "${parser}")

function(capitalise word result)
  string(SUBSTRING ${word} 0 1 head)
  string(SUBSTRING ${word} 1 -1 tail)
  string(TOUPPER ${head} head)
  set(${result} ${head}${tail} PARENT_SCOPE)
endfunction()

file(READ ${OUTPUT}/Sql.interp description)
string(REPLACE "\r" "" description "${description}")

string(REGEX MATCH "token literal names:\n(([^\n]+\n)+)" unused "${description}")
string(REGEX REPLACE "'([^\n]+)'\n" "    \"\\1\",\n" spellings "${CMAKE_MATCH_1}")
string(REPLACE "null\n" "    \"\",\n" spellings "${spellings}")

string(REGEX MATCH "token symbolic names:\n(([^\n]+\n)+)" unused "${description}")
string(REGEX MATCHALL "[^\n]+" tokens "${CMAKE_MATCH_1}")
set(token_count 0)
foreach(token IN LISTS tokens)
  if(NOT token STREQUAL "null")
    string(TOLOWER ${token} token)
    string(REPLACE "_" ";" words ${token})
    string(APPEND terminals "  ")
    foreach(word IN LISTS words)
      capitalise(${word} word)
      string(APPEND terminals ${word})
    endforeach()
    string(APPEND terminals " = ${token_count},\n")
  endif()
  math(EXPR token_count "${token_count} + 1")
endforeach()

string(REGEX MATCH "rule names:\n(([^\n]+\n)+)" unused "${description}")
string(REGEX MATCHALL "[^\n]+" rule_names "${CMAKE_MATCH_1}")
list(LENGTH rule_names rule_count)
foreach(rule IN LISTS rule_names)
  capitalise(${rule} rule)
  string(APPEND rules "  ${rule},\n")
endforeach()

file(WRITE ${OUTPUT}/vocabulary.hpp "// Generated from Sql.g4.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mergelint::syntax {

inline constexpr uint16_t token_count = ${token_count};
inline constexpr uint16_t rule_count = ${rule_count};

enum class Terminal : uint16_t {
  End = 0,
${terminals}};

enum class Rule : uint16_t {
${rules}};

inline constexpr std::array<std::string_view, token_count> spellings{
${spellings}};

}  // namespace mergelint::syntax
")
