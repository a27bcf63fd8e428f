// A ripplebake bake, for three.js.
//
//   const water = await loadWater();  // or loadWater({ variant: "mobile" }), or "sprite"
//   scene.add(water.mesh);            // centred on its origin, with -z north
//   water.update(seconds);            // in every frame
//
// Its look is in water.material.uniforms. Give `surroundings` a cube texture to reflect that in place of the sky.
import * as THREE from "three";
import { EXRLoader } from "three/addons/loaders/EXRLoader.js";

export const bake = {{web_bake}};

const shaders = {{web_shaders}};

async function loadTexture(file, folder, repeats) {
  const address = new URL(file.split("/").map(encodeURIComponent).join("/"), folder).href;
  const loader = file.endsWith(".exr") ? new EXRLoader() : new THREE.TextureLoader();
  const texture = await loader.loadAsync(address);
  texture.colorSpace = THREE.NoColorSpace;
  texture.wrapS = texture.wrapT = repeats ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
  texture.generateMipmaps = true;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.needsUpdate = true;
  return texture;
}

export async function loadWater({ variant = "water", folder = import.meta.url, segments = 255 } = {}) {
  const textures = {};
  await Promise.all(bake.textures.map(async ({ id, files, repeats }) => {
    textures[id] = await Promise.all(files.map((file) => loadTexture(file, folder, repeats)));
  }));

  const uniforms = { seconds: { value: 0 }, sun_direction: { value: new THREE.Vector3(0.3, 0.6, -0.7) },
                     surroundings: { value: null }, has_surroundings: { value: false } };
  for (const [name, value] of Object.entries(bake.looks)) {
    uniforms[name] = { value: Array.isArray(value) ? new THREE.Vector3(...value) : value };
  }
  for (const id in textures) {
    uniforms[`${id}_map`] = { value: textures[id][0] };
    uniforms[`${id}_next`] = { value: textures[id][0] };
  }
  const material = new THREE.ShaderMaterial({
    uniforms,
    transparent: bake.has_land,
    vertexShader: `${shaders[variant].vertex}
      void main() {
        vec3 eye = (inverse(modelMatrix) * vec4(cameraPosition, 1.0)).xyz;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(water_vertex(position, eye), 1.0);
      }`,
    fragmentShader: `${shaders[variant].fragment}
      void main() {
        gl_FragColor = water_fragment();
        #include <tonemapping_fragment>
        #include <colorspace_fragment>
      }`,
  });
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(...bake.size, segments, segments).rotateX(-Math.PI / 2), material);
  mesh.frustumCulled = false;

  function update(seconds) {
    // Just past the frame, so that the shader cannot round to the one before.
    const frame = bake.loop ? THREE.MathUtils.euclideanModulo(seconds * bake.fps + 1e-3, bake.frames)
                            : THREE.MathUtils.clamp(seconds * bake.fps + 1e-3, 0, bake.frames - 1);
    uniforms.clip_time.value = Math.max(seconds + 1e-3 / bake.fps, 0);
    uniforms.has_surroundings.value = uniforms.surroundings.value !== null;
    for (const [id, frames] of Object.entries(textures)) {
      uniforms[`${id}_map`].value = frames[Math.floor(frame) % frames.length];
      uniforms[`${id}_next`].value = frames[(Math.floor(frame) + 1) % frames.length];
    }
  }
  update(0);
  return { mesh, material, textures, update };
}
