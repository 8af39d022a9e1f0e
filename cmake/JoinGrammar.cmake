# Makes the inputs of bison and flex: hql.y from the grammar's fragments, hql.l from the scanner, and
# in both what derives from the table of keywords.

file(STRINGS ${KEYWORDS} rows REGEX "^KEYWORD")
set(index 0)
foreach(row ${rows})
    string(REGEX MATCH "\"(.+)\", ([A-Z_]+), ([A-Z]+)," _ "${row}")
    list(APPEND tokens ${CMAKE_MATCH_2})
    if(CMAKE_MATCH_3 STREQUAL "UNRESERVED")
        list(APPEND unreserved ${CMAKE_MATCH_2})
    endif()
    string(APPEND keyword_rules "\"${CMAKE_MATCH_1}\" KEYWORD(${CMAKE_MATCH_2}, ${index});\n")
    math(EXPR index "${index} + 1")
endforeach()
list(REMOVE_DUPLICATES tokens)
list(REMOVE_DUPLICATES unreserved)
list(JOIN tokens " " tokens)
list(JOIN unreserved " | " unreserved)

# A fragment is declarations, a %% line and rules.
foreach(fragment ${FRAGMENTS})
    file(READ ${fragment} text)
    string(FIND "${text}" "\n%%\n" divide)
    string(SUBSTRING "${text}" 0 ${divide} head)
    math(EXPR divide "${divide} + 4")
    string(SUBSTRING "${text}" ${divide} -1 tail)
    string(REGEX REPLACE "[^\n]" "" newlines "${head}")
    string(LENGTH "${newlines}" line)
    math(EXPR line "${line} + 3")
    string(APPEND declarations "#line 1 \"${fragment}\"\n${head}\n")
    string(APPEND rules "#line ${line} \"${fragment}\"\n${tail}")
endforeach()
file(WRITE ${OUTPUT}/hql.y "${declarations}%token <token> ${tokens}\n"
     "%type <token> unreserved_keyword\n%%\nunreserved_keyword: ${unreserved};\n${rules}")

file(READ ${SCANNER} scanner)
string(REPLACE "    /* @keywords@ */\n" "${keyword_rules}" scanner "${scanner}")
file(WRITE ${OUTPUT}/hql.l "${scanner}")
