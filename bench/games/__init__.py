"""Programs from Debian, traced under Xvfb with llvmpipe."""
