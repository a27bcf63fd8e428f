// bake-one SCENE FOLDER
#include <ripplebake/ripplebake.h>

#include <iostream>

int main(int count, char** words) {
  if (count != 3) return 2;
  ripplebake::api::Options options;
  options.scene = words[1];
  options.output = words[2];
  options.settings = {"domain.resolution=64", "time.frames=4"};
  const ripplebake::api::Result result = ripplebake::api::bake(options);
  std::cout << (result.status == 0 ? result.manifest : result.error) << '\n';
  return result.status;
}
