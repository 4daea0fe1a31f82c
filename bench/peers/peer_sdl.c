/* SDL 3's blitter, and its software renderer for what is rotated. */
#include "peer.h"

#include "raster/texture.h"

#include <SDL3/SDL.h>
#include <math.h>

static SDL_Surface *target, *surfaces[BENCH_MAX_QUADS];
static SDL_Renderer *renderer;
static SDL_Texture *textures[BENCH_MAX_QUADS];

static SDL_ScaleMode scale_mode(const blitref_quad *quad) {
    return quad->state.filter == BLITREF_FILTER_NEAREST ? SDL_SCALEMODE_NEAREST : SDL_SCALEMODE_LINEAR;
}

/* A keyed sprite is fastest run-length coded. */
static SDL_Surface *keyed_surface(const blitref_texture *texture) {
    const blitref_picture *picture = &texture->picture;
    SDL_Surface *surface =
        SDL_CreateSurfaceFrom(picture->image.width, picture->image.height, SDL_PIXELFORMAT_INDEX8,
                              picture->indices, picture->image.width);
    SDL_SetPaletteColors(SDL_CreateSurfacePalette(surface), (const SDL_Color *)picture->palette, 0,
                         picture->palette_size);
    SDL_SetSurfaceColorKey(surface, true, texture->key.value);
    SDL_SetSurfaceRLE(surface, true);
    return surface;
}

static void prepare(const blitref_draw_list *list, const blitref_image *canvas) {
    target = SDL_CreateSurfaceFrom(canvas->width, canvas->height, SDL_PIXELFORMAT_XRGB8888, canvas->pixels,
                                   (int)canvas->stride);
    renderer = SDL_CreateSoftwareRenderer(target);
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        const blitref_image texels = bench_texels(quad, false);
        const bool adds = blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_ADD;
        const bool keyed = quad->texture->key.kind == BLITREF_KEY_INDEX,
                   copies = keyed || (quad->texture->plain.opaque && quad->color.a == 255);
        surfaces[i] =
            keyed ? keyed_surface(quad->texture)
                  : SDL_CreateSurfaceFrom(texels.width, texels.height,
                                          copies ? SDL_PIXELFORMAT_XRGB8888 : SDL_PIXELFORMAT_ARGB8888,
                                          texels.pixels, (int)texels.stride);
        SDL_SetSurfaceBlendMode(surfaces[i], adds     ? SDL_BLENDMODE_ADD
                                             : copies ? SDL_BLENDMODE_NONE
                                                      : SDL_BLENDMODE_BLEND);
        textures[i] = SDL_CreateTextureFromSurface(renderer, surfaces[i]);
        SDL_SetTextureScaleMode(textures[i], scale_mode(quad));
    }
}

static void draw(const blitref_draw_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        const blitref_transform *m = &quad->transform;
        const SDL_FRect to = {(float)m->x, (float)m->y, (float)(surfaces[i]->w * hypot(m->xx, m->yx)),
                              (float)(surfaces[i]->h * hypot(m->xy, m->yy))};
        if (m->xy == 0) {
            SDL_SetSurfaceAlphaMod(surfaces[i], quad->color.a);
            SDL_BlitSurfaceScaled(surfaces[i], NULL, target,
                                  &(SDL_Rect){(int)to.x, (int)to.y, (int)to.w, (int)to.h}, scale_mode(quad));
        } else {
            SDL_SetTextureAlphaMod(textures[i], quad->color.a);
            SDL_RenderTextureRotated(renderer, textures[i], NULL, &to, atan2(m->yx, m->xx) * 180 / M_PI,
                                     &(SDL_FPoint){0, 0}, SDL_FLIP_NONE);
            SDL_FlushRenderer(renderer);
        }
    }
}

const bench_peer bench_sdl = {"SDL 3", prepare, draw};
