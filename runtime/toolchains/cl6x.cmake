# TI's compiler for the C66x: cmake -B build --toolchain cl6x.cmake. It has only been tried with a mock of cl6x.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR c66x)

if(NOT TI_CGT_C6000_PATH)
  file(TO_CMAKE_PATH "$ENV{TI_CGT_C6000_PATH}" TI_CGT_C6000_PATH)
endif()
if(NOT TI_CGT_C6000_PATH)
  message(FATAL_ERROR "Set TI_CGT_C6000_PATH to the folder of TI's C6000 compiler, which holds bin/cl6x")
endif()
set(tine_cl6x "${TI_CGT_C6000_PATH}/bin/cl6x")
if(CMAKE_HOST_WIN32)
  set(tine_suffix .exe)
endif()
if(NOT EXISTS "${tine_cl6x}${tine_suffix}")
  message(FATAL_ERROR "TI_CGT_C6000_PATH is ${TI_CGT_C6000_PATH}, which holds no bin/cl6x")
endif()
# Cached, so that a later build needs no environment.
set(TI_CGT_C6000_PATH "${TI_CGT_C6000_PATH}" CACHE PATH "The folder of TI's C6000 compiler")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TI_CGT_C6000_PATH)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # a program would need your memory map

set(CMAKE_C_COMPILER "${tine_cl6x}${tine_suffix}")
set(CMAKE_AR "${TI_CGT_C6000_PATH}/bin/ar6x${tine_suffix}" CACHE FILEPATH "TI's archiver")
set(CMAKE_C_FLAGS_INIT "--silicon_version=6600 --abi=eabi")
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${TI_CGT_C6000_PATH}/include")
set(CMAKE_EXE_LINKER_FLAGS_INIT "--search_path=\"${TI_CGT_C6000_PATH}/lib\"")
