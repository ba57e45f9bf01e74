# The targets that plugins link, and altgrad_add_plugin(). Needs ALTGRAD_INCLUDE_DIR.
include_guard(GLOBAL)

# The C header alone.
add_library(altgrad_sdk INTERFACE)
add_library(altgrad::sdk ALIAS altgrad_sdk)
target_include_directories(altgrad_sdk INTERFACE "${ALTGRAD_INCLUDE_DIR}")

# Defines altgrad::armadillo: Armadillo's headers, straight on LAPACK.
function(altgrad_find_armadillo)
    if(TARGET altgrad_armadillo)
        return()
    endif()
    find_path(ARMADILLO_INCLUDE_DIR armadillo REQUIRED)
    find_package(LAPACK REQUIRED)
    add_library(altgrad_armadillo INTERFACE)
    add_library(altgrad::armadillo ALIAS altgrad_armadillo)
    target_include_directories(altgrad_armadillo SYSTEM INTERFACE "${ARMADILLO_INCLUDE_DIR}")
    target_link_libraries(altgrad_armadillo INTERFACE ${LAPACK_LIBRARIES})
    target_compile_features(altgrad_armadillo INTERFACE cxx_std_20)
    # Armadillo's own threads would start at 320 elements, and compete with the host's.
    target_compile_definitions(altgrad_armadillo INTERFACE
        ARMA_DONT_USE_WRAPPER ARMA_DONT_USE_OPENMP ARMA_DONT_USE_ARPACK ARMA_DONT_USE_SUPERLU)
endfunction()

# altgrad_add_plugin(NAME SOURCE...) builds NAME.so, which exports the entry point alone.
function(altgrad_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE altgrad::sdk)
    if(ARGN MATCHES "\\.(cpp|cc|cxx)(;|$)")
        altgrad_find_armadillo()
        target_link_libraries(${name} PRIVATE altgrad::armadillo)
    endif()
    target_compile_definitions(${name} PRIVATE AG_PLUGIN_VERSION="${PROJECT_VERSION}")
    set_target_properties(${name} PROPERTIES
        PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    target_link_options(${name} PRIVATE "LINKER:-z,defs" "LINKER:--as-needed"
        "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
endfunction()
