# find_package(Tine): the program Tine::tine, the run-time libraries, and tine_add_model().
include("${CMAKE_CURRENT_LIST_DIR}/TineTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/TineAddModel.cmake")
