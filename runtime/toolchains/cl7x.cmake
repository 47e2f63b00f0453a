# TI's compiler for the C7x: cmake -B build --toolchain cl7x.cmake. It has only been tried with a mock of cl7x.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR c7x)

if(NOT TI_CGT_C7000_PATH)
  file(TO_CMAKE_PATH "$ENV{TI_CGT_C7000_PATH}" TI_CGT_C7000_PATH)
endif()
if(NOT TI_CGT_C7000_PATH)
  message(FATAL_ERROR "Set TI_CGT_C7000_PATH to the folder of TI's C7000 compiler, which holds bin/cl7x")
endif()
set(tine_cl7x "${TI_CGT_C7000_PATH}/bin/cl7x")
if(CMAKE_HOST_WIN32)
  set(tine_suffix .exe)
endif()
if(NOT EXISTS "${tine_cl7x}${tine_suffix}")
  message(FATAL_ERROR "TI_CGT_C7000_PATH is ${TI_CGT_C7000_PATH}, which holds no bin/cl7x")
endif()
# Cached, so that a later build needs no environment.
set(TI_CGT_C7000_PATH "${TI_CGT_C7000_PATH}" CACHE PATH "The folder of TI's C7000 compiler")
set(TINE_C7X_VERSION 7524 CACHE STRING "The core, as --silicon_version takes it; a J722S has the 7524")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TI_CGT_C7000_PATH TINE_C7X_VERSION)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # a program would need your memory map

set(CMAKE_C_COMPILER "${tine_cl7x}${tine_suffix}")
set(CMAKE_AR "${TI_CGT_C7000_PATH}/bin/ar7x${tine_suffix}" CACHE FILEPATH "TI's archiver")
set(CMAKE_C_FLAGS_INIT "--silicon_version=${TINE_C7X_VERSION} --abi=eabi")
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${TI_CGT_C7000_PATH}/include")
set(CMAKE_EXE_LINKER_FLAGS_INIT "--search_path=\"${TI_CGT_C7000_PATH}/lib\"")
