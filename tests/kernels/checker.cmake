# What the kernel checker is made of, here and on a board.
set(here ${CMAKE_CURRENT_LIST_DIR})
get_filename_component(runtime ${here}/../../runtime ABSOLUTE)
file(GLOB checks CONFIGURE_DEPENDS ${here}/checks/*.c)
file(GLOB headers CONFIGURE_DEPENDS ${here}/*.h ${runtime}/kernels/*.h ${runtime}/isa/*/*.h)
file(GLOB harness CONFIGURE_DEPENDS ${here}/*.c)
set(shared_includes ${here} ${runtime}/isa/portable ${runtime}/kernels ${runtime}/platform ${runtime})

# Links the headers of a folder of runtime/isa, and those that it does not replace, into ISA_kernels, as a
# generated folder has them. A search path would not do: a header finds its own neighbours first.
function(link_kernels isa) # and any folder that it builds on
  set(target ${CMAKE_CURRENT_BINARY_DIR}/${isa}_kernels)
  file(REMOVE_RECURSE ${target})
  file(MAKE_DIRECTORY ${target})
  foreach(folder ${isa} ${ARGN} portable ../kernels)
    file(GLOB names RELATIVE ${runtime}/isa/${folder} ${runtime}/isa/${folder}/*.h)
    foreach(name ${names})
      if(NOT EXISTS ${target}/${name})
        file(CREATE_LINK ${runtime}/isa/${folder}/${name} ${target}/${name} SYMBOLIC COPY_ON_ERROR)
      endif()
    endforeach()
  endforeach()
endfunction()

# The harness and the portable side, which any number of checkers share.
function(add_reference platform)
  add_library(reference_checks OBJECT ${harness} ${checks} ${platform})
  target_compile_definitions(reference_checks PRIVATE SIDE=portable)
  target_include_directories(reference_checks PRIVATE ${shared_includes})
endfunction()

function(add_checker name isa) # and any folder that it builds on
  link_kernels(${isa} ${ARGN})
  add_executable(${name} ${checks})
  target_compile_definitions(${name} PRIVATE SIDE=tuned)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${isa}_kernels ${shared_includes})
  target_link_libraries(${name} PRIVATE reference_checks)
endfunction()
