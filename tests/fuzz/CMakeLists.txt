# Only a build with TINE_FUZZ links the fuzzer. The others compile it, so that it keeps up with the code.
add_library(fuzz_targets OBJECT fuzz.c files.c device.c)
target_link_libraries(fuzz_targets PUBLIC tine_compiler tine_device)
if(TINE_FUZZ)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()
