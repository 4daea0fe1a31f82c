#include "formats/trace/calls/parser.h"

#include <inttypes.h>

enum { EVENT_ENTER, EVENT_LEAVE };
enum { DETAIL_END, DETAIL_ARGUMENT, DETAIL_RESULT, DETAIL_THREAD, DETAIL_BACKTRACE, DETAIL_FLAGS };
enum { FRAME_END, FRAME_LAST_STRING = 3, FLAG_FAKE = 1 };
enum { VERSION_WHOLE_ENUMS = 3, VERSION_THREADS = 4, VERSION_PROPERTIES = 6 };

typedef enum tag {
    TAG_NULL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_NEGATIVE,
    TAG_POSITIVE,
    TAG_FLOAT,
    TAG_DOUBLE,
    TAG_STRING,
    TAG_BLOB,
    TAG_ENUM,
    TAG_MASK,
    TAG_ARRAY,
    TAG_STRUCT,
    TAG_ADDRESS,
    TAG_TWO_FORMS,
    TAG_WIDE_STRING,
} tag;

static bool stopped(const blitref_parser *p) {
    return p->ended || blitref_heap_failed(p->heap);
}

static void refuse(blitref_parser *p, const char *what, uint64_t found) {
    if (!stopped(p))
        blitref_error_set(&p->heap->error, BLITREF_ERR_FORMAT, "unknown %s %" PRIu64, what, found);
}

__attribute__((noinline)) static bool has_bytes(blitref_parser *p) {
    if (p->at == p->stream.piece.size && !stopped(p)) {
        p->at = 0;
        blitref_stream_next(&p->stream, &p->heap->error);
        p->ended = p->stream.piece.size == 0;
    }
    return p->at < p->stream.piece.size;
}

static inline uint8_t read_byte(blitref_parser *p) {
    return p->at < p->stream.piece.size || has_bytes(p) ? (uint8_t)p->stream.piece.data[p->at++] : 0;
}

static inline uint64_t read_number(blitref_parser *p) {
    uint64_t value = 0;
    for (uint32_t shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7) {
        byte = read_byte(p);
        value |= (uint64_t)(byte & 0x7f) << shift;
    }
    return value;
}

static uint32_t read_count(blitref_parser *p, uint32_t limit, const char *what) {
    const uint64_t count = read_number(p);
    if (count > limit && !stopped(p))
        blitref_error_set(&p->heap->error, BLITREF_ERR_LIMIT, "%" PRIu64 " %s; the limit is %" PRIu32, count,
                          what, limit);
    return stopped(p) ? 0 : (uint32_t)count;
}

static inline void read_into(blitref_parser *p, void *bytes, size_t size) {
    if (size > 0 && size <= p->stream.piece.size - p->at) {
        memcpy(bytes, p->stream.piece.data + p->at, size);
        p->at += size;
        return;
    }
    for (size_t done = 0; done < size && has_bytes(p);) {
        const size_t left = p->stream.piece.size - p->at, part = left < size - done ? left : size - done;
        memcpy((uint8_t *)bytes + done, p->stream.piece.data + p->at, part);
        p->at += part;
        done += part;
    }
}

static blitref_value read_bytes(blitref_parser *p) {
    const uint32_t size = read_count(p, BLITREF_MAX_TRACE_BLOB, "bytes in one value");
    uint8_t *bytes = blitref_block(p->heap, (uint64_t)size + 1, NULL);
    if (!bytes)
        return (blitref_value){0};
    read_into(p, bytes, size);
    return (blitref_value){BLITREF_VALUE_BYTES, size, .bytes = bytes};
}

/* NULL only if the heap failed. Names are printed, so they lose their control characters. */
static char *read_name(blitref_parser *p) {
    char *name = (char *)read_bytes(p).bytes;
    for (char *at = name; at && *at; at++)
        blitref_mask_control(at);
    return name;
}

static void destroy_signature(void *block) {
    blitref_signature *signature = block;
    for (size_t i = 0; i < signature->count; i++)
        blitref_drop(signature->members[i]);
    blitref_drop(signature->spare);
    blitref_drop(signature->name);
    blitref_drop(signature->members);
    blitref_drop(signature->values);
}

static blitref_value read_value(blitref_parser *p, int32_t depth);

static int64_t read_enumerator(blitref_parser *p) {
    const uint8_t sign = read_byte(p);
    if (sign != TAG_NEGATIVE && sign != TAG_POSITIVE)
        refuse(p, "kind of enum value", sign);
    const uint64_t size = read_number(p);
    return (int64_t)(sign == TAG_NEGATIVE ? 0 - size : size);
}

