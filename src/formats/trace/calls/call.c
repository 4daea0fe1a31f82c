#include "formats/trace/calls/call.h"

#include <math.h>
#include <string.h>

static const blitref_value null_value;

void blitref_value_release(blitref_value *value) {
    if (value->kind == BLITREF_VALUE_LIST) {
        for (uint32_t i = 0; i < value->count; i++)
            blitref_value_release(&value->items[i]);
        blitref_drop(value->items);
    } else if (value->kind == BLITREF_VALUE_BYTES) {
        blitref_drop(value->bytes);
    }
    *value = null_value;
}

const blitref_value *blitref_arg(const blitref_call *call, size_t index) {
    return index < call->count ? &call->arguments[index] : &null_value;
}

const blitref_value *blitref_item(const blitref_value *list, size_t index) {
    return list->kind == BLITREF_VALUE_LIST && index < list->count ? &list->items[index] : &null_value;
}

const blitref_value *blitref_member(const blitref_value *value, const char *name) {
    if (value->kind != BLITREF_VALUE_LIST)
        return &null_value;
    if (!value->type)
        return blitref_member(blitref_item(value, 0), name);
    for (size_t i = 0; i < value->type->count; i++)
        if (strcmp(value->type->members[i], name) == 0)
            return blitref_item(value, i);
    return &null_value;
}

int64_t blitref_whole(double number) {
    return fabs(number) < 0x1p62 ? (int64_t)number : 0;
}

int64_t blitref_integer(const blitref_value *value) {
    if (value->kind == BLITREF_VALUE_LIST)
        return blitref_integer(blitref_item(value, 0));
    if (value->kind == BLITREF_VALUE_REAL)
        return blitref_whole(value->real);
    return value->kind == BLITREF_VALUE_INTEGER ? value->integer : 0;
}

double blitref_real(const blitref_value *value) {
    if (value->kind == BLITREF_VALUE_LIST)
        return blitref_real(blitref_item(value, 0));
    return value->kind == BLITREF_VALUE_REAL ? value->real : (double)blitref_integer(value);
}

const char *blitref_string(const blitref_value *value) {
    if (value->kind == BLITREF_VALUE_LIST)
        return blitref_string(blitref_item(value, 0));
    return value->kind == BLITREF_VALUE_BYTES ? (const char *)value->bytes : "";
}

const char *blitref_enumerator(const blitref_value *value) {
    for (size_t i = 0; value->kind == BLITREF_VALUE_INTEGER && value->type && i < value->type->count; i++)
        if (value->type->values[i] == value->integer)
            return value->type->members[i];
    return "an unknown value";
}

size_t blitref_numbers(const blitref_value *values, size_t count, double *numbers, size_t room) {
    size_t stored = 0;
    for (size_t i = 0; i < count && stored < room; i++) {
        if (values[i].kind == BLITREF_VALUE_LIST)
            stored += blitref_numbers(values[i].items, values[i].count, numbers + stored, room - stored);
        else
            numbers[stored++] = blitref_real(&values[i]);
    }
    return stored;
}

size_t blitref_arg_numbers(const blitref_call *call, size_t first, double *numbers, size_t room) {
    return first < call->count ? blitref_numbers(call->arguments + first, call->count - first, numbers, room)
                               : 0;
}

bool blitref_name_among(const char *name, const char *words) {
    while (*words) {
        const size_t length = strcspn(words, " ");
        const bool prefix = length > 1 && words[length - 1] == '*';
        if (strncmp(name, words, length - prefix) == 0 && (prefix || name[length] == '\0'))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}
