# What the end-to-end tests load into the program.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/support")
add_library(disk_faults MODULE disk_faults.c)
target_link_libraries(disk_faults PRIVATE ${CMAKE_DL_LIBS})

altgrad_add_plugin(awkward awkward.c)
set_target_properties(awkward PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/plugins")
