# scripts/fuzz.sh builds these with clang and runs them. Other builds only know how to compile them,
# for the linter.
add_library(fuzz_target OBJECT EXCLUDE_FROM_ALL target.cpp)
target_link_libraries(fuzz_target PUBLIC altgrad_config)
add_custom_target(fuzzers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/target\\.cpp$")
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL "${source}")
    target_link_libraries(fuzz_${name} PRIVATE fuzz_target)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
endforeach()
