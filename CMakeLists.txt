cmake_minimum_required(VERSION 3.25)
project(ripplebake VERSION 0.1.0 LANGUAGES C CXX)

option(RIPPLEBAKE_TESTS "Build the tests" ON)
option(RIPPLEBAKE_BENCH "Build the benchmark's baselines, which are tuned to this machine" OFF)
set(RIPPLEBAKE_TEST_DATA "" CACHE PATH "Folder of public test images; tests that need it are skipped without it")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# Formulas fuse multiply-adds explicitly, so that every compiler gives the same bits.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wshadow -Wfloat-conversion -ffp-contract=off -fno-math-errno)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)  # GCC 12 misreads std::string (its bug 105329)
add_link_options(LINKER:--as-needed)

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR 3.1 REQUIRED)
find_package(TBB REQUIRED)
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)
find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_library(CLIPPER_LIBRARY polyclipping REQUIRED)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(OIIO REQUIRED IMPORTED_TARGET OpenImageIO)
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET spng)

# Adds to `target` a source that defines `EmbeddedFiles function()` over the files that follow.
function(ripplebake_embed target function)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${source}" "-DFUNCTION=${function}" "-DFILES=${ARGN}" -P "${script}"
    DEPENDS ${ARGN} "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()

add_subdirectory(kernels)
add_subdirectory(lib)
add_subdirectory(apps)
if(RIPPLEBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
