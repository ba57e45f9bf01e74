find_package(Catch2 3 REQUIRED)
add_custom_target(unit_tests)
add_subdirectory(fuzz)
add_compile_options(-O0) # the tests take longer to optimize than to run

# altgrad_add_tests(NAME FOLDER LIBRARY...) builds the folder's sources as the program test_NAME.
function(altgrad_add_tests name folder)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    if(NOT sources)
        return()
    endif()
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE Catch2::Catch2WithMain ${ARGN})
    target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_compile_definitions(test_${name} PRIVATE
        ALTGRAD_PLUGIN_DIR="${PROJECT_BINARY_DIR}/lib/altgrad")
    if("altgrad_run" IN_LIST ARGN)
        add_dependencies(test_${name} plugins)
    endif()
    add_dependencies(unit_tests test_${name})
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT
        "LSAN_OPTIONS=suppressions='${PROJECT_SOURCE_DIR}/tests/support/leaks.supp'")
endfunction()

file(GLOB modules CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/*)
foreach(module IN LISTS modules)
    altgrad_add_tests(${module} unit/${module} altgrad_${module})
endforeach()
altgrad_add_tests(reference reference altgrad_run altgrad::armadillo)
target_link_libraries(test_plugin PRIVATE altgrad::armadillo)
add_subdirectory(abi)

add_subdirectory(e2e/support)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME e2e COMMAND Python3::Interpreter -m pytest -q --ignore tests/e2e/sdk WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
# These compile plugins, so they run beside the others.
add_test(NAME sdk COMMAND Python3::Interpreter -m pytest -q tests/e2e/sdk WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(sdk PROPERTIES COST 60)
set_tests_properties(e2e sdk PROPERTIES ENVIRONMENT "ALTGRAD_BUILD=${PROJECT_BINARY_DIR}")

add_executable(peak bench/peak.cpp)
target_link_libraries(peak PRIVATE altgrad_compute)
