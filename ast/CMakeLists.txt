hqlc_layer(ast)
hqlc_link(ast jansson)
target_link_libraries(hqlc_ast PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
