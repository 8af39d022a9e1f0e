hqlc_layer(cmd ABOVE backends)
add_executable(hqlc main.c)
target_link_libraries(hqlc PRIVATE hqlc_cmd)
