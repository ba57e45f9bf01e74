find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
altgrad_add_module(cli altgrad_report)
target_link_libraries(altgrad_cli PRIVATE CLI11::CLI11 indicators::indicators)

add_executable(altgrad main.cpp)
target_link_libraries(altgrad PRIVATE altgrad_cli)
set_target_properties(altgrad PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(altgrad plugins)
target_compile_options(altgrad_cli PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it compiles twice as fast

install(TARGETS altgrad DESTINATION bin)

# altgrad_embed(OUTPUT FOLDER ENDING) writes the folder's files with that ending as pairs of string
# literals: the path without the ending, and the text.
function(altgrad_embed output folder ending)
    file(GLOB_RECURSE paths CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*${ending}")
    foreach(path IN LISTS paths)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${path}")
        file(READ "${folder}/${path}" text)
        string(REGEX REPLACE "^(.+)${ending}$" "\\1" name "${path}")
        string(APPEND pairs "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    endforeach()
    file(CONFIGURE OUTPUT ${output} CONTENT "@pairs@" @ONLY)
endfunction()

altgrad_embed(examples.inc "${PROJECT_SOURCE_DIR}/configs" .toml)
altgrad_embed(templates.inc "${PROJECT_SOURCE_DIR}/sdk/templates" "")
target_include_directories(altgrad_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
