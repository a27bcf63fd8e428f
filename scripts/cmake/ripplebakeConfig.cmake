# Gives the targets ripplebake::program and ripplebake::ripplebake, and the function ripplebake_add_bake.
include("${CMAKE_CURRENT_LIST_DIR}/ripplebakeTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_bake.cmake")
