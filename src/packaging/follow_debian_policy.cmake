# Run by CPack on the installed files, before it packs them.
if(NOT CPACK_GENERATOR STREQUAL DEB)
    return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
set(doc ${share}/doc/runview)

file(READ ${share}/runview/LICENSE licence)
file(WRITE ${doc}/copyright "${licence}
The program links the GNU Scientific Library, so passing on this binary is also
subject to the GNU General Public License, version 3. Its text is in
/usr/share/common-licenses/GPL-3.
")
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "runview (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * The changes are listed in /usr/share/runview/CHANGELOG.md.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
file(CREATE_LINK ../../runview/docs ${doc}/manual SYMBOLIC)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${doc}/changelog ${share}/man/man1/runview.1
                COMMAND_ERROR_IS_FATAL ANY)
# Whatever the builder's umask was.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
