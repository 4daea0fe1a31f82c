"""The seeded study: random scenes, drawn by the OpenGL ES port with known mistakes, given to `verify`."""
