"""The study of stills on real engines."""
