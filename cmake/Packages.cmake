# What `cmake --install` installs, and the tarball and .deb that `cpack` makes of it.

include(GNUInstallDirs)

install(TARGETS mergelint)
install(TARGETS solver DESTINATION libexec/mergelint)
# Beside a static program, the solver brings all its libraries and their loader, so that it too runs on any Linux.
if(MERGELINT_STATIC)
  install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:solver> RESOLVED_DEPENDENCIES_VAR libraries)
    foreach(library IN LISTS libraries)
      cmake_path(GET library FILENAME name)
      string(REGEX REPLACE "^ld-.*" "loader" name ${name})
      file(REAL_PATH ${library} library)
      file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/libexec/mergelint TYPE PROGRAM RENAME ${name})
    endforeach()
  ]])
endif()
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs rules DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING PATTERN "*.md" PATTERN "*.svg")

# The licences of the very versions that were linked in.
if(MERGELINT_STATIC)
  foreach(package libabsl-dev libantlr4-runtime-dev libc6-dev libcli11-dev libfmt-dev libre2-dev libstdc++6
                  libtomlplusplus-dev libutf8proc-dev libutfcpp-dev libyaml-dev libz3-dev nettle-dev nlohmann-json3-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright licence)
    install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package}.txt OPTIONAL)
  endforeach()
endif()

set(completions ${PROJECT_BINARY_DIR}/completions)
file(MAKE_DIRECTORY ${completions})
add_custom_command(TARGET mergelint POST_BUILD
  COMMAND mergelint completions bash > ${completions}/mergelint
  COMMAND mergelint completions zsh > ${completions}/_mergelint
  COMMAND mergelint completions fish > ${completions}/mergelint.fish)
install(FILES ${completions}/mergelint DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in the first of these under /usr, and every zsh in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES ${completions}/_mergelint DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()
install(FILES ${completions}/mergelint.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
string(TOLOWER mergelint-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The mergelint project")
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS tzdata)
include(CPack)
