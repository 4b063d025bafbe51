# The survey is a measurement. The linker keeps the first copy of an inline function that it meets, and the tests' own
# copies are not optimised.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(measured $<TARGET_FILE:ml_verify>,$<TARGET_FILE:ml_engine>,$<TARGET_FILE:ml_value>)
  target_link_options(test_verify PRIVATE LINKER:--whole-archive,${measured},--no-whole-archive)
endif()
add_dependencies(test_verify solver)
