# One Catch2 program for each layer that has tests: tests/NAME/*.cpp becomes test_NAME.
# Tests run in the project root.

find_package(Catch2 REQUIRED)

add_library(test_main STATIC support/main.cpp support/folder.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Optimising test code costs more time in the compiler than it saves in the run.
target_compile_options(test_main PUBLIC -O0)

foreach(layer IN LISTS MERGELINT_LAYERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE ml_${layer} test_main)
    add_test(NAME ${layer} COMMAND test_${layer} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    include(${CMAKE_CURRENT_SOURCE_DIR}/${layer}/layer.cmake OPTIONAL)
  endif()
endforeach()

add_subdirectory(fuzz)
