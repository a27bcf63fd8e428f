// Which source this program was built from, so that a bake by other code is not taken to be up to date.
#pragma once

namespace ripplebake {

// The SHA-256 of all the source that decides what a bake writes, in hexadecimal. scripts/cmake/source_hash.cmake makes
// it.
const char* source_hash();

}  // namespace ripplebake
