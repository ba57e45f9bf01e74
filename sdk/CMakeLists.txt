# The bundled plugins use the same targets and function as the installed package offers.
set(ALTGRAD_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include")
include(cmake/altgrad-sdk.cmake)
altgrad_find_armadillo()
