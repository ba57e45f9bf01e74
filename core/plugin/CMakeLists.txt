find_path(BOOST_DLL_INCLUDE_DIR boost/dll/shared_library.hpp REQUIRED)
altgrad_add_module(plugin altgrad_model altgrad::sdk ${CMAKE_DL_LIBS})
target_include_directories(altgrad_plugin SYSTEM PRIVATE "${BOOST_DLL_INCLUDE_DIR}")
target_compile_definitions(altgrad_plugin PRIVATE BOOST_DLL_USE_STD_FS)
