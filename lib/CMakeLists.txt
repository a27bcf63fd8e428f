# One library a folder. Each links only those above it.

add_library(ripplebake_core STATIC core/platform.cpp core/text.cpp)
target_include_directories(ripplebake_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(ripplebake_core PUBLIC RIPPLEBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(ripplebake_core PUBLIC fmt::fmt TBB::tbb ${CMAKE_DL_LIBS})

# Vulkan's loader is not linked: volk opens it at run time.
add_library(ripplebake_compute STATIC
  compute/fourier.cpp
  compute/cpu/cpu_device.cpp compute/cpu/nearest_segment.cpp compute/cpu/passes.cpp compute/cpu/sweeps.cpp
  compute/vulkan/command_stream.cpp compute/vulkan/context.cpp compute/vulkan/loader.cpp
  compute/vulkan/memory.cpp compute/vulkan/pipelines.cpp compute/vulkan/vulkan_device.cpp)
target_include_directories(ripplebake_compute SYSTEM PRIVATE "${VOLK_INCLUDE_DIR}")
target_link_libraries(ripplebake_compute
  PUBLIC ripplebake_core ripplebake_kernels
  PRIVATE PkgConfig::HWY Vulkan::Headers)
# Highway has these include themselves, once for each instruction set. The sanitizers' checks of locals and references
# would put every vector of the formulas in memory, and slow them tenfold.
set_source_files_properties(compute/cpu/nearest_segment.cpp compute/cpu/passes.cpp compute/cpu/sweeps.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-fno-sanitize-address-use-after-scope;-fno-sanitize=alignment,null,object-size,pointer-overflow")
# Vectors of unknown length cannot be members of a struct, and SSSE3 adds little to the baseline.
target_compile_definitions(ripplebake_compute PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

add_library(ripplebake_scene STATIC
  scene/csv_table.cpp scene/defaults.cpp scene/document.cpp scene/drop_defaults.cpp scene/flow_keys.cpp
  scene/json_text.cpp scene/keys.cpp scene/obj_polyline.cpp scene/origins.cpp scene/output_keys.cpp scene/presets.cpp
  scene/read_flow.cpp scene/read_output.cpp scene/read_sources.cpp scene/scene.cpp scene/schema.cpp
  scene/source_keys.cpp scene/terrain_keys.cpp scene/validate.cpp)
file(GLOB presets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/presets/*.json")
ripplebake_embed(ripplebake_scene embedded_presets ${presets})
target_link_libraries(ripplebake_scene PUBLIC ripplebake_core nlohmann_json::nlohmann_json)

add_library(ripplebake_image STATIC
  image/deflate.cpp image/exr_encoder.cpp image/frame.cpp image/image.cpp image/png_encoder.cpp image/read_image.cpp
  image/read_raw.cpp image/zip_block.cpp)
target_link_libraries(ripplebake_image
  PUBLIC ripplebake_core
  PRIVATE OpenEXR::OpenEXR OpenEXR::OpenEXRCore PkgConfig::ISAL PkgConfig::SPNG)

add_library(ripplebake_mesh STATIC mesh/mesh.cpp)
target_link_libraries(ripplebake_mesh PUBLIC ripplebake_scene)

# Modules that the program loads on first need, since their libraries take longer to load than a small bake.
function(add_module name source)
  add_library(ripplebake_${name} MODULE ${source})
  target_link_libraries(ripplebake_${name} PRIVATE ${ARGN})
  set_target_properties(ripplebake_${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/ripplebake")
endfunction()
add_module(oiio image/oiio_module.cpp ripplebake_image PkgConfig::OIIO PkgConfig::TIFF)
add_module(assimp mesh/assimp_module.cpp ripplebake_mesh PkgConfig::ASSIMP)

add_library(ripplebake_shore STATIC
  shore/channels.cpp shore/contour.cpp shore/cut_cells.cpp shore/distance.cpp shore/image_mask.cpp shore/merge.cpp
  shore/mesh_bed.cpp shore/mesh_section.cpp shore/neighbours.cpp shore/outline.cpp shore/polygon_boolean.cpp
  shore/resample.cpp shore/scan.cpp shore/shore.cpp shore/terraces.cpp shore/terrain.cpp)
target_link_libraries(ripplebake_shore
  PUBLIC ripplebake_scene ripplebake_image
  PRIVATE ripplebake_compute ripplebake_mesh ${CLIPPER_LIBRARY})

add_library(ripplebake_waves STATIC
  waves/ambient.cpp waves/ambient_drive.cpp waves/bed.cpp waves/bed_plan.cpp waves/calibration.cpp waves/cell_map.cpp
  waves/coarsening.cpp waves/current.cpp waves/defaults.cpp waves/downpour.cpp waves/drop_injector.cpp
  waves/drop_patch.cpp waves/drop_schedule.cpp waves/energy_guard.cpp waves/enlarger.cpp waves/excitation.cpp
  waves/fetch.cpp waves/field_change.cpp waves/gerstner.cpp waves/lap_sum.cpp waves/losses.cpp waves/movers.cpp
  waves/recurrences.cpp waves/refinement.cpp waves/riding_stepper.cpp waves/sea.cpp waves/series_fit.cpp
  waves/sideways.cpp waves/solver_grid.cpp waves/stamper.cpp waves/stencil_spectrum.cpp waves/step_fit.cpp
  waves/step_plan.cpp waves/stepper.cpp waves/surface.cpp waves/swell.cpp waves/wave_modes.cpp waves/wave_plan.cpp
  waves/wave_solver.cpp waves/wet_cells.cpp waves/wind_spectrum.cpp)
target_link_libraries(ripplebake_waves PUBLIC ripplebake_compute ripplebake_shore)

add_library(ripplebake_flow STATIC
  flow/carve.cpp flow/cell_system.cpp flow/correction.cpp flow/course.cpp flow/drape.cpp flow/marcher.cpp
  flow/refine.cpp flow/residual.cpp flow/riverbed.cpp flow/route.cpp flow/settling.cpp flow/solve_river.cpp
  flow/standing_water.cpp flow/stream_of.cpp)
target_link_libraries(ripplebake_flow PUBLIC ripplebake_waves)

add_library(ripplebake_maps STATIC
  maps/caustics.cpp maps/foam.cpp maps/lighting_window.cpp maps/map.cpp maps/motion.cpp maps/river_foam.cpp
  maps/river_maps.cpp maps/shore_maps.cpp maps/sunlight.cpp maps/surface_maps.cpp maps/wave_maps.cpp maps/whitecaps.cpp)
target_link_libraries(ripplebake_maps PUBLIC ripplebake_flow)

add_library(ripplebake_assets STATIC
  assets/baked.cpp assets/canvas.cpp assets/detail.cpp assets/engine_files.cpp assets/highlights.cpp
  assets/mesh_text.cpp assets/shaders.cpp assets/sheets.cpp assets/texture.cpp)
file(GLOB templates CONFIGURE_DEPENDS assets/templates/*)
ripplebake_embed(ripplebake_assets embedded_templates ${templates})
target_include_directories(ripplebake_assets SYSTEM PRIVATE "${MUSTACHE_INCLUDE_DIR}")
target_link_libraries(ripplebake_assets PUBLIC ripplebake_scene ripplebake_image PRIVATE ripplebake_compute)

add_library(ripplebake_preview STATIC
  preview/bake_reader.cpp preview/diagrams.cpp preview/landscape.cpp preview/page.cpp preview/preview.cpp
  preview/renderer.cpp)
target_link_libraries(ripplebake_preview PUBLIC ripplebake_assets ripplebake_flow)

add_library(ripplebake_bake STATIC
  bake/backend.cpp bake/bake.cpp bake/checksum.cpp bake/clip_writer.cpp bake/estimate.cpp bake/fingerprint.cpp
  bake/flat_maps.cpp bake/frame_pipeline.cpp bake/job.cpp bake/journal.cpp bake/manifest.cpp bake/measures.cpp
  bake/output_folder.cpp bake/parts.cpp bake/run.cpp bake/segments.cpp bake/single_image.cpp bake/tables.cpp
  bake/whole_file.cpp)
target_link_libraries(ripplebake_bake PUBLIC ripplebake_maps ripplebake_assets PRIVATE ripplebake_mesh PkgConfig::ISAL)
# A folder that another build baked is never taken for up to date, so its keys hold a hash of the source.
file(GLOB_RECURSE hashed CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" *.cpp *.h assets/templates/*
  "${PROJECT_SOURCE_DIR}/kernels/*")
list(FILTER hashed EXCLUDE REGEX "(/\\.|~$)")  # an editor's or a desktop's own files
list(APPEND hashed CMakeLists.txt lib/CMakeLists.txt)
list(TRANSFORM hashed PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE hashed_paths)
set(hash_script "${PROJECT_SOURCE_DIR}/scripts/cmake/source_hash.cmake")
set(hash_source "${CMAKE_CURRENT_BINARY_DIR}/embedded_hash.cpp")
add_custom_command(
  OUTPUT "${hash_source}"
  COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${hash_source}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${hashed}" -P "${hash_script}"
  DEPENDS ${hashed_paths} "${hash_script}"
  COMMENT "Hashing the source"
  VERBATIM)
target_sources(ripplebake_bake PRIVATE "${hash_source}")
set_source_files_properties("${hash_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(ripplebake_pipeline STATIC
  pipeline/batch.cpp pipeline/compare.cpp pipeline/depfile.cpp pipeline/named_file.cpp pipeline/slurm.cpp)
target_link_libraries(ripplebake_pipeline PUBLIC ripplebake_bake ripplebake_preview)

# The library for other programs. It shows only its own few functions, so its users need none of the others' headers.
add_library(ripplebake_api SHARED api/api.cpp)
add_library(ripplebake::ripplebake ALIAS ripplebake_api)
target_include_directories(ripplebake_api PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/api>")
target_compile_features(ripplebake_api INTERFACE cxx_std_17)
target_link_libraries(ripplebake_api PRIVATE ripplebake_bake)
target_link_options(ripplebake_api PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
set_target_properties(ripplebake_api PROPERTIES
  OUTPUT_NAME ripplebake EXPORT_NAME ripplebake SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_dependencies(ripplebake_api ripplebake_assimp ripplebake_oiio)