/* A signature is spelt out where it first occurs. NULL once the parser has stopped. */
static blitref_signature *read_signature(blitref_parser *p, blitref_handles *known) {
    const uint64_t id = read_number(p);
    blitref_signature *signature = blitref_handles_get(known, id);
    if (signature || stopped(p))
        return stopped(p) ? NULL : signature;
    signature = blitref_handles_make(p->heap, known, id, sizeof *signature, destroy_signature);
    if (!signature)
        return NULL;
    const bool named = known == &p->functions || known == &p->structs;
    signature->name = named ? read_name(p) : NULL;
    const uint32_t count =
        known == &p->enums && p->version < VERSION_WHOLE_ENUMS
            ? 1
            : read_count(p, named ? BLITREF_MAX_TRACE_PARAMETERS : BLITREF_MAX_TRACE_MEMBERS, "members");
    signature->members = blitref_block(p->heap, count * sizeof *signature->members, NULL);
    signature->values = blitref_block(p->heap, count * sizeof *signature->values, NULL);
    for (size_t i = 0; i < count && !stopped(p); i++) {
        signature->members[signature->count++] = read_name(p);
        if (!named)
            signature->values[i] = known == &p->enums ? read_enumerator(p) : (int64_t)read_number(p);
    }
    return stopped(p) ? NULL : signature;
}

static blitref_value read_list(blitref_parser *p, size_t count, const blitref_signature *type,
                               int32_t depth) {
    blitref_value list = {BLITREF_VALUE_LIST, 0, type};
    list.items = blitref_block(p->heap, count * sizeof *list.items, NULL);
    while (list.count < count && !stopped(p))
        list.items[list.count++] = read_value(p, depth + 1);
    return list;
}

static blitref_value integer_value(uint64_t bits) {
    return (blitref_value){BLITREF_VALUE_INTEGER, .integer = (int64_t)bits};
}

static blitref_value read_enum(blitref_parser *p) {
    const blitref_signature *type = read_signature(p, &p->enums);
    if (!type)
        return (blitref_value){0};
    const int64_t value = p->version < VERSION_WHOLE_ENUMS ? type->values[0] : read_enumerator(p);
    return (blitref_value){BLITREF_VALUE_INTEGER, 0, type, .integer = value};
}

static blitref_value read_real(blitref_parser *p, bool wide) {
    float single = 0;
    double real = 0;
    if (wide)
        read_into(p, &real, sizeof real);
    else
        read_into(p, &single, sizeof single);
    return (blitref_value){BLITREF_VALUE_REAL, .real = wide ? real : single};
}

static blitref_value read_value(blitref_parser *p, int32_t depth) {
    if (depth > BLITREF_MAX_TRACE_NESTING) {
        blitref_error_set(blitref_heap_error(p->heap), BLITREF_ERR_LIMIT,
                          "values are nested deeper than the limit of %d", BLITREF_MAX_TRACE_NESTING);
        return (blitref_value){0};
    }
    const tag kind = read_byte(p);
    switch (kind) {
    case TAG_NULL:
        break;
    case TAG_FALSE:
    case TAG_TRUE:
        return integer_value(kind == TAG_TRUE);
    case TAG_NEGATIVE:
        return integer_value(0 - read_number(p));
    case TAG_MASK:
        read_signature(p, &p->masks);
        return integer_value(read_number(p));
    case TAG_POSITIVE:
    case TAG_ADDRESS:
        return integer_value(read_number(p));
    case TAG_FLOAT:
    case TAG_DOUBLE:
        return read_real(p, kind == TAG_DOUBLE);
    case TAG_STRING:
    case TAG_BLOB:
        return read_bytes(p);
    case TAG_ENUM:
        return read_enum(p);
    case TAG_ARRAY:
        return read_list(p, read_count(p, BLITREF_MAX_TRACE_ITEMS, "items in one array"), NULL, depth);
    case TAG_STRUCT: {
        const blitref_signature *type = read_signature(p, &p->structs);
        return read_list(p, type ? type->count : 0, type, depth);
    }
    case TAG_TWO_FORMS: {
        blitref_value for_people = read_value(p, depth + 1);
        blitref_value_release(&for_people);
        return read_value(p, depth + 1);
    }
    case TAG_WIDE_STRING:
        for (uint64_t left = read_number(p); left > 0 && !stopped(p); left--)
            read_number(p);
        break;
    default:
        refuse(p, "kind of value", kind);
    }
    return (blitref_value){0};
}

static void skip_backtrace(blitref_parser *p) {
    for (uint64_t left = read_number(p); left > 0 && !stopped(p); left--) {
        const uint64_t id = read_number(p);
        if (blitref_handles_get(&p->stack_frames, id))
            continue;
        blitref_handles_make(p->heap, &p->stack_frames, id, 0, NULL);
        for (uint8_t detail = read_byte(p); detail != FRAME_END && !stopped(p); detail = read_byte(p)) {
            if (detail <= FRAME_LAST_STRING)
                blitref_drop(read_name(p));
            else
                read_number(p);
        }
    }
}

