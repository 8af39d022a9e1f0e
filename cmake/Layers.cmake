# Each top folder is one library that sees only its own headers and those of the layers beneath.
# The source root is on no include path; a folder of links stands in for it, so an include that
# points the wrong way does not compile.
function(hqlc_layer name)
    cmake_parse_arguments(LAYER "" "ABOVE" "" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.c)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
    set(view ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${view})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)
    add_library(hqlc_${name} STATIC ${sources})
    target_include_directories(hqlc_${name} PUBLIC ${view})
    if(LAYER_ABOVE)
        target_link_libraries(hqlc_${name} PUBLIC hqlc_${LAYER_ABOVE})
    endif()
endfunction()

# Links a layer with libraries that pkg-config knows.
function(hqlc_link name)
    foreach(library ${ARGN})
        pkg_check_modules(${library} REQUIRED IMPORTED_TARGET GLOBAL ${library})
        target_link_libraries(hqlc_${name} PUBLIC PkgConfig::${library})
    endforeach()
endfunction()

# Gives a layer the headers of libraries that it loads on first use (ast/base/library.h).
function(hqlc_headers name)
    foreach(library ${ARGN})
        pkg_check_modules(${library} REQUIRED ${library})
        target_include_directories(hqlc_${name} SYSTEM PRIVATE ${${library}_INCLUDE_DIRS})
    endforeach()
endfunction()
