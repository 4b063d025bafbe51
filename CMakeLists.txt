cmake_minimum_required(VERSION 3.22)
project(mergelint VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Linter, fixer and verifier of SQL MERGE statements")

option(MERGELINT_TESTS "Build the tests" ON)
option(MERGELINT_UNITY "Compile each folder as one unit; OFF rebuilds less after a small edit" ON)
option(MERGELINT_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

include(cmake/Static.cmake)
include(cmake/Layers.cmake)

# A layer may include only the layers listed before it.
mergelint_layers(text dialect value syntax catalog plan script analysis engine verify lint rules transpile generate
                 project driver report lsp cli)

include(cmake/Packages.cmake)

if(MERGELINT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# clang-tidy needs the generated parser's headers, and nothing else built.
add_custom_target(parser_sources DEPENDS ${PROJECT_BINARY_DIR}/generated/SqlParser.h)
