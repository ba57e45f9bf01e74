find_package(OpenSSL REQUIRED)
altgrad_add_module(base fmt::fmt)
target_link_libraries(altgrad_base PRIVATE OpenSSL::Crypto)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS ALTGRAD_VERSION="${PROJECT_VERSION}")
