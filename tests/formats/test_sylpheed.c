/* The Sylpheed readers through the library. */
#include "support/check.h"

#include "formats/catalog/screens.h"
#include "formats/files/file.h"
#include "formats/sylpheed/hash.h"
#include "formats/sylpheed/screen.h"

#define CSHARP TEST_DATA "/sylpheed/csharp/"

TEST(the_hash_vectors_hold) {
    static const struct {
        const char *name;
        uint32_t hash;
    } vectors[] = {
        {"", 0},
        {"a", 0x61000061},
        {"abc", 0x26616263},
        {"abcd", 0x8A64B8ED},
        {"files.tbl", 0x83421153},
        {"FILES.TBL", 0x83421153},
        {"HGRGE00.TTF", 0xE981EF9C},
        {"palogo1.prt", 0x37F131F9},
        {"eng\\palogo1.prt", 0xCDBA806E},
        {"ENG\\PaLogo1.PRT", 0xCDBA806E},
        {"eng/palogo1.prt", 0xA0F5368A},
        {"jpn\\palogo1.prt", 0xDB2EA1F8},
        {"eng\\GP_TITLE.tbl", 0x5EE70E0A},
        {"eng\\view\\psview_release.prt", 0x0FCCA72B},
    };
    for (size_t i = 0; i < BLITREF_COUNT(vectors); i++)
        assert_int_equal(blitref_name_hash(vectors[i].name), vectors[i].hash);
}

static blitref_buffer read_fixture(const char *path) {
    blitref_error err;
    blitref_buffer content;
    assert_ok(blitref_file_read(path, BLITREF_MAX_FILE_BYTES, &content, &err));
    return content;
}

TEST(an_entry_unpacks_to_its_loose_file) {
    blitref_error err;
    blitref_archive *archive;
    blitref_entry entry;
    size_t index = 0;
    assert_ok(blitref_archive_open(CSHARP "demo_ui.pak", &archive, &err));
    assert_int_equal(blitref_archive_count(archive), 17);
    assert_false(blitref_archive_find(archive, "demo_screen.prt", &index));
    assert_true(blitref_archive_find(archive, "ENG/demo_screen.prt", &index));
    assert_ok(blitref_archive_read(archive, index, &entry, &err));
    const blitref_buffer loose = read_fixture(CSHARP "demo_screen.prt");
    assert_int_equal(entry.size, loose.size);
    assert_memory_equal(entry.data, loose.data, loose.size);
    assert_false(entry.wrong_checksum);
    blitref_entry_free(&entry);
    assert_fails(blitref_archive_read(archive, 17, &entry, &err), BLITREF_ERR_ARGUMENT, "no entry 17");
    blitref_archive_free(archive);
    free(loose.data);
}

typedef blitref_status (*reader)(const blitref_entry *content, blitref_error *err);

static blitref_status read_picture(const blitref_entry *content, blitref_error *err) {
    blitref_picture picture;
    BLITREF_TRY(blitref_picture_decode(content->data, content->size, &picture, err));
    blitref_picture_free(&picture);
    return BLITREF_OK;
}

static blitref_status read_font(const blitref_entry *content, blitref_error *err) {
    blitref_font font;
    BLITREF_TRY(blitref_font_read(content->data, content->size, &font, err));
    blitref_font_free(&font);
    return BLITREF_OK;
}

static blitref_status read_screen(const blitref_entry *content, blitref_error *err) {
    blitref_built_screen screen;
    BLITREF_TRY(blitref_screen_build(&(blitref_screen_source){.content = content, .outline = true},
                                     &(blitref_load_options){.hold = 0}, &screen, err));
    blitref_scene_free(screen.scene);
    free(screen.origins);
    return BLITREF_OK;
}

/* Each cut is a copy of its own, so that a sanitizer sees a read past it. Gives how many cuts were accepted.
 */
static size_t cut_everywhere(const char *path, reader read) {
    blitref_error err;
    const blitref_buffer whole = read_fixture(path);
    size_t accepted = 0;
    assert_ok(read(&(blitref_entry){(uint8_t *)whole.data, whole.size}, &err));
    for (size_t size = 1; size < whole.size; size++) {
        const blitref_entry cut = {malloc(size), size};
        assert_non_null(cut.data);
        memcpy(cut.data, whole.data, size);
        if (read(&cut, &err) == BLITREF_OK)
            accepted++;
        else if (err.status != BLITREF_ERR_FORMAT || !strstr(err.message, "byte "))
            test_fail("%s cut at %zu: %s", path, size, err.message);
        free(cut.data);
    }
    free(whole.data);
    return accepted;
}

TEST(every_cut_is_refused_with_its_byte) {
    assert_int_equal(cut_everywhere(CSHARP "t8ac.t32", read_picture), 0);
    assert_int_equal(cut_everywhere(CSHARP "t4ad.t32", read_picture), 0);
    assert_int_equal(cut_everywhere(CSHARP "old1555.t32", read_picture), 0);
    assert_int_equal(cut_everywhere(CSHARP "tbm32.tbm", read_picture), 0);
    assert_int_equal(cut_everywhere(CSHARP "demo_digits.fnt", read_font), 0);
    /* The list of resources may end with the data: before the first of three, or after any. */
    assert_int_equal(cut_everywhere(CSHARP "demo_screen.prt", read_screen), 4);
}

TEST(the_screens_of_an_archive_and_of_a_folder_are_listed) {
    blitref_error err;
    blitref_screens screens;
    assert_true(blitref_is_collection(CSHARP "DEMO_UI.PAK"));
    assert_false(blitref_is_collection(CSHARP "demo_ui.pak+8"));
    assert_ok(blitref_screens_list(CSHARP "demo_ui.pak", NULL, &screens, &err));
    assert_int_equal(screens.count, 4);
    assert_string_equal(screens.items[2].name, "demo_loop");
    assert_string_equal(screens.items[3].path, CSHARP "demo_ui.pak+11");
    blitref_screens_free(&screens);
    assert_ok(blitref_screens_list(
        TEST_DATA "/sylpheed", &(blitref_load_options){.names = CSHARP "demo_ui.names.txt"}, &screens, &err));
    assert_int_equal(screens.count, 8);
    assert_int_equal(screens.problems.count, 0);
    assert_string_equal(screens.items[7].name, "csharp/demo_ui/eng/demo_screen");
    blitref_screens_free(&screens);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_vectors_hold),
        cmocka_unit_test(an_entry_unpacks_to_its_loose_file),
        cmocka_unit_test(every_cut_is_refused_with_its_byte),
        cmocka_unit_test(the_screens_of_an_archive_and_of_a_folder_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
