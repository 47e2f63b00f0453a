# Cadence's xt-clang, for HiFi cores. It has not been run with that compiler.
#
#   cmake -B build --toolchain xt-clang.cmake -DXA_NNLIB_DIR=nnlib-hifi4/xa_nnlib
#
# The environment chooses the core with XTENSA_CORE and XTENSA_SYSTEM, as for all of Cadence's tools. They are
# found on the PATH, or under XTENSA_TOOLS_DIR.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR xtensa)

find_program(CMAKE_C_COMPILER xt-clang HINTS "$ENV{XTENSA_TOOLS_DIR}/bin")
if(NOT CMAKE_C_COMPILER)
  message(FATAL_ERROR "xt-clang was not found; add it to the PATH, or set XTENSA_TOOLS_DIR to your XtensaTools folder")
endif()
if("$ENV{XTENSA_CORE}" STREQUAL "")
  message(FATAL_ERROR "XTENSA_CORE is not set; set it to a core that `xt-run --show-config=cores` lists")
endif()
get_filename_component(xtensa_programs "${CMAKE_C_COMPILER}" DIRECTORY)
find_program(CMAKE_CXX_COMPILER xt-clang++ HINTS "${xtensa_programs}")
find_program(CMAKE_AR xt-ar HINTS "${xtensa_programs}")
find_program(CMAKE_RANLIB xt-ranlib HINTS "${xtensa_programs}")

# Linking takes the board's linker support package, so CMake must not try it.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# With sections, --gc-sections drops the library's other functions. -mcoproc lets the compiler use the FPU.
set(CMAKE_C_FLAGS_INIT "-mlongcalls -mcoproc -ffunction-sections -fdata-sections")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--gc-sections")
