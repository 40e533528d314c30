cmake_minimum_required(VERSION 3.19)
project(runview VERSION 0.3.0 LANGUAGES C)

option(RUNVIEW_WERROR "Treat compiler warnings as errors" OFF)
option(RUNVIEW_BABELTRACE "Read ROS 2 traces, if libbabeltrace2 is found" ON)
set(RUNVIEW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(CheckIPOSupported)
include(CTest)
include(GNUInstallDirs)

check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)

find_package(BISON 3.6 REQUIRED)
find_package(FLEX 2.6 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET glib-2.0>=2.68 gsl libarchive pangocairo yajl zlib)
# libcsv has no pkg-config file.
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(SCREEN REQUIRED IMPORTED_TARGET cairo-xlib x11)
pkg_check_modules(TCL REQUIRED tcl>=8.6)
pkg_check_modules(TK REQUIRED tk>=8.6)
set(BABELTRACE_FOUND OFF)
if(RUNVIEW_BABELTRACE)
    unset(BABELTRACE_FOUND)
    pkg_check_modules(BABELTRACE IMPORTED_TARGET babeltrace2)
    if(NOT BABELTRACE_FOUND)
        message(WARNING "libbabeltrace2 (libbabeltrace2-dev) was not found, so this build will not "
                        "read ROS 2 traces.")
    endif()
endif()
find_program(TCLSH NAMES tclsh tclsh8.6 tclsh9.0 REQUIRED)

# The package calls Tcl and Tk through their stubs; only the program links Tcl itself.
set(tcl_stubs ${TK_LINK_LIBRARIES})
list(FILTER tcl_stubs INCLUDE REGEX stub)
set(tcl_library ${TCL_LINK_LIBRARIES})
list(FILTER tcl_library EXCLUDE REGEX stub)

set(package_build_dir ${PROJECT_BINARY_DIR}/package)
set(package_install_dir lib/tcltk/runview)
file(RELATIVE_PATH package_from_bin ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_PREFIX}/${package_install_dir})

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 RUNVIEW_VERSION="${PROJECT_VERSION}")
if(RUNVIEW_SANITIZE)
    add_compile_options(-fsanitize=${RUNVIEW_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${RUNVIEW_SANITIZE})
endif()

add_library(warnings INTERFACE)
target_compile_options(warnings INTERFACE -Wall -Wextra -Wconversion -Wshadow
                       $<$<BOOL:${RUNVIEW_WERROR}>:-Werror>)

add_subdirectory(grammar)
add_subdirectory(src)
add_subdirectory(tcl)
add_subdirectory(src/packaging)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
