#include "evidence/claims/notes.h"
#include "support/check.h"

/* What follows the note in memory would close its link, and must not be read. */
TEST(a_note_ends_at_its_size) {
    blitref_error err;
    const char text[] = "- [open] [a](b.md) [l](#L[receipt]2) [settled] [via: disc]\n";
    for (size_t size = strlen("- [open]"); size <= strlen("- [open] [a](b.md) [l](#L[receipt]2"); size++) {
        blitref_ledger *ledger;
        assert_ok(blitref_ledger_parse(&(blitref_note){"a.md", text, size}, 1, NULL, &ledger, &err));
        assert_int_equal(ledger->claim_count, 1);
        assert_int_equal(ledger->claims[0].marks, 1 << BLITREF_CLAIM_OPEN);
        assert_int_equal(ledger->instrument_count, 0);
        blitref_ledger_free(ledger);
    }
}

TEST(notes_in_memory_link_to_one_another) {
    blitref_error err;
    const char first[] = "[settled] [via: probe]", second[] = "[open] by [this](../one/a.md)\n\n[open] apart";
    const blitref_note notes[] = {{"nowhere/one/a.md", first, sizeof first - 1},
                                  {"nowhere/two/b.md", second, sizeof second - 1}};
    blitref_ledger *ledger;
    blitref_stale_claim stale[3];
    assert_ok(blitref_ledger_parse(notes, 2, NULL, &ledger, &err));
    assert_int_equal(ledger->claim_count, 3);
    assert_ok(blitref_ledger_stale(ledger, "probe", stale, &err));
    assert_int_equal(stale[0].staleness, BLITREF_STALE_ALONE);
    assert_int_equal(stale[1].staleness, BLITREF_STALE_BY_LINK);
    assert_int_equal(stale[2].staleness, BLITREF_NOT_STALE);
    blitref_ledger_free(ledger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_note_ends_at_its_size),
        cmocka_unit_test(notes_in_memory_link_to_one_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
