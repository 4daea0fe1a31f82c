# A scene file as a viewport of the scene's own size, so that no window or stretch mode resamples it.
extends Viewport

const Element = preload("element.gd")
const Pictures = preload("pictures.gd")

var rate := 60.0
var length := 1.0

var _sprites := {}
var _images := {}
var _top := []


# Returns what is wrong, or "". `blitref info` checks a scene file far more closely.
func open(path: String) -> String:
	var file := File.new()
	var scene = parse_json(file.get_as_text()) if file.open(path, File.READ) == OK else null
	if not scene is Dictionary:
		return "%s: cannot read it as a scene" % path

	size = Vector2(scene["size"][0], scene["size"][1])
	usage = USAGE_2D
	render_target_v_flip = true
	render_target_update_mode = UPDATE_ALWAYS
	var background := ColorRect.new()
	background.rect_size = size
	background.color = Color(scene.get("background", "#000000"))
	add_child(background)

	_sprites = scene.get("sprites", {})
	for sprite in _sprites:
		_images[sprite] = Pictures.load_sprite(_sprites[sprite], path.get_base_dir())
		if not _images[sprite]:
			return "%s: cannot load it, or key it by index (that needs an indexed PNG)" % _sprites[sprite].file
	var problem := _add_elements(scene.get("elements", []), self, _top)
	rate = scene.get("rate", rate)
	length = scene.get("length", length)
	return problem


func seek(t: float) -> void:
	for element in _top:
		element.seek(t)


# Godot paints in tree order and passes transform and colour down, just as a scene does.
func _add_elements(list: Array, parent: Node, added: Array) -> String:
	for fields in list:
		var sprite: Dictionary = _sprites.get(fields.get("sprite"), {})
		var blend = fields.get("blend", sprite.get("blend", "over"))
		if not (blend is String and blend in Element.BLEND_MODES):
			return "%s: this player blends only with over and add" % fields.name
		var element := Element.new(fields, blend)
		if sprite:
			element.show_image(_images[fields.sprite], fields.get("filter", "nearest" if "key" in sprite else "bilinear"))
		parent.add_child(element)
		added.append(element)
		length = max(length, element.poses.back().t + 1)
		var problem := _add_elements(fields.get("children", []), element, element.parts)
		if problem:
			return problem
	return ""
