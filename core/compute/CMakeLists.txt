find_package(dnnl REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
altgrad_add_module(compute altgrad_base)
target_link_libraries(altgrad_compute PRIVATE DNNL::dnnl hwy::hwy OpenMP::OpenMP_CXX)

# Only instruction sets that differ for our purposes, and whose vector size is known when compiling.
set(unused_targets "HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX10_2|HWY_ALL_SVE")
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
    string(APPEND unused_targets "|HWY_AVX3|HWY_AVX3_ZEN4|HWY_AVX3_SPR") # each takes minutes to instrument
    target_compile_options(altgrad_compute PRIVATE -O1)
endif()
target_compile_definitions(altgrad_compute PRIVATE "HWY_DISABLED_TARGETS=(${unused_targets})")
