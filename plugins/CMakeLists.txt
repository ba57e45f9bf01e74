# Each folder is one library, built as a stranger's plugin is: on the SDK alone.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/altgrad")
add_custom_target(plugins)

file(GLOB families CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(family IN LISTS families)
    file(GLOB sources CONFIGURE_DEPENDS "${family}/*.cpp")
    if(sources)
        altgrad_add_plugin(${family} ${sources})
        add_dependencies(plugins ${family})
        install(TARGETS ${family} DESTINATION lib/altgrad)
    endif()
endforeach()
