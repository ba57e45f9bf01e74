find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
altgrad_add_module(cli altgrad_report)
target_link_libraries(altgrad_cli PRIVATE CLI11::CLI11 indicators::indicators)

add_executable(altgrad main.cpp)
target_link_libraries(altgrad PRIVATE altgrad_cli)
set_target_properties(altgrad PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(altgrad plugins)
target_compile_options(altgrad_cli PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it compiles twice as fast

# The pipelines in configs/, built in for `altgrad init`.
file(GLOB_RECURSE examples CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_SOURCE_DIR}/configs/*.toml")
foreach(example IN LISTS examples)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/configs/${example}")
    file(READ "${PROJECT_SOURCE_DIR}/configs/${example}" text)
    string(REGEX REPLACE "\\.toml$" "" name "${example}")
    string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT examples.inc CONTENT "@entries@" @ONLY)
target_include_directories(altgrad_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
