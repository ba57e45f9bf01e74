find_package(tomlplusplus REQUIRED)
altgrad_add_module(config altgrad_data altgrad_plugin)
target_link_libraries(altgrad_config PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(altgrad_config PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it compiles twice as fast
