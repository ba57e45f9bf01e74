find_package(CURL REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(libdeflate REQUIRED)
find_package(ZLIB REQUIRED)
altgrad_add_module(data altgrad_model)
target_link_libraries(altgrad_data PRIVATE
    CURL::libcurl ICU::uc LibArchive::LibArchive libdeflate::libdeflate_shared ZLIB::ZLIB)

# The digits become a string literal.
file(READ sources/digits.csv.gz digits HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" digits "${digits}")
file(CONFIGURE OUTPUT digits.inc CONTENT "\"@digits@\"sv\n" @ONLY)
target_include_directories(altgrad_data PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
