# Each layer is a static library, ml_NAME, of every .cpp in its folder. It links the layer before it.
# A layer.cmake in the folder adds what only that layer needs.

add_library(ml_options INTERFACE)
target_include_directories(ml_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ml_options INTERFACE fmt::fmt Threads::Threads)
target_compile_options(ml_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                            $<$<BOOL:${MERGELINT_WERROR}>:-Werror>)

function(mergelint_layers)
  set(previous ml_options)
  foreach(layer IN LISTS ARGN)
    set(folder ${PROJECT_SOURCE_DIR}/src/${layer})
    if(layer STREQUAL "rules")
      set(folder ${PROJECT_SOURCE_DIR}/rules)
    endif()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(sources)
      add_library(ml_${layer} STATIC ${sources})
      target_link_libraries(ml_${layer} PUBLIC ${previous})
      include(${folder}/layer.cmake OPTIONAL)
    else()
      add_library(ml_${layer} INTERFACE)
      target_link_libraries(ml_${layer} INTERFACE ${previous})
    endif()
    set(previous ml_${layer})
  endforeach()
  set(MERGELINT_LAYERS ${ARGN} PARENT_SCOPE)
endfunction()
