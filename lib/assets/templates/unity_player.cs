// Made by ripplebake. Add it to the water's object: it finds the frames, and hands the shader the two on either side
// of `seconds`.
using UnityEngine;

[RequireComponent(typeof(Renderer))]
public class Ripplebake_{{identifier}} : MonoBehaviour {
  public float seconds;
{{#sequences}}
  public Texture2D[] {{id}}_frames;
{{/sequences}}

#if UNITY_EDITOR
  static Texture2D Find(string guid) {
    return UnityEditor.AssetDatabase.LoadAssetAtPath<Texture2D>(UnityEditor.AssetDatabase.GUIDToAssetPath(guid));
  }

  void Reset() {
{{#sequences}}
    {{id}}_frames = System.Array.ConvertAll(new[] { {{guids}} }, Find);
{{/sequences}}
  }
#endif

  void Update() {
    const float fps = {{fps}}f;
    const int count = (int){{frames}};
    seconds += Time.deltaTime;
    int frame = (int)(seconds * fps + 0.001f);
    frame = {{#loops}}frame % count{{/loops}}{{^loops}}Mathf.Min(frame, count - 1){{/loops}};
    Material material = GetComponent<Renderer>().material;
    material.SetFloat("clip_time", seconds + 0.001f / fps);
{{#sequences}}
    material.SetTexture("{{id}}_map", {{id}}_frames[frame]);
    material.SetTexture("{{id}}_next", {{id}}_frames[(frame + 1) % count]);
{{/sequences}}
  }
}
