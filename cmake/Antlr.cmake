# Finds ANTLR's tool and C++ runtime, and defines mergelint_add_parser.

find_program(ANTLR_TOOL antlr4)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime)
# The static runtime saves a shared library's relocations at every start.
find_library(ANTLR_RUNTIME NAMES libantlr4-runtime.a antlr4-runtime)
if(NOT ANTLR_TOOL OR NOT ANTLR_INCLUDE_DIR OR NOT ANTLR_RUNTIME)
  message(FATAL_ERROR "ANTLR 4's tool and C++ runtime are both needed (tool: ${ANTLR_TOOL}, runtime: ${ANTLR_RUNTIME}). "
                      "Run ./dev build, or on Debian install antlr4 and libantlr4-runtime-dev.")
endif()

if(NOT ANTLR_TOOL STREQUAL ANTLR_TOOL_ASKED)
  execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE antlr_banner ERROR_VARIABLE antlr_banner)
  if(NOT antlr_banner MATCHES "Version ([0-9]+\\.[0-9]+)")
    message(FATAL_ERROR "${ANTLR_TOOL} does not run; it needs Java. It said: ${antlr_banner}")
  endif()
  set(ANTLR_TOOL_VERSION ${CMAKE_MATCH_1} CACHE INTERNAL "")
  set(ANTLR_TOOL_ASKED ${ANTLR_TOOL} CACHE INTERNAL "")
endif()

# Runtimes have had a Version.h since 4.10, which also changed the generated code and the format of its tables.
set(antlr_runtime_version "4.9 or older")
set(antlr_fits FALSE)
if(EXISTS ${ANTLR_INCLUDE_DIR}/Version.h)
  file(STRINGS ${ANTLR_INCLUDE_DIR}/Version.h antlr_minor REGEX "define ANTLRCPP_VERSION_MINOR")
  string(REGEX REPLACE ".* ([0-9]+).*" "4.\\1" antlr_runtime_version "${antlr_minor}")
  if(ANTLR_TOOL_VERSION VERSION_EQUAL antlr_runtime_version)
    set(antlr_fits TRUE)
  endif()
elseif(ANTLR_TOOL_VERSION VERSION_GREATER_EQUAL 4.7 AND ANTLR_TOOL_VERSION VERSION_LESS 4.10)
  set(antlr_fits TRUE)
endif()
if(NOT antlr_fits)
  message(FATAL_ERROR "The ANTLR tool ${ANTLR_TOOL} (${ANTLR_TOOL_VERSION}) does not fit the runtime in "
                      "${ANTLR_INCLUDE_DIR} (${antlr_runtime_version}). Take both from one source, or choose them "
                      "with -DANTLR_TOOL, -DANTLR_INCLUDE_DIR and -DANTLR_RUNTIME.")
endif()

# Generates the parser from grammar/Sql.g4 and compiles it into `target`.
function(mergelint_add_parser target)
  set(grammar ${PROJECT_SOURCE_DIR}/grammar/Sql.g4)
  set(script ${PROJECT_SOURCE_DIR}/cmake/GenerateParser.cmake)
  set(output ${PROJECT_BINARY_DIR}/generated)
  set(generated ${output}/SqlParser.cpp ${output}/SqlParser.h ${output}/vocabulary.hpp)
  add_custom_command(
    OUTPUT ${generated} ${output}/Sql.interp
    COMMAND ${CMAKE_COMMAND} -DTOOL=${ANTLR_TOOL} -DGRAMMAR=${grammar} -DOUTPUT=${output} -P ${script}
    DEPENDS ${grammar} ${script}
    COMMENT "Generating the SQL parser"
    VERBATIM)

  add_executable(write_lookahead ${PROJECT_SOURCE_DIR}/grammar/write_lookahead.cpp)
  target_compile_options(write_lookahead PRIVATE -O0)
  target_include_directories(write_lookahead SYSTEM PRIVATE ${ANTLR_INCLUDE_DIR})
  target_link_libraries(write_lookahead PRIVATE ml_options ${ANTLR_RUNTIME})
  add_custom_command(
    OUTPUT ${output}/lookahead.cpp
    COMMAND write_lookahead ${output}/Sql.interp ${output}/lookahead.cpp
    DEPENDS write_lookahead ${output}/Sql.interp
    COMMENT "Generating the SQL parser's tables"
    VERBATIM)

  target_sources(${target} PRIVATE ${generated} ${output}/lookahead.cpp)
  # Tools before 4.10 write u8 literals into std::string.
  set_source_files_properties(${output}/SqlParser.cpp PROPERTIES COMPILE_OPTIONS "-w;-fno-char8_t")
  target_include_directories(${target} SYSTEM PRIVATE ${output} ${ANTLR_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE ${ANTLR_RUNTIME})
endfunction()
