#include "report/rows/rows.h"

#include "formats/files/file.h"
#include "formats/text/json_values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* So that it stays text: quoted where need be, and behind an apostrophe where a spreadsheet would run it as a
 * formula. */
static void write_text(FILE *stream, const char *text) {
    const char *quote = strpbrk(text, ",;\"\r\n") ? "\"" : "";
    fprintf(stream, "%s%s", quote, *text && strchr("=+-@\t\r", *text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            putc('"', stream);
        putc(*text, stream);
    }
    fputs(quote, stream);
}

/* Most values are whole, and printf is ten times slower on a double. */
static void write_number(FILE *stream, double number) {
    if (fabs(number) < 0x1p53 && number == (double)(int64_t)number)
        fprintf(stream, "%" PRId64, (int64_t)number);
    else if (!isnan(number))
        fprintf(stream, "%.10g", number);
}

void blitref_rows_start(blitref_rows *rows, const char *const *columns, size_t count, bool tinted) {
    *rows = (blitref_rows){rows->stream, rows->json, columns, count, tinted};
    if (rows->json) {
        putc('[', rows->stream);
        return;
    }
    fputs("frame,element", rows->stream);
    for (size_t i = 0; i < count; i++)
        fprintf(rows->stream, ",%s", columns[i]);
    fputs(tinted ? ",tint\n" : "\n", rows->stream);
}

static void write_csv_row(const blitref_rows *rows, double frame, const char *element, const double *numbers,
                          blitref_color tint) {
    write_number(rows->stream, frame);
    putc(',', rows->stream);
    write_text(rows->stream, element);
    for (size_t i = 0; i < rows->column_count; i++) {
        putc(',', rows->stream);
        write_number(rows->stream, numbers[i]);
    }
    if (rows->tinted)
        fprintf(rows->stream, ",#%02x%02x%02x", tint.r, tint.g, tint.b);
    putc('\n', rows->stream);
}

blitref_status blitref_rows_add(blitref_rows *rows, double frame, const char *element, const double *numbers,
                                blitref_color tint, blitref_error *err) {
    if (!rows->json) {
        write_csv_row(rows, frame, element, numbers, tint);
        return BLITREF_OK;
    }
    json_t *row =
        json_pack("{so so}", "frame", blitref_number_json(frame), "element", blitref_text_json(element));
    for (size_t i = 0; i < rows->column_count; i++)
        row = blitref_json_set(row, rows->columns[i], blitref_number_json(numbers[i]));
    if (rows->tinted)
        row = blitref_json_set(row, "tint", blitref_rgb_json(tint));
    fputs(rows->started ? ",\n  " : "\n  ", rows->stream);
    rows->started = true;
    return blitref_json_write(rows->stream, row, JSON_REAL_PRECISION(10), err);
}

blitref_status blitref_rows_end(const blitref_rows *rows, blitref_status status, blitref_error *err) {
    if (status == BLITREF_OK && ferror(rows->stream))
        return blitref_fail_errno(err, "trace", "write");
    fputs(rows->json ? "\n]\n" : "", rows->stream);
    return status;
}