/* `call` may be NULL. */
static void read_details(blitref_parser *p, blitref_call *call) {
    blitref_call unused = {0};
    call = call ? call : &unused;
    for (uint8_t detail = read_byte(p); detail != DETAIL_END && !stopped(p); detail = read_byte(p)) {
        if (detail == DETAIL_ARGUMENT || detail == DETAIL_RESULT) {
            const uint64_t index = detail == DETAIL_ARGUMENT ? read_number(p) : 0;
            blitref_value *slot = detail == DETAIL_RESULT ? &call->result
                                  : index < call->count   ? &call->arguments[index]
                                                          : &unused.result;
            if (slot->kind != BLITREF_VALUE_NULL)
                blitref_value_release(slot);
            *slot = read_value(p, 0);
        } else if (detail == DETAIL_THREAD) {
            call->thread = read_number(p);
        } else if (detail == DETAIL_FLAGS) {
            call->fake = read_number(p) & FLAG_FAKE;
        } else if (detail == DETAIL_BACKTRACE) {
            skip_backtrace(p);
        } else {
            refuse(p, "detail of a call", detail);
        }
    }
    blitref_value_release(&unused.result);
}

static void destroy_call(void *block) {
    blitref_call *call = block;
    blitref_value_release(&call->result);
    for (size_t i = 0; i < call->count; i++)
        blitref_value_release(&call->arguments[i]);
}

void blitref_parser_recycle(blitref_call *call) {
    if (!call || call->signature->spare || blitref_block_is_shared(call)) {
        blitref_drop(call);
        return;
    }
    destroy_call(call);
    call->signature->spare = call;
}

static blitref_call *take_open(blitref_parser *p, size_t index) {
    blitref_call *call = p->open[index];
    for (p->open_count--; index < p->open_count; index++)
        p->open[index] = p->open[index + 1];
    return call;
}

static void read_enter(blitref_parser *p) {
    const uint64_t thread = p->version >= VERSION_THREADS ? read_number(p) : 0;
    blitref_signature *signature = read_signature(p, &p->functions);
    if (!signature)
        return;
    blitref_call *call =
        signature->spare
            ? signature->spare
            : blitref_block(p->heap, sizeof *call + signature->count * sizeof(blitref_value), destroy_call);
    signature->spare = NULL;
    if (!call)
        return;
    *call = (blitref_call){signature, p->calls++, thread, .count = signature->count};
    if (p->open_count == BLITREF_MAX_OPEN_CALLS) /* the oldest will never return */
        blitref_drop(take_open(p, 0));
    p->open[p->open_count++] = call;
    read_details(p, call);
}

static blitref_call *read_leave(blitref_parser *p) {
    const uint64_t number = read_number(p);
    blitref_call *call = NULL;
    for (size_t i = p->open_count; !call && i-- > 0;)
        call = p->open[i]->number == number ? take_open(p, i) : NULL;
    read_details(p, call);
    if (stopped(p))
        blitref_replace(&call, NULL);
    return call;
}

blitref_call *blitref_parser_next(blitref_parser *p) {
    blitref_call *call = NULL;
    while (!call && has_bytes(p) && !stopped(p)) {
        const uint8_t event = read_byte(p);
        if (event == EVENT_ENTER)
            read_enter(p);
        else if (event == EVENT_LEAVE)
            call = read_leave(p);
        else
            refuse(p, "kind of event", event);
        p->cut |= p->ended;
    }
    p->cut |= p->ended && (p->stream.cut || p->open_count > 0);
    return call;
}

void blitref_parser_open(blitref_parser *p, FILE *file, blitref_heap *heap) {
    *p = (blitref_parser){heap};
    if (blitref_stream_open(file, &p->stream, &heap->error) != BLITREF_OK)
        return;
    p->version = read_number(p);
    if (p->version > BLITREF_LAST_TRACE_VERSION)
        refuse(p, "version of the trace format:", p->version);
    if (p->version < VERSION_PROPERTIES)
        return;
    read_number(p); /* the version of the calls' meaning */
    for (bool more = true; more && !stopped(p);) {
        blitref_value name = read_bytes(p);
        more = name.count > 0;
        blitref_value_release(&name);
        if (more)
            blitref_drop(read_name(p));
    }
}

void blitref_parser_close(blitref_parser *p) {
    while (p->open_count > 0)
        blitref_drop(p->open[--p->open_count]);
    blitref_handles_free(&p->functions);
    blitref_handles_free(&p->structs);
    blitref_handles_free(&p->enums);
    blitref_handles_free(&p->masks);
    blitref_handles_free(&p->stack_frames);
    blitref_stream_close(&p->stream);
}
