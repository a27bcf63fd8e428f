# One library a folder. Each links only those above it.

add_library(ripplebake_core STATIC core/platform.cpp core/text.cpp)
target_include_directories(ripplebake_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(ripplebake_core PUBLIC RIPPLEBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ripplebake_core PUBLIC fmt::fmt TBB::tbb ${CMAKE_DL_LIBS})

# Vulkan's loader is not linked: volk opens it at run time.
add_library(ripplebake_compute STATIC
  compute/cpu/cpu_device.cpp compute/cpu/passes.cpp compute/cpu/sweeps.cpp
  compute/vulkan/command_stream.cpp compute/vulkan/context.cpp compute/vulkan/loader.cpp
  compute/vulkan/memory.cpp compute/vulkan/pipelines.cpp compute/vulkan/vulkan_device.cpp)
target_include_directories(ripplebake_compute SYSTEM PRIVATE "${VOLK_INCLUDE_DIR}")
target_link_libraries(ripplebake_compute
  PUBLIC ripplebake_core ripplebake_kernels
  PRIVATE PkgConfig::HWY Vulkan::Headers)
# Vectors of unknown length cannot be members of a struct, and SSSE3 adds little to the baseline.
target_compile_definitions(ripplebake_compute PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

add_library(ripplebake_scene STATIC
  scene/document.cpp scene/json_text.cpp scene/keys.cpp scene/origins.cpp scene/presets.cpp scene/scene.cpp
  scene/schema.cpp scene/validate.cpp)
file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/presets/*.json")
ripplebake_embed(ripplebake_scene embedded_presets ${presets})
target_link_libraries(ripplebake_scene PUBLIC ripplebake_core nlohmann_json::nlohmann_json)

add_library(ripplebake_image STATIC
  image/exr_encoder.cpp image/frame.cpp image/image.cpp image/read_image.cpp image/zip_block.cpp)
target_link_libraries(ripplebake_image
  PUBLIC ripplebake_core
  PRIVATE OpenEXR::OpenEXR OpenEXR::OpenEXRCore PkgConfig::ISAL PkgConfig::SPNG)

add_library(ripplebake_oiio MODULE image/oiio_module.cpp)
target_link_libraries(ripplebake_oiio PRIVATE ripplebake_image PkgConfig::OIIO)
set_target_properties(ripplebake_oiio PROPERTIES
  PREFIX "" OUTPUT_NAME oiio LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/ripplebake")

add_library(ripplebake_shore STATIC
  shore/image_mask.cpp shore/neighbours.cpp shore/outline.cpp shore/scan.cpp shore/water_mask.cpp)
target_link_libraries(ripplebake_shore PUBLIC ripplebake_scene PRIVATE ripplebake_image ripplebake_compute)

add_library(ripplebake_waves STATIC
  waves/drop_injector.cpp waves/drop_patch.cpp waves/drop_schedule.cpp waves/excitation.cpp
  waves/recurrences.cpp waves/refinement.cpp waves/series_fit.cpp waves/stencil_spectrum.cpp
  waves/step_plan.cpp waves/wave_modes.cpp waves/wave_solver.cpp)
target_link_libraries(ripplebake_waves PUBLIC ripplebake_compute ripplebake_shore)

add_library(ripplebake_maps STATIC maps/caustics.cpp maps/map.cpp maps/sunlight.cpp maps/surface_maps.cpp)
target_link_libraries(ripplebake_maps PUBLIC ripplebake_waves)

add_library(ripplebake_bake STATIC
  bake/bake.cpp bake/estimate.cpp bake/job.cpp bake/manifest.cpp bake/output_folder.cpp)
target_link_libraries(ripplebake_bake PUBLIC ripplebake_maps ripplebake_image)
