# find_package(altgrad): the SDK of the installation that holds this file, wherever that has moved.
get_filename_component(ALTGRAD_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(ALTGRAD_INCLUDE_DIR "${ALTGRAD_PREFIX}/include")
set(ALTGRAD_ARMADILLO_DIR "${ALTGRAD_PREFIX}/include/altgrad-armadillo")
include("${CMAKE_CURRENT_LIST_DIR}/lapack.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/altgrad-sdk.cmake")
