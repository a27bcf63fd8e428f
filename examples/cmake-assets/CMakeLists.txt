# A game's build that bakes its water, and a tool of its own that calls the library.
#
#   cmake -B build                             with ripplebake installed
#   cmake -B build -DRIPPLEBAKE_GIT=<address>  to build it from its repository instead
cmake_minimum_required(VERSION 3.25)
project(water_assets LANGUAGES CXX)

if(RIPPLEBAKE_GIT)
  include(FetchContent)
  FetchContent_Declare(ripplebake GIT_REPOSITORY "${RIPPLEBAKE_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(ripplebake)
else()
  find_package(ripplebake 0.2 REQUIRED)
endif()

ripplebake_add_bake(pond ALL SCENE ../pond/pond.json OUTPUT assets/pond TARGET godot
  SET domain.resolution=128 time.frames=16 output.layout=atlas)

add_executable(bake-one bake_one.cpp)
target_link_libraries(bake-one PRIVATE ripplebake::ripplebake)
