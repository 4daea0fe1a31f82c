"""The seeded study of recordings. docs/study-recordings.md describes it."""
