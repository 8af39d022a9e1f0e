hqlc_layer(cmd ABOVE backends)
add_executable(hqlc main.c)
target_compile_definitions(hqlc PRIVATE HQLC_VERSION="${PROJECT_VERSION}")
target_link_libraries(hqlc PRIVATE hqlc_cmd)
