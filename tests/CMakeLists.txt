find_package(doctest REQUIRED)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)

# The physics is a program of its own, without OpenImageIO, so that it can be carried to a machine with a GPU.
add_library(test_support STATIC support/main.cpp support/simulation.cpp support/user_scenes.cpp support/workspace.cpp)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(test_support PUBLIC
  RIPPLEBAKE_PROGRAM="$<TARGET_FILE:ripplebake>" RIPPLEBAKE_SOURCE="${PROJECT_SOURCE_DIR}"
  RIPPLEBAKE_TEST_DATA="${RIPPLEBAKE_TEST_DATA}")
target_link_libraries(test_support PUBLIC ripplebake_bake doctest::doctest)

add_executable(test-physics
  accuracy_test.cpp backends_test.cpp basins_test.cpp bed_test.cpp coarsening_test.cpp defaults_test.cpp drops_test.cpp
  edges_test.cpp loops_test.cpp maps_test.cpp river_test.cpp sea_test.cpp settling_test.cpp sources_test.cpp
  user_scenes_test.cpp)
target_link_libraries(test-physics PRIVATE test_support PkgConfig::HWY)

add_executable(test-files
  distance_test.cpp exr_test.cpp farm_test.cpp faults_test.cpp first_try_test.cpp packing_test.cpp program_test.cpp
  random_scenes_test.cpp rebake_test.cpp river_files_test.cpp scene_test.cpp sdf_command_test.cpp shore_test.cpp
  tables_test.cpp targets_test.cpp terrain_test.cpp)
target_link_libraries(test-files PRIVATE test_support PkgConfig::ASSIMP PkgConfig::HWY PkgConfig::OIIO PkgConfig::TIFF
  Imath::Imath ${TINYEXR_LIBRARY})
add_dependencies(test-files ripplebake test-faults)
# Most of a test file's compile time is the headers that all share.
set_target_properties(test-physics test-files PROPERTIES UNITY_BUILD ON)

add_library(test-faults MODULE support/faults.cpp)
set_target_properties(test-faults PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_compile_definitions(test-faults PRIVATE RIPPLEBAKE_VULKAN_LOADER="${Vulkan_LIBRARY}")
target_compile_options(test-faults PRIVATE -fno-sanitize=all)
target_compile_definitions(test-files PRIVATE RIPPLEBAKE_FAULTS="$<TARGET_FILE:test-faults>")

function(add_suites program)
  foreach(suite IN LISTS ARGN)
    add_test(NAME ${suite} COMMAND ${program} --test-suite=${suite})
    # A suite that matches no case is a failure, and so is any word from Vulkan's validation layer.
    set_tests_properties(${suite} PROPERTIES
      FAIL_REGULAR_EXPRESSION "test cases: +0 \\|;Validation (Error|Warning);SYNC-HAZARD"
      ENVIRONMENT "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT")
  endforeach()
endfunction()

add_suites(test-physics vulkan accuracy basins bed coarsening cpu defaults drops edges loops maps random river sea
  settling sources user-scenes)
add_suites(test-files distance exr farm faults first-try packing program random-scenes rebake river-files scene
  sdf-command shore tables targets terrain)
if(IS_DIRECTORY "${RIPPLEBAKE_TEST_DATA}")
  add_suites(test-files public-images)
  add_suites(test-physics berkhoff swashes)
else()
  foreach(suite public-images berkhoff swashes)
    add_test(NAME ${suite} COMMAND "${CMAKE_COMMAND}" -E echo "RIPPLEBAKE_TEST_DATA is not a folder")
    set_tests_properties(${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "not a folder")
  endforeach()
endif()

# Lavapipe and the validation layer leak, and are unloaded before their leaks could be told from ours.
set(suites_on_vulkan farm faults program tables vulkan)
set_property(TEST ${suites_on_vulkan} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
# The rest see no driver, which a long bake would otherwise load to look for a GPU. So their leaks are still found.
get_property(other_suites DIRECTORY PROPERTY TESTS)
list(REMOVE_ITEM other_suites ${suites_on_vulkan})
set_property(TEST ${other_suites} APPEND PROPERTY ENVIRONMENT VK_ICD_FILENAMES=none.json)
