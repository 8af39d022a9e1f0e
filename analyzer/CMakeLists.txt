hqlc_layer(analyzer ABOVE grammar)
hqlc_link(analyzer libpcre2-8 nettle zlib)
hqlc_headers(analyzer icu-i18n libxml-2.0)
target_link_libraries(hqlc_analyzer PUBLIC m)
