/* Text to tokens. */
#include "formats/trace/glsl/compiler.h"

#include <stdlib.h>

void blitref_glsl_push(glsl_compiler *g, glsl_tokens *tokens, glsl_token token) {
    blitref_glsl_spend(g, 1);
    if (tokens->count == tokens->capacity) {
        tokens->capacity = 2 * tokens->capacity + 4;
        glsl_token *items = blitref_glsl_allocate(g, tokens->capacity * sizeof *items);
        if (tokens->count)
            memcpy(items, tokens->items, tokens->count * sizeof *items);
        tokens->items = items;
    }
    tokens->items[tokens->count++] = token;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static size_t token_length(const char *at, glsl_token_kind *kind) {
    static const char signs[][4] = {"<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
                                    "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    *kind = is_letter(at[0]) ? GLSL_NAME : is_digit(at[at[0] == '.']) ? GLSL_NUMBER : GLSL_SIGN;
    for (size_t i = 0; *kind == GLSL_SIGN && i < BLITREF_COUNT(signs); i++)
        if (strncmp(at, signs[i], strlen(signs[i])) == 0)
            return strlen(signs[i]);
    size_t length = 1;
    for (; *kind != GLSL_SIGN; length++) {
        const char c = at[length];
        const bool exponent =
            (c == '+' || c == '-') && (at[length - 1] | 0x20) == 'e' && (at[1] | 0x20) != 'x';
        if (!is_letter(c) && !is_digit(c) && !(*kind == GLSL_NUMBER && (c == '.' || exponent)))
            break;
    }
    return length;
}

/* The length of the comment, blank or joined line break at `at`; 0 if there is none. */
static size_t gap_length(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
        return at[1] == '\r' && at[2] == '\n' ? 3 : 2;
    return (uint8_t)at[0] <= ' ' || (uint8_t)at[0] >= 0x7f;
}

glsl_tokens blitref_glsl_tokenize(glsl_compiler *g, const char *source) {
    glsl_tokens tokens = {0};
    glsl_token token = {.starts_line = true};
    for (size_t length = 0; *source; source += length) {
        length = gap_length(source);
        token.starts_line |= *source == '\n';
        token.after_space |= length > 0;
        if (length > 0)
            continue;
        length = token_length(source, &token.kind);
        token.text = memcpy(blitref_glsl_allocate(g, length + 1), source, length);
        blitref_glsl_push(g, &tokens, token);
        token = (glsl_token){0};
    }
    return tokens;
}

/* By hand, since strtod follows the locale. */
double blitref_glsl_number(const char *text, glsl_base *base) {
    const bool hex = text[0] == '0' && (text[1] | 0x20) == 'x';
    if (hex || !strpbrk(text, ".eEfF")) {
        const uint32_t bits = (uint32_t)strtoull(text, NULL, 0);
        *base = strpbrk(text, "uU") ? GLSL_UINT : GLSL_INT;
        return *base == GLSL_UINT ? (double)bits : (double)(int32_t)bits;
    }
    double value = 0;
    int64_t exponent = 0;
    for (bool fraction = false; is_digit(*text) || *text == '.'; text++) {
        value = *text == '.' ? value : 10 * value + (*text - '0');
        exponent -= fraction;
        fraction |= *text == '.';
    }
    exponent += (*text | 0x20) == 'e' ? (int16_t)strtol(text + 1, NULL, 10) : 0;
    for (; exponent != 0; exponent += exponent < 0 ? 1 : -1)
        value = exponent < 0 ? value / 10 : value * 10;
    *base = GLSL_FLOAT;
    return (float)value;
}

int32_t blitref_glsl_precedence(const char *sign) {
    static const char *const levels[] = {"||",    "^^",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; sign[0] && strchr("|^&=!<>+-*/%", sign[0]) && i < BLITREF_COUNT(levels); i++)
        if (blitref_name_among(sign, levels[i]))
            return (int32_t)i + 1;
    return 0;
}
