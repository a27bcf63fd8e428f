add_executable(ripplebake
  ripplebake/bake_command.cpp ripplebake/bake_options.cpp ripplebake/batch_command.cpp ripplebake/check_command.cpp
  ripplebake/compare_commands.cpp ripplebake/console.cpp ripplebake/devices_command.cpp ripplebake/main.cpp
  ripplebake/manual.cpp ripplebake/preset_commands.cpp ripplebake/preview_command.cpp ripplebake/progress_meter.cpp
  ripplebake/sdf_command.cpp)
add_executable(ripplebake::program ALIAS ripplebake)
set_target_properties(ripplebake PROPERTIES EXPORT_NAME program)
target_link_libraries(ripplebake PRIVATE ripplebake_pipeline CLI11::CLI11)
add_dependencies(ripplebake ripplebake_assimp ripplebake_oiio)

if(RIPPLEBAKE_BENCH)
  # The baselines get every advantage that this machine's compiler can give them.
  add_library(bench_plain_loop STATIC bench/plain_loop.cpp)
  target_compile_options(bench_plain_loop PRIVATE -O3 -march=native -ffp-contract=fast)
  target_link_libraries(bench_plain_loop PUBLIC ripplebake_core)

  add_executable(bench-stencil bench/stencil.cpp)
  target_link_libraries(bench-stencil PRIVATE bench_plain_loop ripplebake_waves)

  add_executable(bench-plain-pipeline bench/plain_pipeline.cpp)
  target_compile_options(bench-plain-pipeline PRIVATE -O3 -march=native -ffp-contract=fast)
  target_link_libraries(bench-plain-pipeline PRIVATE bench_plain_loop ripplebake_waves PkgConfig::OIIO)

  add_executable(bench-distance bench/distance.cpp)
  target_link_libraries(bench-distance PRIVATE ripplebake_shore)

  add_executable(bench-river bench/river.cpp)
  target_link_libraries(bench-river PRIVATE ripplebake_flow)

  add_executable(bench-encode bench/encode.cpp)
  target_link_libraries(bench-encode PRIVATE ripplebake_image PkgConfig::OIIO)

  add_executable(bench-openexr-size bench/openexr_size.cpp)
  target_link_libraries(bench-openexr-size PRIVATE OpenEXR::OpenEXR TBB::tbb)
endif()
