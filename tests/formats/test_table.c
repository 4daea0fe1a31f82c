/* What the table of formats asks of each row. */
#include "support/check.h"

#include "formats/format.h"

TEST(each_row_has_the_calls_that_go_together) {
    const blitref_format_row *format;
    for (size_t i = 0; (format = blitref_format_at(i)); i++) {
        assert_int_equal(format->recognise(&(blitref_content){(const uint8_t *)"", 0}), BLITREF_ITEM_OTHER);
        assert_true(format->decode || format->read_font || format->open || format->container);
        assert_int_equal(!format->pixels, !format->decode);
        assert_true(!format->fields == !format->describe && !format->fields == !format->free_details);
        const blitref_container_type *type = format->container;
        assert_true(!type || (type->extension && type->recognise && type->open && type->free && type->find &&
                              type->read));
    }
}

TEST(each_assumption_of_a_format_has_room_and_a_name_of_its_own) {
    const blitref_format_row *format;
    for (size_t i = 0; (format = blitref_format_at(i)); i++) {
        for (size_t own = 0; own < format->assumption_count; own++) {
            const blitref_assumption_id id = blitref_format_assumption(format, own);
            assert_ptr_equal(blitref_assumption_row_at(id), &format->assumptions[own]);
            assert_int_equal(blitref_assumption_named(format->assumptions[own].about.name), id);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_has_the_calls_that_go_together),
        cmocka_unit_test(each_assumption_of_a_format_has_room_and_a_name_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
