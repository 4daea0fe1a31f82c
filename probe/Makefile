# Builds the probe with mingw-w64: 32-bit for real Windows, 64-bit for Wine.
OUT ?= ../build/probe
SOURCES = $(wildcard *.c)
INPUTS = $(SOURCES) $(wildcard *.h) ../src/evidence/direct3d/probe/matrix.h Makefile

FLAGS = -std=c11 -Os -I../src -Wall -Wextra -Wconversion -Wshadow -Werror -ffreestanding \
	-fno-asynchronous-unwind-tables -nostdlib -mwindows -s -Wl,--no-insert-timestamp
LIBRARIES = -lkernel32 -luser32 -lversion

all: $(OUT)/blitref-probe.exe $(OUT)/blitref-probe64.exe

# Windows 98 runs on a 486, and refuses a program marked for a system later than 4.
$(OUT)/blitref-probe.exe: $(INPUTS)
	@mkdir -p $(OUT)
	i686-w64-mingw32-gcc $(FLAGS) -march=i486 -Wl,-e,_probe_start,--subsystem,windows:4.0,--major-os-version,4 \
		$(SOURCES) $(LIBRARIES) -o $@

$(OUT)/blitref-probe64.exe: $(INPUTS)
	@mkdir -p $(OUT)
	x86_64-w64-mingw32-gcc $(FLAGS) -Wl,-e,probe_start $(SOURCES) $(LIBRARIES) -o $@
