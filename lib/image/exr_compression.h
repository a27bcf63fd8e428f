#pragma once

namespace ripplebake {

enum class ExrCompression { zip, none, piz };

}  // namespace ripplebake
