# Made by ripplebake. It hands the water's shader the two frames on either side of `seconds`.
extends MeshInstance{{^is_godot3}}3D{{/is_godot3}}

const FILES = {{sequence_files}}
const FPS = {{fps}}
const LOOPS = {{#loops}}true{{/loops}}{{^loops}}false{{/loops}}

var seconds = 0.0
var frames = {}


func _ready():
	var folder = get_script().resource_path.get_base_dir()
	for id in FILES:
		frames[id] = []
		for file in FILES[id]:
			frames[id].append(load(folder + "/" + file))


func _process(delta):
	seconds += delta
	var frame = int(seconds * FPS + 0.001)
	material_override.{{godot_setter}}("clip_time", seconds + 0.001 / FPS)
	for id in frames:
		var count = frames[id].size()
		var first = frame % count if LOOPS else int(min(frame, count - 1))
		material_override.{{godot_setter}}(id + "_map", frames[id][first])
		material_override.{{godot_setter}}(id + "_next", frames[id][(first + 1) % count])
