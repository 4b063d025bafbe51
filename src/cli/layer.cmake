find_package(CLI11 REQUIRED)

# commands/NAME.cpp is the command NAME.
file(GLOB command_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/commands/*.cpp)
set(declarations "")
set(entries "")
foreach(file IN LISTS command_files)
  cmake_path(GET file STEM name)
  string(REPLACE "_" "-" spelled ${name})
  string(APPEND declarations "std::unique_ptr<Command> ${name}_command();\n")
  string(APPEND entries "  commands.push_back({\"${spelled}\", ${name}_command()});\n")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/command_list.cpp.in generated/command_list.cpp @ONLY)

target_sources(ml_cli PRIVATE ${PROJECT_BINARY_DIR}/generated/command_list.cpp)
target_link_libraries(ml_cli PRIVATE CLI11::CLI11)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/command.cpp PROPERTIES
  COMPILE_DEFINITIONS MERGELINT_VERSION="${PROJECT_VERSION}")

add_executable(mergelint ${CMAKE_CURRENT_LIST_DIR}/main.cpp)
target_link_libraries(mergelint PRIVATE ml_cli)
add_dependencies(mergelint solver)
if(MERGELINT_STATIC)
  # With the frames' table made by the linker, and not registered at the start, the first throw need not sort them all.
  target_link_options(mergelint PRIVATE -static
    LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
endif()
# Sanitizers and debuggers must see each allocation.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_sources(mergelint PRIVATE ${CMAKE_CURRENT_LIST_DIR}/allocator.cpp)
endif()
