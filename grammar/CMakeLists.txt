hqlc_layer(grammar ABOVE ast)

find_package(BISON 3.8 REQUIRED)
find_package(FLEX 2.6 REQUIRED)

set(fragments prologue names expr select from dml create storage drop alter iceberg show admin
              workload epilogue)
list(TRANSFORM fragments REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/rules/\\1.y")
set(keywords ${PROJECT_SOURCE_DIR}/ast/keywords.def)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

add_custom_command(
    OUTPUT ${generated}/hql.y ${generated}/hql.l
    COMMAND ${CMAKE_COMMAND} "-DFRAGMENTS=${fragments}" -DKEYWORDS=${keywords}
            -DSCANNER=${CMAKE_CURRENT_SOURCE_DIR}/scanner.l -DOUTPUT=${generated}
            -P ${PROJECT_SOURCE_DIR}/cmake/JoinGrammar.cmake
    DEPENDS ${fragments} ${keywords} scanner.l ${PROJECT_SOURCE_DIR}/cmake/JoinGrammar.cmake
    VERBATIM)
bison_target(parser ${generated}/hql.y ${generated}/hql_parser.c
             DEFINES_FILE ${generated}/hql_parser.h)
flex_target(scanner ${generated}/hql.l ${generated}/hql_scanner.c)
target_sources(hqlc_grammar PRIVATE ${BISON_parser_OUTPUTS} ${FLEX_scanner_OUTPUTS})
target_include_directories(hqlc_grammar SYSTEM PRIVATE ${generated})
