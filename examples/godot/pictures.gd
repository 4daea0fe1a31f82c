# Loads a sprite's picture as stored. Godot's importer would recolour clear texels, which filtering shows.
extends Reference

const PNG_SIGNATURE_SIZE := 8
const CHUNK_FRAME_SIZE := 12


# Straight RGBA, cut to the sprite's rect, with keyed texels clear. Null if that cannot be done.
static func load_sprite(sprite: Dictionary, folder: String) -> Image:
	var path := folder.plus_file(sprite.file)
	var key = sprite.get("key")
	var image := Image.new()
	var status := image.load_png_from_buffer(_with_clear_index(path, key)) if key is float else image.load(path)
	if status != OK:
		return null
	image.convert(Image.FORMAT_RGBA8)
	if "rect" in sprite:
		image = image.get_rect(Rect2(sprite.rect[0], sprite.rect[1], sprite.rect[2], sprite.rect[3]))
	if key is String:
		_clear_color(image, Color(key))
	return image


static func _clear_color(image: Image, key: Color) -> void:
	image.lock()
	for y in image.get_height():
		for x in image.get_width():
			if image.get_pixel(x, y).to_html(false) == key.to_html(false):
				image.set_pixel(x, y, Color(key.r, key.g, key.b, 0))
	image.unlock()


# Godot drops a picture's indices as it decodes, and keying by colour would also clear other indices of that
# colour. So the key goes into the file's own table of palette alphas, the tRNS chunk, before decoding.
static func _with_clear_index(path: String, key: int) -> PoolByteArray:
	var file := File.new()
	if path.get_extension().to_lower() != "png" or file.open(path, File.READ) != OK:
		return PoolByteArray()
	file.endian_swap = true
	var png := StreamPeerBuffer.new()
	png.big_endian = true
	png.put_data(file.get_buffer(PNG_SIGNATURE_SIZE))
	var alphas := PoolByteArray()
	var keyed := false
	while file.get_position() + CHUNK_FRAME_SIZE <= file.get_len():
		var size := file.get_32()
		var chunk := file.get_buffer(4 + size)
		var checksum := file.get_32()
		var type := chunk.subarray(0, 3).get_string_from_ascii()
		if type == "tRNS":
			alphas = chunk.subarray(4, -1)
			continue
		if type == "IDAT" and not keyed:
			while alphas.size() <= key:
				alphas.append(255)
			alphas[key] = 0
			var table := "tRNS".to_ascii() + alphas
			_put_chunk(png, table, _crc32(table))
			keyed = true
		_put_chunk(png, chunk, checksum)
	return png.data_array


static func _put_chunk(png: StreamPeerBuffer, chunk: PoolByteArray, checksum: int) -> void:
	png.put_u32(chunk.size() - 4)
	png.put_data(chunk)
	png.put_u32(checksum)


static func _crc32(bytes: PoolByteArray) -> int:
	var crc := 0xffffffff
	for byte in bytes:
		crc ^= byte
		for _bit in 8:
			crc = (crc >> 1) ^ (0xedb88320 if crc & 1 else 0)
	return crc ^ 0xffffffff
