"""One table of every row of this run, the worst ratio first."""

from dataclasses import replace

from .table import print_rows, rows_of_run


def main() -> None:
    rows = [replace(row, job=f"{title}: {row.job}") for title, row in rows_of_run()]
    if rows:
        print_rows("All rows, the worst first", sorted(rows, key=lambda row: row.ratio))


if __name__ == "__main__":
    main()
