# Writes OUTPUT, a C++ source that defines `EmbeddedFiles FUNCTION()` over FILES (core/embedded.h).
set(arrays "")
set(entries "")
set(index 0)
foreach(file IN LISTS FILES)
  get_filename_component(stem "${file}" NAME_WE)
  file(READ "${file}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND arrays "alignas(4) constexpr char kFile${index}[] = \"${escaped}\";\n")
  string(APPEND entries "    {\"${stem}\", {kFile${index}, sizeof kFile${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/embedded.h\"
namespace ripplebake {
${arrays}constexpr EmbeddedFile kFiles[] = {
${entries}};
EmbeddedFiles ${FUNCTION}() { return kFiles; }
}
")
