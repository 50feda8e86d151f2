import pytest


@pytest.fixture
def add(read, tmp_path):
    """Gathers one file with `sum`, by default Sales by Region."""

    def add(content: str | bytes, name: str = "sales.csv", **keys):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read({"path": name, "sum": "Sales", "group_by": "Region", **keys})

    return add


@pytest.fixture
def item(add):
    def item(*arguments, **keys):
        gathered = add(*arguments, **keys)
        assert gathered.coverage[0].error is None
        return gathered.items[0]

    return item


@pytest.fixture
def totals(item):
    """The first summed column of the first grouping."""

    def totals(*arguments, **keys):
        labels, sums, *_ = item(*arguments, **keys).tables[0].columns
        return dict(zip(labels.cells, sums.cells, strict=True))

    return totals


@pytest.fixture
def refusal(add):
    def refusal(*arguments, **keys):
        gathered = add(*arguments, **keys)
        assert gathered.items == []
        return gathered.coverage[0].error

    return refusal
