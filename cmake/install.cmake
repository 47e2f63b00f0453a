# What `cmake --install` puts in the prefix: the program, the headers, and the package that finds them.
include(CMakePackageConfigHelpers)

set(package share/cmake/Tine) # not in lib, which a cross build searches by another architecture's name

install(TARGETS tine EXPORT TineTargets)
install(FILES runtime/cpp/tine.hpp runtime/cpp/tine_error.hpp runtime/cpp/tine_view.hpp runtime/descriptor.h
              runtime/device/allocator.h runtime/dma.h runtime/external.h runtime/f16.h runtime/parallel.h
              runtime/pthread_pool.h runtime/tine.h
        DESTINATION include/tine)
install(FILES runtime/device/allocator.c runtime/LICENSE DESTINATION share/tine)

# Sources, not archives, since the firmware's compiler must build them.
add_library(headers INTERFACE)
target_include_directories(headers INTERFACE $<INSTALL_INTERFACE:include/tine>)
add_library(pools INTERFACE)
target_sources(pools INTERFACE $<INSTALL_INTERFACE:share/tine/allocator.c>)
target_link_libraries(pools INTERFACE headers)
install(TARGETS headers pools EXPORT TineTargets)

write_basic_package_version_file(TineConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT TineTargets NAMESPACE Tine:: DESTINATION ${package})
install(FILES cmake/TineConfig.cmake cmake/TineAddModel.cmake ${PROJECT_BINARY_DIR}/TineConfigVersion.cmake
        DESTINATION ${package})
