# The targets that plugins link, and altgrad_add_plugin(). It is given ALTGRAD_INCLUDE_DIR,
# ALTGRAD_ARMADILLO_DIR and ALTGRAD_LAPACK.
if(TARGET altgrad::sdk)
    return()
endif()

# The C header alone.
add_library(altgrad::sdk INTERFACE IMPORTED GLOBAL)
target_include_directories(altgrad::sdk INTERFACE "${ALTGRAD_INCLUDE_DIR}")
set_target_properties(altgrad::sdk PROPERTIES SYSTEM OFF)

# Armadillo's headers, straight on the host's LAPACK. Its own threads would start at 320 elements,
# and compete with the host's.
set(ALTGRAD_ARMADILLO_DEFINITIONS
    ARMA_DONT_USE_WRAPPER ARMA_DONT_USE_OPENMP ARMA_DONT_USE_ARPACK ARMA_DONT_USE_SUPERLU)
add_library(altgrad::armadillo INTERFACE IMPORTED GLOBAL)
target_include_directories(altgrad::armadillo INTERFACE "${ALTGRAD_ARMADILLO_DIR}")
target_link_libraries(altgrad::armadillo INTERFACE ${ALTGRAD_LAPACK})
target_compile_features(altgrad::armadillo INTERFACE cxx_std_20)
target_compile_definitions(altgrad::armadillo INTERFACE ${ALTGRAD_ARMADILLO_DEFINITIONS})

# altgrad_add_plugin(NAME SOURCE...) builds NAME.so, which exports the entry point alone.
function(altgrad_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    target_link_libraries(${name} PRIVATE altgrad::sdk m)
    if(ARGN MATCHES "\\.(cpp|cc|cxx)(;|$)")
        target_link_libraries(${name} PRIVATE altgrad::armadillo)
    endif()
    target_compile_definitions(${name} PRIVATE AG_PLUGIN_VERSION="${PROJECT_VERSION}")
    set_target_properties(${name} PROPERTIES
        PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    target_link_options(${name} PRIVATE "LINKER:-z,defs" "LINKER:--as-needed"
        "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
endfunction()
