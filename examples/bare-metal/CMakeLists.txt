cmake_minimum_required(VERSION 3.18)
project(firmware LANGUAGES C)

find_package(Tine 0.1 REQUIRED NO_CMAKE_FIND_ROOT_PATH) # a program for this machine, not for the board

add_executable(firmware main.c board.c startup.c memory.c)
target_compile_options(firmware PRIVATE -O2 -Wall -Wextra -pedantic)

set(script "${PROJECT_SOURCE_DIR}/mps3-an547.ld")
target_link_options(firmware PRIVATE "-T${script}" LINKER:--gc-sections LINKER:--print-memory-usage)
set_target_properties(firmware PROPERTIES SUFFIX .elf LINK_DEPENDS "${script}")
add_custom_command(TARGET firmware POST_BUILD
                   COMMAND "${CMAKE_OBJCOPY}" -O binary $<TARGET_FILE:firmware> firmware.bin
                   BYPRODUCTS firmware.bin VERBATIM)

tine_add_model(firmware ../digits/digits.pt2 --target cortex-m55 --io pcm-in
               --precision int8 --calibrate ../digits/calibration --bundle ../digits/seven.wav)
