# One element of a scene: its keys, and a picture, a fill or nothing to draw.
extends Node2D

const BLEND_MODES := {"over": CanvasItemMaterial.BLEND_MODE_MIX, "add": CanvasItemMaterial.BLEND_MODE_ADD}
const DEFAULT_KEY := {"t": 0.0, "x": 0.0, "y": 0.0, "scale": 1.0, "rotate": 0.0, "alpha": 255.0, "tint": "#ffffff"}

var poses := []
var parts := []

var _pivot: Vector2
var _fill: Vector2
var _loop: float
var _texture: ImageTexture


func _init(fields: Dictionary, blend: String) -> void:
	_pivot = _vector(fields.get("pivot", 0.0))
	_fill = _vector(fields.get("fill", 0.0))
	_loop = fields.get("loop", 0.0)
	material = CanvasItemMaterial.new()
	material.blend_mode = BLEND_MODES[blend]

	# A field that a key leaves out repeats the previous key's.
	var key := DEFAULT_KEY.duplicate()
	for changes in fields["keys"] if fields.get("keys") else [{}]:
		for field in changes:
			key[field] = changes[field]
		var color := Color(key.tint)
		color.a = key.alpha / 255.0
		poses.append({
			"t": key.t, "position": Vector2(key.x, key.y), "scale": _vector(key.scale),
			"angle": deg2rad(key.rotate), "color": color,
		})


# No other flag: Godot's default adds mipmaps and repeats, and a scene has neither.
func show_image(image: Image, filter: String) -> void:
	_texture = ImageTexture.new()
	_texture.create_from_image(image, Texture.FLAG_FILTER if filter == "bilinear" else 0)


# Every field is a straight line between the keys around t. Outside them the nearer end holds.
func seek(t: float) -> void:
	if _loop > 0:
		t = fposmod(t, _loop)
	var index := 0
	while index + 1 < poses.size() and poses[index + 1].t <= t:
		index += 1
	var from: Dictionary = poses[index]
	var to: Dictionary = poses[index + 1] if index + 1 < poses.size() and t > from.t else from
	var share: float = inverse_lerp(from.t, to.t, t) if to.t > from.t else 0.0

	# Not lerp_angle: 0 to 360 is a full turn.
	var turn := Transform2D(lerp(from.angle, to.angle, share), lerp(from.position, to.position, share) + _pivot)
	var stretch := Transform2D.IDENTITY.scaled(lerp(from.scale, to.scale, share))
	transform = turn * stretch * Transform2D(0.0, -_pivot)
	modulate = lerp(from.color, to.color, share)
	for part in parts:
		part.seek(t)


func _draw() -> void:
	if _texture:
		draw_texture(_texture, Vector2.ZERO)
	elif _fill != Vector2.ZERO:
		draw_rect(Rect2(Vector2.ZERO, _fill), Color.white)


static func _vector(value) -> Vector2:
	return Vector2(value[0], value[1]) if value is Array else Vector2(value, value)
