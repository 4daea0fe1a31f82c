/* A series of numbers, as a plain list or as one column of a table. */
#include "formats/text/series.h"
#include "base/names.h"
#include "blitref/fit.h"
#include "formats/files/file.h"
#include "formats/text/number.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Rows of more bare numbers than NARROW_TABLE are a list that was wrapped. */
enum { MAX_TEXT = 1 << 25, NARROW_TABLE = 4, MOST_TITLES = 1024, LONGEST_NUMBER = 64 };

typedef struct row {
    size_t line;
    size_t first, count; /* its cells */
    size_t numbers;
    double frame; /* set only while the rows are put in order */
} row;

typedef struct table {
    char separator;      /* ' ' for spaces and tabs alike */
    bool decimal_commas; /* its separator or one of its numbers shows that */
    const char **cells;
    row *rows; /* those that are not empty */
    size_t cell_count, cell_capacity, row_count, row_capacity, rows_of_numbers;
} table;

/* A comma that does not split cells is a decimal point. */
static bool is_number(const char *cell, double *number) {
    char pointed[LONGEST_NUMBER];
    const char *comma = strchr(cell, ',');
    if (comma && strlen(cell) < sizeof pointed) {
        strcpy(pointed, cell)[comma - cell] = '.';
        cell = pointed;
    }
    const char *end = blitref_read_number(cell, number);
    return end && !*end;
}

/* What programs and spreadsheets write where a number failed. It is neither a title nor a comment. */
static bool is_lost_number(const char *text, size_t length) {
    static const char *const marks[] = {"nan", "nan(ind)", "inf", "infinity", "n/a", "#n/a", "#n/d", "#nv"};
    /* A spreadsheet's other errors have one shape in every language, as #REF! and #ZAHL! show. */
    if (*text == '#' && strchr("!?", text[length - 1]) &&
        strcspn(text, "abcdefghijklmnopqrstuvwxyz") >= length)
        return true;
    const size_t sign = *text == '-';
    for (size_t i = 0; i < BLITREF_COUNT(marks); i++)
        if (length == sign + strlen(marks[i]) && strncasecmp(text + sign, marks[i], length - sign) == 0)
            return true;
    return strncmp(text + sign, "1.#", 3) == 0; /* older C libraries on Windows write 1.#INF */
}

static void cut_comment(char *line, char separator) {
    char *mark = strchr(line, '#');
    if (mark && (mark == line + strspn(line, " \t") || (separator == ' ' && mark[-1] != '.')) &&
        !is_lost_number(mark, strcspn(mark, ",; \t")))
        *mark = '\0';
}

/* As "1,200" may; "0,125" and "1,25" may not. */
static bool may_group_thousands(const char *cell) {
    cell += strspn(cell, "+-");
    const size_t digits = strspn(cell, "0123456789");
    return digits >= 1 && digits <= 3 && *cell != '0' && cell[digits] == ',' &&
           strlen(cell + digits + 1) == 3;
}

static const char *cell_at(const table *t, const row *r, size_t column) {
    return column < r->count ? t->cells[r->first + column] : "";
}

/* Ends the cell that starts at `*at`, without its quotes and spaces, and moves on; to NULL after the last. */
static char *take_cell(char **at, char separator) {
    char *cell = *at + strspn(*at, separator == '\t' ? " " : " \t"), *end = cell;
    for (bool quoted = false; *end && (quoted || (*end != separator && (separator != ' ' || *end != '\t')));
         end++)
        quoted ^= *end == '"';
    *at = *end ? end + 1 : NULL;
    while (end > cell && strchr(" \t\"", end[-1]))
        end--;
    *end = '\0';
    cell += *cell == '"';
    /* A typeset minus is a minus. */
    if (strncmp(cell, "\xe2\x88\x92", 3) == 0)
        *(cell += 2) = '-';
    return cell;
}

static blitref_status fail_too_many(size_t line, blitref_error *err) {
    return blitref_fail(err, BLITREF_ERR_LIMIT, "line %zu: more than the limit of %d numbers", line,
                        BLITREF_MAX_SERIES);
}

static blitref_status add_row(table *t, char *text, size_t line, blitref_error *err) {
    row r = {line, t->cell_count};
    cut_comment(text, t->separator);
    for (char *at = text; at;) {
        const char *cell = take_cell(&at, t->separator);
        if (!*cell && t->separator == ' ')
            continue;
        BLITREF_TRY(BLITREF_RESERVE(t->cells, t->cell_capacity, t->cell_count + 1, err));
        t->cells[t->cell_count++] = cell;
        r.count = *cell ? t->cell_count - r.first : r.count;
        const bool number = is_number(cell, &(double){0});
        r.numbers += number || is_lost_number(cell, strlen(cell));
        t->decimal_commas |= number && strchr(cell, ',') && !may_group_thousands(cell);
    }
    t->rows_of_numbers += r.numbers > 0;
    if (t->rows_of_numbers > BLITREF_MAX_SERIES + MOST_TITLES)
        return fail_too_many(line, err);
    BLITREF_TRY(BLITREF_RESERVE(t->rows, t->row_capacity, t->row_count + 1, err));
    t->rows[t->row_count] = r;
    t->row_count += r.count > 0;
    return BLITREF_OK;
}

