cmake_minimum_required(VERSION 3.18)
project(tine VERSION 0.1.0 LANGUAGES C)

option(TINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TINE_FUZZ "With TINE_SANITIZE, TINE_TESTS and clang: build the fuzzer" OFF)
option(TINE_WERROR "Treat warnings as errors" OFF)
option(TINE_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2") # without NDEBUG: an assertion is better than wrong firmware
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No contraction, so that every build of Tine calibrates to the same scales.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -ffp-contract=off)
if(TINE_WERROR)
  add_compile_options(-Werror)
endif()
if(TINE_SANITIZE)
  add_compile_options(-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(TINE_SANITIZE)
endif()
if(TINE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(FORMATS IMPORTED_TARGET libzip sndfile libpng libjpeg libxxhash)
if(NOT FORMATS_FOUND)
  message(FATAL_ERROR "A library is missing. On Debian: apt-get install libzip-dev "
                      "libsndfile1-dev libpng-dev libjpeg-dev libxxhash-dev")
endif()

file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS
     runtime/*.h runtime/*.hpp runtime/*.c runtime/*.ld runtime/*.cmake)
add_custom_command(
  OUTPUT runtime_files.c
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/runtime -DOUTPUT=runtime_files.c
          -P ${PROJECT_SOURCE_DIR}/scripts/embed_runtime.cmake
  DEPENDS ${runtime_files} scripts/embed_runtime.cmake
  VERBATIM)

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS compiler/*.c)
add_library(tine_compiler STATIC ${compiler_sources} runtime_files.c)
target_include_directories(tine_compiler PUBLIC compiler runtime) # the protocol's headers include the runtime's
target_compile_definitions(tine_compiler PUBLIC _GNU_SOURCE TINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tine_compiler PRIVATE PkgConfig::FORMATS PUBLIC m)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(tine ${cli_sources})
target_link_libraries(tine PRIVATE tine_compiler)

if(SKBUILD) # a wheel has the program beside the Python package, and nothing else
  install(TARGETS tine DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  include(packaging/install.cmake)
endif()

if(TINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
