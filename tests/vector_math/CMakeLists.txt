include(CheckCSourceRuns)
check_c_source_runs(
  "int main(void) { return !(__builtin_cpu_supports(\"avx2\") && __builtin_cpu_supports(\"fma\")); }"
  HOST_HAS_AVX2)
check_c_source_runs(
  "int main(void) { return !(__builtin_cpu_supports(\"avx512vnni\") && __builtin_cpu_supports(\"avx512vbmi\")); }"
  HOST_HAS_AVX512)

set(isas portable)
if(HOST_HAS_AVX512)
  list(APPEND isas avx512)
endif()
if(HOST_HAS_AVX2)
  list(APPEND isas avx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND isas neon)
endif()

set(runtime ${PROJECT_SOURCE_DIR}/runtime)
foreach(isa ${isas})
  foreach(subject vector_math fixed_math)
    set(name ${subject}_${isa}_test)
    add_executable(${name} ${subject}_test.c)
    target_include_directories(${name} PRIVATE ${runtime}/isa/${isa} ${runtime}/isa/portable ${runtime}/kernels)
    target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA m)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endforeach()

file(GLOB hexagon_platform ${runtime}/platform/hexagon/*.c)
add_test(
  NAME hexagon_nan_build
  COMMAND clang-19 --target=hexagon-unknown-linux-musl -mcpu=hexagonv66 -O2 -fno-pic -G0 -ffreestanding -nostdlib
          -Xclang -target-feature -Xclang -duplex # see compiler/target/target.c
          -static -fuse-ld=lld -I${runtime}/isa/portable -I${runtime}/kernels -I${runtime}/platform
          ${CMAKE_CURRENT_SOURCE_DIR}/hexagon_nan_test.c ${hexagon_platform} -o hexagon_nan_test)
add_test(NAME hexagon_nan_test COMMAND qemu-hexagon hexagon_nan_test)
set_tests_properties(hexagon_nan_build PROPERTIES FIXTURES_SETUP hexagon_nan)
set_tests_properties(hexagon_nan_test PROPERTIES FIXTURES_REQUIRED hexagon_nan)
