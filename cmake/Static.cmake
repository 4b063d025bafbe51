# A static program runs on any Linux with nothing installed, and starts sooner. It is the default for an optimised build
# with Debian 12's libraries, which come as archives too. Sets MERGELINT_FMT to the target that provides fmt.

find_library(RE2_ARCHIVE libre2.a)
set(static_by_default OFF)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_BUILD_TYPE STREQUAL "Release" AND RE2_ARCHIVE
   AND fmt_VERSION MATCHES "^9\\." AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(static_by_default ON)
endif()
option(MERGELINT_STATIC "Link the program statically" ${static_by_default})

set(MERGELINT_FMT fmt::fmt)
if(MERGELINT_STATIC)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
  add_library(ml_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt_library.cpp)
  target_include_directories(ml_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  set(MERGELINT_FMT ml_fmt)
endif()
