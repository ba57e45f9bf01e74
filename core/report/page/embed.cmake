# Joins the page's sources into two C++ string literals, which stand before and after its data.

# read_joined(VARIABLE FILE...). CMake runs again when one of the files changes.
function(read_joined variable)
    set(joined "")
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
        file(READ "${file}" text)
        if(file MATCHES "/LICENSE[^/]*$")
            set(text "/*\n${text}*/")
        endif()
        string(APPEND joined "${text}\n")
    endforeach()
    set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

set(vendored "${PROJECT_SOURCE_DIR}/third_party")
file(GLOB licences "${vendored}/d3/LICENSE*" "${vendored}/observable-plot/LICENSE*")
read_joined(libraries
    ${licences} "${vendored}/d3/d3.min.js" "${vendored}/observable-plot/plot.umd.min.js")
read_joined(scripts
    elements.js data.js series.js figure.js ranking.js sweeps.js curves.js heat_maps.js settings.js
    main.js)
read_joined(styles page.css)
read_joined(page page.html)

string(REGEX MATCH "^(.*)DATA(.*)$" page "${page}")
set(start "${CMAKE_MATCH_1}")
set(end "${CMAKE_MATCH_2}")
foreach(part start end)
    file(CONFIGURE OUTPUT page_${part}.inc CONTENT "R\"page(${${part}})page\"sv" @ONLY)
endforeach()
