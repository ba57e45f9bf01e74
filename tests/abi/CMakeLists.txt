altgrad_add_tests(abi . altgrad_plugin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/plugins")
target_compile_definitions(test_abi PRIVATE ALTGRAD_TEST_PLUGINS="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")

# The header alone, as strict C99 and C++20.
foreach(ending c cpp)
    file(CONFIGURE OUTPUT alone.${ending} CONTENT "#include <altgrad/plugin.h>\n")
    target_sources(test_abi PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/alone.${ending}")
    set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/alone.${ending}" PROPERTIES
        COMPILE_OPTIONS "-pedantic-errors;-Wconversion;-Wundef;-Werror")
endforeach()
set_target_properties(test_abi PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

# Their faults are meant, and some are ones that altgrad_add_plugin() would prevent.
function(add_test_plugin name source)
    add_library(abi_${name} MODULE plugins/${source})
    target_link_libraries(abi_${name} PRIVATE altgrad::sdk m)
    target_compile_options(abi_${name} PRIVATE -fno-sanitize=all)
    string(TOUPPER ${name} macro)
    target_compile_definitions(abi_${name} PRIVATE ${macro})
    set_target_properties(abi_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
    add_dependencies(test_abi abi_${name})
endfunction()

foreach(name sound older newer needs_newer next_major no_entry null_entry unresolved talkative
        crashing_start hanging_start exiting_start crashing_entry)
    add_test_plugin(${name} loading.c)
endforeach()
add_test_plugin(throwing_start throwing.cpp)
add_test_plugin(throwing_entry throwing.cpp)
add_test_plugin(faulty faulty.c)

# It sees only the header beside it. tests/e2e/test_frozen.py trains with it.
add_library(abi_frozen MODULE 1.0/frozen.c)
set_target_properties(abi_frozen PROPERTIES PREFIX "" OUTPUT_NAME frozen C_STANDARD 99
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/1.0")
