# Godot 3, with a Sprite or a ColorRect for each draw.
extends SceneTree


func fill(rgb: Array, alpha: int, area: Rect2) -> ColorRect:
	var node := ColorRect.new()
	node.color = Color8(rgb[0], rgb[1], rgb[2], alpha)
	node.rect_position = area.position
	node.rect_size = area.size
	return node


func node_of(draw: Dictionary) -> CanvasItem:
	var area := Rect2(draw.x, draw.y, draw.width, draw.height)
	if not draw.picture:
		return fill(draw.color, draw.alpha, area)
	var image := Image.new()
	image.load(draw.picture)
	var sprite := Sprite.new()
	sprite.texture = ImageTexture.new()
	sprite.texture.create_from_image(image, Texture.FLAG_FILTER)
	sprite.region_enabled = true
	sprite.region_rect = Rect2(draw.rect[0], draw.rect[1], draw.rect[2], draw.rect[3])
	sprite.position = area.position + area.size / 2
	sprite.scale = area.size / sprite.region_rect.size
	sprite.rotation_degrees = draw.degrees
	sprite.modulate.a8 = draw.alpha
	sprite.material = CanvasItemMaterial.new()
	sprite.material.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD if draw.additive else CanvasItemMaterial.BLEND_MODE_MIX
	return sprite


func _initialize() -> void:
	var file := File.new()
	file.open(Array(OS.get_cmdline_args()).back(), File.READ)
	for frame in parse_json(file.get_as_text()):
		var view := Viewport.new()
		view.size = Vector2(frame.size[0], frame.size[1])
		view.usage = Viewport.USAGE_2D
		view.render_target_v_flip = true
		view.render_target_update_mode = Viewport.UPDATE_ALWAYS
		view.gui_snap_controls_to_pixels = false
		view.add_child(fill(frame.background, 255, Rect2(Vector2(), view.size)))
		for draw in frame.draws:
			view.add_child(node_of(draw))
		root.add_child(view)
		yield(self, "idle_frame")
		yield(VisualServer, "frame_post_draw")
		view.get_texture().get_data().save_png(frame.output)
		view.queue_free()
	quit()
