find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions.hpp REQUIRED)
altgrad_add_module(report altgrad_run)
target_include_directories(altgrad_report SYSTEM PRIVATE "${BOOST_MATH_INCLUDE_DIR}")
target_compile_options(altgrad_report PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it compiles twice as fast

include(page/embed.cmake)
target_include_directories(altgrad_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
