# What `cmake --install` puts in the prefix: the program, the headers, the package that finds them, and the manual.
# CPack makes a .deb of the same.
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

install(FILES packaging/tine.bash DESTINATION share/bash-completion/completions RENAME tine)
install(FILES packaging/tine.zsh DESTINATION share/zsh/vendor-completions RENAME _tine)
install(FILES packaging/tine.fish DESTINATION share/fish/vendor_completions.d)
install(FILES README.md LICENSE DESTINATION share/doc/tine)
install(DIRECTORY docs DESTINATION share/doc/tine)
if(NOT CMAKE_CROSSCOMPILING) # the program writes its own man page
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:tine>]] --man-page OUTPUT_FILE [[${PROJECT_BINARY_DIR}/tine.1]])")
  install(FILES ${PROJECT_BINARY_DIR}/tine.1 DESTINATION share/man/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tine project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler of neural networks into plain C for DSPs and microcontrollers")
set(CPACK_PACKAGE_DESCRIPTION "Tine reads a PyTorch, ONNX or TFLite model, optimises and quantizes it,
plans its memory, and writes C99 with tuned kernels and no heap.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc, libc6-dev, binutils, clang-19, lld-19, qemu-system-arm, qemu-user")
include(CPack)
