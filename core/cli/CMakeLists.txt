find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
altgrad_add_module(cli altgrad_run)
target_link_libraries(altgrad_cli PRIVATE CLI11::CLI11 indicators::indicators)

add_executable(altgrad main.cpp)
target_link_libraries(altgrad PRIVATE altgrad_cli)
set_target_properties(altgrad PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(altgrad plugins)
target_compile_options(altgrad_cli PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it compiles twice as fast
