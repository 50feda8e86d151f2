"""Compare the last seven days of a sales file with the seven before. Usage: sales.py FILE.csv"""

import csv
import sys
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

Sale = dict[str, str]


def week_ending(last: date, sales: list[Sale]) -> list[Sale]:
    return [sale for sale in sales if 0 <= (last - date.fromisoformat(sale["date"])).days < 7]


def revenue(sales: list[Sale]) -> Decimal:
    return sum((int(sale["units"]) * Decimal(sale["unit_price"]) for sale in sales), Decimal())


def comparison(label: str, this_week: list[Sale], week_before: list[Sale]) -> str:
    now, before = revenue(this_week), revenue(week_before)
    change = f"{now / before - 1:+.1%}" if before else "new"
    return f"{label}: {now:,.2f} (week before: {before:,.2f}; change: {change})"


def main(file: Path) -> None:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        sales = list(csv.DictReader(lines))
    if not sales:
        sys.exit(f"{file} has no sales.")
    last = max(date.fromisoformat(sale["date"]) for sale in sales)
    weeks = week_ending(last, sales), week_ending(last - timedelta(days=7), sales)
    print(f"Revenue from {last - timedelta(days=6)} to {last}, computed from {file}")
    print(comparison("Total", *weeks))
    for column in ("region", "product"):
        print(f"\nBy {column}")
        for name in sorted({sale[column] for week in weeks for sale in week}):
            print(comparison(name, *([sale for sale in week if sale[column] == name] for week in weeks)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
