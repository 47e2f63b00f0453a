pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} unit/support.c)
  target_link_libraries(${name} PRIVATE tine_compiler PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

file(GLOB device_sources CONFIGURE_DEPENDS ../runtime/device/*.c)
add_library(tine_device STATIC ${device_sources})
target_include_directories(tine_device PUBLIC ../runtime ../runtime/device)
target_link_libraries(allocator_test PRIVATE tine_device)
target_link_libraries(link_test PRIVATE tine_device)

add_subdirectory(fuzz)
add_subdirectory(vector_math)
add_subdirectory(kernels)
