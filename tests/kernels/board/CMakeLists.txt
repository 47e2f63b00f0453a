# The kernel checker as an image for a TI board; docs/ti.md says how to build and load it.
cmake_minimum_required(VERSION 3.18)
project(tine_checker LANGUAGES C)

if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(c66x|c7x)$")
  message(FATAL_ERROR "Give --toolchain runtime/toolchains/cl6x.cmake or cl7x.cmake")
endif()
set(TINE_MEMORY_MAP "" CACHE FILEPATH "Your board's linker command file")
if(NOT EXISTS "${TINE_MEMORY_MAP}")
  message(FATAL_ERROR "Give your board's linker command file with -DTINE_MEMORY_MAP=FILE")
endif()

# As in a generated folder.
add_compile_options(--c99 --relaxed_ansi --fp_mode=strict --fp_reassoc=off --opt_level=3 --opt_for_speed=5)
add_compile_definitions(TRIAL_MEMORY=262144) # enough for the default seed
add_link_options(--ram_model --stack_size=0x4000 --heap_size=0x1000)
link_libraries("${TINE_MEMORY_MAP}")
set(CMAKE_EXECUTABLE_SUFFIX .out)

include(../checker.cmake)
add_reference(platform.c)
add_checker(kernels ${CMAKE_SYSTEM_PROCESSOR})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL c66x)
  add_executable(intrinsics ../c66x/intrinsics.c)
endif()
