import pytest

from briefd.core.disk import write_whole
from briefd.core.errors import StorageError


def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path):
    file, link = tmp_path / "real.toml", tmp_path / "link.toml"
    file.touch(mode=0o600)
    link.symlink_to(file)

    write_whole(link, b"new")

    assert (file.read_bytes(), file.stat().st_mode & 0o777, link.is_symlink()) == (b"new", 0o600, True)


def test_a_write_that_fails_names_the_place_and_leaves_nothing(tmp_path):
    (tmp_path / "folder").mkdir()

    with pytest.raises(StorageError, match=r"Cannot use .*folder"):
        write_whole(tmp_path / "folder", b"new")

    assert [each.name for each in tmp_path.rglob("*")] == ["folder"]
