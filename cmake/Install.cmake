# The library, the manual page, `cmake --install` and the Debian package that `cpack` makes.
include(GNUInstallDirs)

add_library(hqlc_library SHARED backends/api/hqlc.c)
set_target_properties(hqlc_library PROPERTIES OUTPUT_NAME hqlc VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(hqlc_library PRIVATE hqlc_backends)
target_link_options(hqlc_library PRIVATE -Wl,--exclude-libs,ALL) # only hqlc.c's functions are public
set(pkgconfig ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH prefix_from_pkgconfig /prefix/${pkgconfig} /prefix)
configure_file(cmake/hqlc.pc.in hqlc.pc @ONLY)

add_custom_command(
    OUTPUT hqlc.1
    COMMAND ${CMAKE_COMMAND} -DHQLC=$<TARGET_FILE:hqlc> -DOUTPUT=hqlc.1 -DVERSION=${PROJECT_VERSION}
            -DDOCUMENTS=${CMAKE_INSTALL_DOCDIR} -P ${PROJECT_SOURCE_DIR}/cmake/Manual.cmake
    DEPENDS hqlc cmake/Manual.cmake
    VERBATIM)
add_custom_target(manual ALL DEPENDS hqlc.1)

install(TARGETS hqlc hqlc_library)
install(FILES backends/api/hqlc.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/hqlc.pc DESTINATION ${pkgconfig})
install(FILES ${PROJECT_BINARY_DIR}/hqlc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cmd/completion/hqlc.bash RENAME hqlc
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES cmd/completion/_hqlc DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(DIRECTORY docs/ examples TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The hqlc project")
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_PACKAGE_DESCRIPTION "Explains, lints and runs Apache Hive scripts without a cluster.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded on first use, which dpkg-shlibdeps cannot see.
string(REGEX MATCH "^[0-9]+" icu_version "${icu-i18n_VERSION}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libicu${icu_version}, libxml2, libedit2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, git")
include(CPack)
