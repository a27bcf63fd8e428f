# Compiles the shaders to SPIR-V and embeds them.
file(GLOB shader_includes CONFIGURE_DEPENDS *.inl *.glsl *.h)
set(shaders "")

function(add_shader name source)
  set(spirv "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
  add_custom_command(
    OUTPUT "${spirv}"
    COMMAND Vulkan::glslangValidator --quiet --target-env vulkan1.2 "-I${PROJECT_SOURCE_DIR}" ${ARGN}
            "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${spirv}"
    DEPENDS ${source} ${shader_includes}
    VERBATIM)
  set(shaders ${shaders} "${spirv}" PARENT_SCOPE)
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS passes.h)
file(READ passes.h table)
string(REGEX MATCHALL "PASS\\([a-z_]+, [A-Za-z]+Params\\)" passes "${table}")
foreach(pass IN LISTS passes)
  string(REGEX MATCH "\\(([a-z_]+), ([A-Za-z]+)" _ "${pass}")
  add_shader(${CMAKE_MATCH_1} pass.comp -DPASS_FUNCTION=${CMAKE_MATCH_1}_pass -DPASS_PARAMS=${CMAKE_MATCH_2})
endforeach()
foreach(form shuffle shared)
  string(COMPARE EQUAL ${form} shuffle shuffles)
  add_shader(leapfrog_${form} sweep.comp -DSERIES=0 -DWEIGHTED=0 -DSHUFFLE=${shuffles})
  add_shader(series_${form} sweep.comp -DSERIES=1 -DWEIGHTED=0 -DSHUFFLE=${shuffles})
  add_shader(weighted_${form} sweep.comp -DSERIES=1 -DWEIGHTED=1 -DSHUFFLE=${shuffles})
endforeach()

add_library(ripplebake_kernels STATIC)
ripplebake_embed(ripplebake_kernels embedded_shaders ${shaders})
target_include_directories(ripplebake_kernels PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(ripplebake_kernels PRIVATE ripplebake_core)
