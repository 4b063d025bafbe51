# Z3 comes only as a shared library, which a static program cannot load. So it runs in a small program of its own, which
# proof/solver.cpp looks for in libexec/mergelint, beside or above the folder of the running one.
find_path(Z3_INCLUDE_DIR z3.h PATH_SUFFIXES z3 REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
add_executable(solver ${CMAKE_CURRENT_LIST_DIR}/proof/solver_main.cpp)
target_include_directories(solver SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
target_link_libraries(solver PRIVATE ${Z3_LIBRARY})
set_target_properties(solver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/mergelint
                                        INSTALL_RPATH_USE_LINK_PATH ON)
