# Plays a blitref scene file in a window, or saves one frame of it for `blitref verify`.
#   godot3-runner --path examples/godot -s play.gd --scene=/path/scene.json [--time=30 --capture=/path/out.png]
extends SceneTree

const Screen = preload("screen.gd")

var options := {"time": "0"}
var screen := Screen.new()
var t := 0.0


func _initialize() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--") and "=" in argument:
			var pair: PoolStringArray = argument.trim_prefix("--").split("=", true, 1)
			options[pair[0]] = pair[1]
	root.add_child(screen)
	var problem: String = screen.open(options.scene) if "scene" in options else "name a scene with --scene=FILE"
	if problem:
		printerr(problem)
		quit(2)
		return
	t = float(options.time)
	screen.seek(t)
	if "capture" in options:
		capture(options.capture)
	else:
		show_window()


func show_window() -> void:
	OS.window_size = screen.size
	var view := TextureRect.new()
	view.texture = screen.get_texture()
	root.add_child(view)
	connect("idle_frame", self, "advance")


func advance() -> void:
	t += root.get_process_delta_time() * screen.rate
	screen.seek(fmod(t, screen.length))


func capture(path: String) -> void:
	yield(VisualServer, "frame_post_draw")
	quit(0 if screen.get_texture().get_data().save_png(path) == OK else 2)