/* The separator is that of the last line that is no comment, since a title may hold any. */
static char find_separator(const char *text) {
    char separator = ' ';
    for (const char *line = text; *(line += strspn(line, " \r\n")); line += strcspn(line, "\r\n")) {
        const size_t length = strcspn(line, "\r\n");
        if (*line == '#' || strcspn(line, "0123456789") >= length)
            continue;
        const char found = (char)(memchr(line, ';', length)    ? ';'
                                  : memchr(line, '\t', length) ? '\t'
                                  : memchr(line, ',', length)  ? ','
                                                               : ' ');
        /* A list's last line may hold one number alone. */
        if (found != ' ' || strspn(line, "+-0123456789.eE") < length)
            separator = found;
    }
    return separator;
}

static blitref_status split(char *text, table *t, blitref_error *err) {
    t->separator = find_separator(text);
    t->decimal_commas = t->separator == ';';
    for (size_t line = 1; *text; line++) {
        char *end = text + strcspn(text, "\r\n"),
             *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        BLITREF_TRY(add_row(t, text, line, err));
        text = next;
    }
    return BLITREF_OK;
}

static bool is_clock(const char *heading) {
    static const char *const names[] = {"frame", "tick", "t", "time",   "seconds",
                                        "index", "i",    "n", "sample", ""};
    return blitref_name_lookup(heading, names, BLITREF_COUNT(names), "", &(size_t){0}, NULL) == BLITREF_OK;
}

/* Whether the column has two different numbers. It may start late or end early. */
static bool varies(const table *t, const row *data, size_t column) {
    const char *first = NULL;
    for (const row *r = data; r < t->rows + t->row_count; r++) {
        const char *cell = cell_at(t, r, column);
        if (first && *cell && strcmp(cell, first) != 0)
            return true;
        if (!first && *cell && !is_number(cell, &(double){0}))
            return false;
        first = first || !*cell ? first : cell;
    }
    return false;
}

static blitref_status choose_column(const table *t, const row *header, const row *data, const char *wanted,
                                    size_t *column, blitref_error *err) {
    double number;
    if (wanted && is_number(wanted, &number) && number >= 1 &&
        number <= (double)(header ? header : data)->count) {
        *column = (size_t)number - 1;
        return BLITREF_OK;
    }
    /* A row of units may stand between the headings and the numbers. */
    if (wanted && header && header > t->rows &&
        blitref_name_lookup(wanted, t->cells + header->first, header->count, "", column, NULL) !=
            BLITREF_OK &&
        header[-1].count == header->count)
        header--;
    if (wanted && header)
        return blitref_name_lookup(wanted, t->cells + header->first, header->count, "column", column, err);
    size_t found = 0;
    for (size_t c = 0; header && c < header->count && found < 2; c++)
        if (!is_clock(cell_at(t, header, c)) && varies(t, data, c)) {
            *column = c;
            found++;
        }
    if (found == 1)
        return BLITREF_OK;
    return blitref_fail(err, BLITREF_ERR_FORMAT,
                        "line %zu: a table of %zu columns; choose one with --column %s", data->line,
                        (header ? header : data)->count,
                        header ? "NAME" : "NUMBER, or write decimals with a point if these are not columns");
}

static blitref_status take(const table *t, const row *r, size_t column, blitref_series *series,
                           blitref_error *err) {
    if (series->count == BLITREF_MAX_SERIES)
        return fail_too_many(r->line, err);
    if (!is_number(cell_at(t, r, column), &series->values[series->count++]))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "line %zu, column %zu: expected a number, found \"%.40s\"", r->line, column + 1,
                            cell_at(t, r, column));
    if (!t->decimal_commas && may_group_thousands(cell_at(t, r, column)))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "line %zu, column %zu: the comma in \"%s\" may group thousands; write it with a "
                            "point, or with nothing",
                            r->line, column + 1, cell_at(t, r, column));
    return BLITREF_OK;
}

/* A title may hold a number, but not as many as the last row. A row of a table with one bad cell is none. */
static bool is_title(const table *t, const row *r) {
    const row *last = &t->rows[t->row_count - 1];
    const bool under_headings = r > t->rows && r[-1].count == r->count && !r[-1].numbers;
    if (!r->numbers)
        return true;
    if (r->count == last->count && (t->separator != ' ' || under_headings) &&
        is_number(cell_at(t, r, 0), &(double){0}))
        return false;
    return r->numbers < r->count &&
           (r->numbers < last->numbers || (last->numbers == last->count && r == t->rows));
}

