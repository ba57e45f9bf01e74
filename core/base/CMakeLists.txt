find_package(OpenSSL REQUIRED)
altgrad_add_module(base fmt::fmt)
target_link_libraries(altgrad_base PRIVATE OpenSSL::Crypto)
