# Each layer is a static library, ml_NAME, of every .cpp in its folder. It links the layer before it.
# A layer.cmake in the folder adds what only that layer needs.

add_library(ml_options INTERFACE)
target_include_directories(ml_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ml_options INTERFACE ${MERGELINT_FMT} Threads::Threads)
target_compile_options(ml_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                            $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                                            $<$<BOOL:${MERGELINT_WERROR}>:-Werror>)

# A folder's files are compiled as one unit, since most of a file's time goes to the headers and templates that it shares
# with its neighbours. So two files of a folder cannot give one name to two things of their own.
function(mergelint_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MERGELINT_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    # A rule has a folder of its own, so rules go together by the half of the alphabet that they begin in.
    string(REGEX REPLACE "^rules/[a-l].*" "rules_a" folder ${folder})
    string(REGEX REPLACE "^rules/.*" "rules_m" folder ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

function(mergelint_layers)
  set(previous ml_options)
  foreach(layer IN LISTS ARGN)
    set(folder ${PROJECT_SOURCE_DIR}/src/${layer})
    if(layer STREQUAL "rules")
      set(folder ${PROJECT_SOURCE_DIR}/rules)
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/(main|solver_main|allocator)\\.cpp$")
    if(sources)
      add_library(ml_${layer} STATIC ${sources})
      target_link_libraries(ml_${layer} PUBLIC ${previous})
      mergelint_compile_by_folder(ml_${layer} ${sources})
      include(${folder}/layer.cmake OPTIONAL)
    else()
      add_library(ml_${layer} INTERFACE)
      target_link_libraries(ml_${layer} INTERFACE ${previous})
    endif()
    set(previous ml_${layer})
  endforeach()
  set(MERGELINT_LAYERS ${ARGN} PARENT_SCOPE)
endfunction()
