hqlc_layer(ast)
target_link_libraries(hqlc_ast PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})
