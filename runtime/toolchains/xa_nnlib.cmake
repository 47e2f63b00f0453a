# Cadence's NN library: your own target of that name, or else the one that you built in XA_NNLIB_DIR.
if(NOT TARGET xa_nnlib)
  find_path(XA_NNLIB_HEADERS xa_nnlib_api.h HINTS "${XA_NNLIB_DIR}/include/nnlib" NO_CMAKE_FIND_ROOT_PATH)
  find_file(XA_NNLIB_ARCHIVE xa_nnlib.a
            HINTS "${XA_NNLIB_DIR}/lib" "${XA_NNLIB_DIR}/build" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT XA_NNLIB_HEADERS OR NOT XA_NNLIB_ARCHIVE)
    message(FATAL_ERROR "Cadence's NN library was not found; build it, and set XA_NNLIB_DIR to its xa_nnlib folder")
  endif()
  add_library(xa_nnlib STATIC IMPORTED GLOBAL)
  set_target_properties(xa_nnlib PROPERTIES IMPORTED_LOCATION "${XA_NNLIB_ARCHIVE}"
                        INTERFACE_INCLUDE_DIRECTORIES "${XA_NNLIB_HEADERS};${XA_NNLIB_HEADERS}/..")
endif()
target_link_libraries(${PROJECT_NAME} PRIVATE xa_nnlib)
