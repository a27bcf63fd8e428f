# Writes OUTPUT, a C++ source that defines `source_hash()` (bake/source_hash.h) over FILES, which are relative to ROOT.
# Neither the folder, the order of the files nor their line ends bear on it, so it is the same on every system.
list(SORT FILES)
set(hashes "")
foreach(file IN LISTS FILES)
  file(READ "${ROOT}/${file}" text)
  string(REPLACE "\r" "" text "${text}")
  string(SHA256 hash "${text}")
  string(APPEND hashes "${file} ${hash}\n")
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE "${OUTPUT}" "namespace ripplebake {
const char* source_hash() { return \"${hash}\"; }
}
")