/* All above a table's headings is title, whatever numbers it holds. */
static const row *find_data(const table *t) {
    const row *last = &t->rows[t->row_count - 1], *data = t->rows;
    for (const row *r = t->rows; last->count > 1 && r->numbers < last->numbers; r++)
        if (!r->numbers && r->count >= last->count)
            data = r + 1;
    /* Below them, a row with gaps is a row. */
    const bool headed = data > t->rows && t->separator != ' ';
    while (data <= last && (headed ? !data->numbers : is_title(t, data)))
        data++;
    return data <= last ? data : NULL;
}

/* A column may start late or end early, since that shifts no sample against another. */
static void trim_column(const table *t, size_t column, const row **data, const row **end) {
    while (*end - *data > 1 && !*cell_at(t, *end - 1, column))
        --*end;
    while (*end - *data > 1 && !*cell_at(t, *data, column))
        ++*data;
}

static int by_frame(const void *left, const void *right) {
    const row *a = left, *b = right;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame)
                                : (a->line > b->line) - (a->line < b->line);
}

static int by_line(const void *left, const void *right) {
    const row *a = left, *b = right;
    return (a->line > b->line) - (a->line < b->line);
}

/* A spreadsheet may have been sorted by any column. Where no frame comes twice, their order is the series'.
 */
static void put_in_order(const table *t, const row *header) {
    size_t column;
    row *data = t->rows + (header - t->rows) + 1;
    const size_t count = t->row_count - (size_t)(data - t->rows);
    if (blitref_name_lookup("frame", t->cells + header->first, header->count, "", &column, NULL) !=
        BLITREF_OK)
        return;
    for (size_t i = 0; i < count; i++)
        if (!is_number(cell_at(t, &data[i], column), &data[i].frame))
            return;
    qsort(data, count, sizeof *data, by_frame);
    bool twice = false;
    for (size_t i = 1; i < count; i++)
        twice |= data[i].frame == data[i - 1].frame;
    if (twice)
        qsort(data, count, sizeof *data, by_line);
}

static blitref_status read_numbers(const table *t, const char *wanted, blitref_series *series,
                                   blitref_error *err) {
    const row *data = t->row_count ? find_data(t) : NULL;
    if (!data)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "holds no numbers");
    const row *end = t->rows + t->row_count;
    const row *header =
        data > t->rows && data[-1].count >= data->count && !data[-1].numbers ? data - 1 : NULL;
    bool even = end - data > 1;
    for (const row *r = data; r < end; r++)
        even &= r->count == data->count;
    const bool columns = (wanted && (header || data->count > 1)) ||
                         (header && header->count > 1 && end - data > 1 &&
                          (t->separator != ' ' || (even && data->count > 1))) ||
                         (even && data->count > 1 && data->count <= NARROW_TABLE);
    size_t column = 0;
    if (columns) {
        if (header)
            put_in_order(t, header);
        BLITREF_TRY(choose_column(t, header, data, wanted, &column, err));
        /* Where spaces split the cells, a short row does not say which is missing. */
        if (t->separator != ' ')
            trim_column(t, column, &data, &end);
    }
    series->values = malloc(t->cell_count * sizeof *series->values);
    if (!series->values)
        return blitref_fail_memory(err);
    for (const row *r = data; r < end; r++)
        for (size_t c = column; c < (columns ? column + 1 : r->count); c++)
            BLITREF_TRY(take(t, r, c, series, err));
    return BLITREF_OK;
}

blitref_status blitref_series_parse(const char *text, size_t size, const char *column, blitref_series *series,
                                    blitref_error *err) {
    *series = (blitref_series){0};
    if (size > MAX_TEXT)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "larger than the limit of %d MiB", MAX_TEXT >> 20);
    if (size > 0 && memchr(text, '\0', size))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "not UTF-8 text; if it is UTF-16, save it as UTF-8");
    char *copy = strndup(size ? text : "", size);
    if (!copy)
        return blitref_fail_memory(err);
    table t = {0};
    blitref_status status = split(copy + blitref_mark_bytes(copy, strlen(copy)), &t, err);
    if (status == BLITREF_OK)
        status = read_numbers(&t, column, series, err);
    if (status != BLITREF_OK)
        blitref_series_free(series);
    free(t.cells);
    free(t.rows);
    free(copy);
    return status;
}

blitref_status blitref_series_load(const char *path, const char *column, blitref_series *series,
                                   blitref_error *err) {
    const bool piped = strcmp(path, "-") == 0;
    blitref_buffer content;
    BLITREF_TRY(blitref_file_read(piped ? "/dev/stdin" : path, MAX_TEXT, &content, err));
    const blitref_status status = blitref_series_parse(content.data, content.size, column, series, err);
    free(content.data);
    return blitref_locate(err, status, "%s", piped ? "standard input" : path);
}

void blitref_series_free(blitref_series *series) {
    if (!series)
        return;
    free(series->values);
    *series = (blitref_series){0};
}
