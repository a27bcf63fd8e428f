# What is installed, and its packages. The folders are fixed, as the modules are found at ../lib/ripplebake from the
# program or the library, wherever the whole is put.
include(CMakePackageConfigHelpers)

install(TARGETS ripplebake ripplebake_api EXPORT ripplebakeTargets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS ripplebake_assimp ripplebake_oiio LIBRARY DESTINATION lib/ripplebake)
install(DIRECTORY lib/api/ripplebake DESTINATION include)
install(DIRECTORY docs examples DESTINATION share/doc/ripplebake)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/ripplebake)

install(EXPORT ripplebakeTargets NAMESPACE ripplebake:: DESTINATION lib/cmake/ripplebake)
write_basic_package_version_file(ripplebakeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES scripts/cmake/add_bake.cmake scripts/cmake/ripplebakeConfig.cmake
  "${PROJECT_BINARY_DIR}/ripplebakeConfigVersion.cmake" DESTINATION lib/cmake/ripplebake)

# Installs as `file` in `folder` what the program prints when given the words that follow.
function(install_printed file folder)
  list(JOIN ARGN " " words)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:ripplebake>\" ${words}
                  OUTPUT_FILE \"${PROJECT_BINARY_DIR}/${file}.printed\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${PROJECT_BINARY_DIR}/${file}.printed" RENAME ${file} DESTINATION ${folder})
endfunction()
install_printed(ripplebake.1 share/man/man1 manual)
install_printed(ripplebake share/bash-completion/completions completion bash)
install_printed(ripplebake.fish share/fish/vendor_completions.d completion fish)
install_printed(scene.schema.json share/ripplebake schema)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The ripplebake project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Bakes physically right water into textures for game engines")
set(CPACK_PACKAGE_DESCRIPTION "From a JSON scene it makes flipbooks of waves, shore distance fields and flow maps.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libvulkan1)
include(CPack)
