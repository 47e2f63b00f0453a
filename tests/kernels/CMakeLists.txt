# The kernel checker, for the host's instruction set, for TI's on the host, and for those that QEMU emulates.
include(checker.cmake)
set(CMAKE_C_STANDARD 99)

add_reference(${runtime}/platform/hosted/platform.c)

function(add_native_checker name isa)
  add_checker(${name} ${isa} ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# Checks an instruction set's kernels, as each of BUILDS compiles them, against one build of the portable
# ones. A build is named after its variable below. The first test builds the programs, so that only those who
# run it need the cross compilers.
function(add_emulated_checker isa)
  cmake_parse_arguments(PARSE_ARGV 1 cross "" "TRIPLE;BASE" "BUILDS;FLAGS;PLATFORM;LINK;EMULATOR")
  list(TRANSFORM shared_includes PREPEND -I OUTPUT_VARIABLE includes)
  link_kernels(${isa} ${cross_BASE})
  set(flags ${cross_FLAGS} -std=c99 -ffreestanding -nostdlib -Wall -Wextra -Wshadow -pedantic -Werror)
  set(clang clang-19 --target=${cross_TRIPLE} -fuse-ld=lld -O2 ${flags})
  set(small ${clang} -Os -DTINE_SMALL_CODE)
  set(gcc ${cross_TRIPLE}-gcc -fno-short-enums -O2 ${flags})
  add_custom_command(
    OUTPUT ${isa}_reference.o
    COMMAND ${clang} -fno-vectorize -DSIDE=portable ${includes} ${harness} ${checks} ${cross_PLATFORM}
            -r -o ${isa}_reference.o
    DEPENDS ${harness} ${checks} ${headers} ${cross_PLATFORM}
    VERBATIM)
  foreach(build ${cross_BUILDS})
    string(REPLACE _clang "" name kernels_${isa}_${build})
    add_custom_command(
      OUTPUT ${name}.elf
      COMMAND ${${build}} -DSIDE=tuned -I${isa}_kernels ${includes} ${checks} -r -o ${name}.o
      COMMAND ${clang} ${isa}_reference.o ${name}.o ${cross_LINK} -static -o ${name}.elf
      DEPENDS ${isa}_reference.o
      VERBATIM)
    add_custom_target(${name} DEPENDS ${name}.elf)
    add_test(NAME ${name}_build COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target ${name})
    add_test(NAME ${name} COMMAND ${cross_EMULATOR} ${name}.elf)
    set_tests_properties(${name}_build PROPERTIES FIXTURES_SETUP ${name} RESOURCE_LOCK build_folder)
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name} TIMEOUT 900)
  endforeach()
endfunction()

function(add_cortex_m_checker isa cpu board)
  set(platform ${runtime}/platform/cortex_m)
  add_emulated_checker(
    ${isa}
    BUILDS clang gcc small
    TRIPLE arm-none-eabi
    FLAGS -mcpu=${cpu} -mthumb -mfloat-abi=hard
    PLATFORM ${platform}/platform.c ${platform}/support.c
    LINK -L${platform} -T${platform}/${board}.ld
    EMULATOR qemu-system-arm -machine ${board} -nodefaults -display none -semihosting -kernel)
endfunction()

# The vector math test finds what the host has.
if(HOST_HAS_AVX512)
  add_native_checker(kernels_avx512 avx512 avx2)
endif()
if(HOST_HAS_AVX2)
  add_native_checker(kernels_native avx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_native_checker(kernels_native neon)
endif()

add_native_checker(kernels_c7x c7x)
add_native_checker(kernels_c66x c66x)
target_include_directories(kernels_c66x PRIVATE ${runtime}/stand_ins/c66x)

add_executable(intrinsics_c66x c66x/intrinsics.c)
target_include_directories(intrinsics_c66x PRIVATE ${runtime}/stand_ins/c66x)
add_test(NAME intrinsics_c66x COMMAND intrinsics_c66x)

# The sanitizers do not reach into an emulator.
if(NOT TINE_SANITIZE)
  add_emulated_checker(
    hvx
    BUILDS clang
    TRIPLE hexagon-unknown-linux-musl
    FLAGS -mcpu=hexagonv66 -mhvx -mhvx-length=128b -fno-pic -G0
          -Xclang -target-feature -Xclang -duplex # see compiler/target/target.c
    PLATFORM ${runtime}/platform/hexagon/platform.c ${runtime}/platform/hexagon/support.c
    EMULATOR qemu-hexagon)
  add_emulated_checker(
    neon
    BUILDS clang
    TRIPLE aarch64-linux-gnu
    PLATFORM ${runtime}/platform/aarch64/platform.c
    EMULATOR qemu-aarch64)
  add_emulated_checker(
    neon82
    BASE neon
    BUILDS clang
    TRIPLE aarch64-linux-gnu
    FLAGS -march=armv8.2-a+dotprod+fp16
    PLATFORM ${runtime}/platform/aarch64/platform.c
    EMULATOR qemu-aarch64)
  add_cortex_m_checker(dsp cortex-m4 mps2-an386)
  add_cortex_m_checker(helium cortex-m55 mps3-an547)
endif()
