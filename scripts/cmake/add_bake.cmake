# ripplebake_add_bake(<name> SCENE <file or preset> [OUTPUT <folder>] [TARGET <engine>] [BACKEND <back end>]
#                     [SET <key=value>...] [ALL])
#
# Adds the target <name>, which bakes again when the scene, a file that it names, or the tool changes. The scene is
# relative to the source folder, and OUTPUT, by default <name>, to the build folder.
function(ripplebake_add_bake name)
  cmake_parse_arguments(PARSE_ARGV 1 bake "ALL" "SCENE;OUTPUT;TARGET;BACKEND" "SET")
  if(NOT DEFINED bake_SCENE OR DEFINED bake_UNPARSED_ARGUMENTS OR DEFINED bake_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "ripplebake_add_bake(${name}): expected SCENE, and any of OUTPUT, TARGET, BACKEND and SET, each "
                        "with a value; not: ${bake_UNPARSED_ARGUMENTS} ${bake_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT DEFINED bake_OUTPUT)
    set(bake_OUTPUT "${name}")
  endif()
  cmake_path(ABSOLUTE_PATH bake_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(options ${bake_SET})
  list(TRANSFORM options PREPEND "--set=")
  foreach(option TARGET BACKEND)
    if(DEFINED bake_${option})
      string(TOLOWER "--${option}" flag)
      list(APPEND options "${flag}=${bake_${option}}")
    endif()
  endforeach()

  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  add_custom_command(
    OUTPUT "${bake_OUTPUT}/manifest.json"
    COMMAND ripplebake::program bake --quiet -o "${bake_OUTPUT}" --depfile "${depfile}" ${options} -- "${bake_SCENE}"
    DEPENDS ripplebake::program
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Baking ${name}"
    VERBATIM)
  set(when "")
  if(bake_ALL)
    set(when ALL)
  endif()
  add_custom_target(${name} ${when} DEPENDS "${bake_OUTPUT}/manifest.json")
endfunction()
