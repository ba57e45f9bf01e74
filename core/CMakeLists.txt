# The host: a static library a folder. Each links only those listed before it.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# altgrad_add_module(NAME DEPENDENCY...) builds the calling folder's sources as altgrad_NAME.
function(altgrad_add_module name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(altgrad_${name} STATIC ${sources})
    set_target_properties(altgrad_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_include_directories(altgrad_${name} PUBLIC "${PROJECT_SOURCE_DIR}/core")
    target_link_libraries(altgrad_${name} PUBLIC ${ARGN})
endfunction()

foreach(module base compute model data plugin config run report cli)
    add_subdirectory(${module})
endforeach()
