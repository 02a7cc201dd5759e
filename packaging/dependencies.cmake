# Read by CPack. The .deb depends on what the command and the runtime link. CPack's own search would
# add every MPI that there is a plug-in for, though a user needs at most one.
if(CPACK_GENERATOR STREQUAL "DEB")
    set(folder ${CPACK_OPARI_TREE}/shlibdeps)
    file(WRITE ${folder}/debian/control "")
    execute_process(COMMAND dpkg-shlibdeps -O ../bin/opari ../lib/libopari-pomp.so
                    WORKING_DIRECTORY ${folder} RESULT_VARIABLE status
                    OUTPUT_VARIABLE found ERROR_VARIABLE messages OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "dpkg-shlibdeps, of the package dpkg-dev, failed: ${status} ${messages}")
    endif()
    string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
endif()
