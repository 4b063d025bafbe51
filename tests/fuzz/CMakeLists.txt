# targets/NAME.cpp is the libFuzzer program fuzz_NAME. An ordinary build only compiles them, so that they keep up.

option(MERGELINT_FUZZERS "Link the fuzz targets with libFuzzer, which needs Clang" OFF)

function(mergelint_fuzzer name layer)
  if(MERGELINT_FUZZERS)
    add_executable(fuzz_${name} targets/${name}.cpp ../support/folder.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT targets/${name}.cpp)
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE ml_${layer})
endfunction()

mergelint_fuzzer(parser syntax)
mergelint_fuzzer(templates syntax)
mergelint_fuzzer(data engine)
mergelint_fuzzer(metadata report)
mergelint_fuzzer(fix report)
mergelint_fuzzer(translate transpile)
