#include <assimp/commonMetaData.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "mesh/mesh.h"

namespace ripplebake {
namespace {

using Transform = aiMatrix4x4t<double>;

void add_node(const aiScene& scene, const aiNode& node, const Transform& transform, Mesh& mesh) {
  for (unsigned i = 0; i < node.mNumMeshes; ++i) {
    const aiMesh& part = *scene.mMeshes[node.mMeshes[i]];
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (unsigned v = 0; v < part.mNumVertices; ++v) {
      const aiVector3t<double> point = transform * static_cast<aiVector3t<double>>(part.mVertices[v]);
      mesh.vertices.push_back({point.x, point.y, point.z});
    }
    for (unsigned f = 0; f < part.mNumFaces; ++f) {
      const unsigned* corners = part.mFaces[f].mIndices;
      if (part.mFaces[f].mNumIndices == 3)
        mesh.triangles.push_back({first + corners[0], first + corners[1], first + corners[2]});
    }
  }
  for (unsigned i = 0; i < node.mNumChildren; ++i) {
    add_node(scene, *node.mChildren[i], transform * static_cast<Transform>(node.mChildren[i]->mTransformation), mesh);
  }
}

// An FBX file states its axes and its unit, in centimetres. Axes other than the usual two sets are left unstated.
void read_fbx_settings(const aiMetadata& settings, Mesh& mesh) {
  const auto integer = [&](const char* key) {
    std::int32_t value = -1;
    settings.Get(key, value);
    return value;
  };
  if (integer("UpAxisSign") == 1 && integer("CoordAxis") == 0 && integer("CoordAxisSign") == 1) {
    if (integer("UpAxis") == 1 && integer("FrontAxisSign") == 1) mesh.up = UpAxis::y;
    if (integer("UpAxis") == 2 && integer("FrontAxisSign") == -1) mesh.up = UpAxis::z;
  }
  if (float centimetres = 0; settings.Get("UnitScaleFactor", centimetres) && centimetres > 0)
    mesh.metres_per_unit = centimetres / 100.0;
}

void read(const std::filesystem::path& file, Mesh& mesh, std::string& error) {
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFile(file.string(), aiProcess_Triangulate | aiProcess_ValidateDataStructure);
  if (scene == nullptr) {
    error = importer.GetErrorString();
    error = error.substr(0, error.find('\n'));
    return;
  }
  aiString name;
  if (scene->mMetaData != nullptr) scene->mMetaData->Get(AI_METADATA_SOURCE_FORMAT, name);
  const std::string format = name.C_Str();
  const bool is_fbx = format.find("FBX") != std::string::npos;
  if (is_fbx) read_fbx_settings(*scene->mMetaData, mesh);
  if (format.find("glTF") != std::string::npos) {
    mesh.up = UpAxis::y;
    mesh.metres_per_unit = 1;
  }
  // An FBX root has no transform of its own. Some versions of Assimp put the file's axes and unit there.
  add_node(*scene, *scene->mRootNode, is_fbx ? Transform() : static_cast<Transform>(scene->mRootNode->mTransformation),
           mesh);
}

}  // namespace
}  // namespace ripplebake

void ripplebake_read_with_assimp(const std::filesystem::path& file, ripplebake::Mesh& mesh, std::string& error) {
  try {
    ripplebake::read(file, mesh, error);
  } catch (const std::exception& failure) {
    error = failure.what();
  }
}
