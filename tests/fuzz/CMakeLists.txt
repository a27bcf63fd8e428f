# The manifest's reader is compiled here, so that the fuzzer needs none of the kernels.
add_executable(fuzz-parsers parsers.cpp ../../lib/assets/baked.cpp ../../lib/assets/texture.cpp)
target_link_libraries(fuzz-parsers PRIVATE ripplebake_scene ripplebake_image)
target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer)
