# The bundled plugins use the same targets and function as the installed package offers.
find_path(ARMADILLO_INCLUDE_DIR armadillo REQUIRED)
find_package(LAPACK REQUIRED)
set(ALTGRAD_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include")
set(ALTGRAD_ARMADILLO_DIR "${ARMADILLO_INCLUDE_DIR}")
set(ALTGRAD_LAPACK ${LAPACK_LIBRARIES})
include(cmake/altgrad-sdk.cmake)

# The build folder is laid out as an installation, so that it serves as an SDK too.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/altgrad")
set(pkgconfig "${PROJECT_BINARY_DIR}/lib/pkgconfig")
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${package}/altgrad-config-version.cmake"
    COMPATIBILITY SameMajorVersion)
configure_file(cmake/altgrad-config.cmake "${package}/" COPYONLY)
configure_file(cmake/altgrad-sdk.cmake "${package}/" COPYONLY)
configure_file(cmake/exports.map "${package}/" COPYONLY)

# Of the host's LAPACK, only the files: a plugin must use the very same.
list(FILTER ALTGRAD_LAPACK INCLUDE REGEX "^/")
file(CONFIGURE OUTPUT "${package}/lapack.cmake" @ONLY
    CONTENT "set(ALTGRAD_LAPACK \"@ALTGRAD_LAPACK@\")\n")
list(JOIN ALTGRAD_LAPACK " " lapack_flags)
list(JOIN ALTGRAD_ARMADILLO_DEFINITIONS " -D" armadillo_flags)
configure_file(cmake/altgrad.pc.in "${pkgconfig}/altgrad.pc" @ONLY)

# Armadillo's headers come along, so that a plugin's author needs only a compiler.
set(headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}/altgrad-armadillo")
file(CREATE_LINK "${ALTGRAD_INCLUDE_DIR}/altgrad" "${headers}/altgrad" SYMBOLIC)
foreach(part armadillo armadillo_bits)
    file(CREATE_LINK "${ARMADILLO_INCLUDE_DIR}/${part}" "${headers}/altgrad-armadillo/${part}" SYMBOLIC)
endforeach()

install(DIRECTORY include/altgrad DESTINATION include)
install(FILES "${ARMADILLO_INCLUDE_DIR}/armadillo" DESTINATION include/altgrad-armadillo)
install(DIRECTORY "${ARMADILLO_INCLUDE_DIR}/armadillo_bits" DESTINATION include/altgrad-armadillo)
install(DIRECTORY "${package}" DESTINATION lib/cmake)
install(DIRECTORY "${pkgconfig}" DESTINATION lib)
