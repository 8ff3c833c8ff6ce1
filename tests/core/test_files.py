import errno
import os

import pytest

from app.core.files import write_whole


def test_a_failure_names_the_file_and_leaves_it_as_it_was(tmp_path, monkeypatch):
    path = tmp_path / "trace.csv"
    write_whole(path, b"earlier")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*trace\.csv"):
        write_whole(path, b"later")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"earlier"


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_a_pipe_and_a_link_to_it_are_written_through(tmp_path):
    pipe, link = tmp_path / "pipe", tmp_path / "link"
    os.mkfifo(pipe)
    link.symlink_to(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as reader:
        write_whole(pipe, b"one ")
        write_whole(link, b"two")
        assert reader.read(99) == b"one two"
    assert pipe.is_fifo() and link.is_symlink()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_linked_file_is_replaced_whole_and_the_link_stays(tmp_path):
    path, link = tmp_path / "trace.csv", tmp_path / "link"
    path.write_bytes(b"earlier")
    link.symlink_to(path)
    with path.open("rb") as earlier:
        write_whole(link, b"later")
        assert earlier.read() == b"earlier"
    assert link.is_symlink() and path.read_bytes() == b"later"
