cmake_minimum_required(VERSION 3.25)
project(altgrad VERSION 1.0.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

# An installation finds its own parts from where the program is, so it can be moved.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY configs DESTINATION share/altgrad)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION share/doc/altgrad)
install(DIRECTORY docs DESTINATION share/doc/altgrad FILES_MATCHING PATTERN *.md PATTERN *.png)
install(DIRECTORY third_party/ DESTINATION share/doc/altgrad/licences FILES_MATCHING PATTERN LICENSE*)

add_subdirectory(sdk)
add_subdirectory(core)
add_subdirectory(plugins)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
