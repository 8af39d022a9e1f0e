hqlc_layer(backends ABOVE optimizer)
hqlc_link(backends inih libcgraph)
hqlc_headers(backends libxml-2.0)
find_package(BZip2 REQUIRED)
target_link_libraries(hqlc_backends PUBLIC BZip2::BZip2)
target_compile_definitions(hqlc_backends PUBLIC HQLC_VERSION="${PROJECT_VERSION}")

# ORC's metadata. The other codecs are loaded on first use.
find_program(PROTOC_C protoc-c REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
    OUTPUT ${generated}/orc.pb-c.c ${generated}/orc.pb-c.h
    COMMAND ${PROTOC_C} --c_out=${generated} orc.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/formats/orc
    DEPENDS formats/orc/orc.proto)
target_sources(hqlc_backends PRIVATE ${generated}/orc.pb-c.c)
target_include_directories(hqlc_backends SYSTEM PUBLIC ${generated})
hqlc_link(backends libprotobuf-c zlib)
hqlc_headers(backends liblz4 libzstd snappy)
