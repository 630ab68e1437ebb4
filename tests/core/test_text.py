"""Turning bytes into text gives just what `bytes.decode` does, told the right encoding."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from puzzlekit.core.text import BOM, decode, read_text

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
texts = st.text(st.characters(codec="utf-8", exclude_characters=f"\0{BOM}"))
many = settings(max_examples=300)


def assert_reads(content, text):
    decoded = decode(content)
    assert decoded.text == text
    assert decoded.encode(text) == content


@many
@given(texts)
@example("é")
@example("Ángel")
@example("😀")
@example("id,محمد,,,\n")
@example("李,1")
@example("Ã©\x1b[0m\x7f")
@example('# coding: latin-1\n<meta charset="cp1252">é')
def test_valid_utf8_is_always_utf8(text):
    assert_reads(text.encode(), text)


@pytest.mark.parametrize("encoding", UNICODE)
@given(texts)
def test_a_bom_names_the_encoding_and_is_saved_again(encoding, text):
    assert_reads((BOM + text).encode(encoding), text)


@pytest.mark.parametrize("encoding", UNICODE)
@given(st.sampled_from(['{"', "{\n", "# ", "seed"]), texts)
def test_json_and_toml_need_no_bom(encoding, opening, rest):
    assert_reads((opening + rest).encode(encoding), opening + rest)


@many
@given(st.sampled_from([b"a", b'"', b"\xc1"]), st.lists(st.integers(1, 255)).map(bytes))
@example(b"\xc1", b"ngel\t")
@example(b"\xe9", b"a")
@example(b"a", b"\x81\x93")
def test_other_bytes_are_windows_1252_or_else_latin_1(first, rest):
    content = first + rest
    for encoding in ("utf-8", "cp1252", "latin-1"):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        assert_reads(content, text)
        return


@given(st.binary())
def test_any_bytes_are_read_and_saved_again_unchanged(content):
    decoded = decode(content)
    assert decoded.encode(decoded.text) == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_large_file_is_read_by_its_very_last_character(encoding):
    text = "a,b\n" * 3_000_000 + "€"
    assert decode(text.encode(encoding)).text == text


def test_a_file_is_read_with_plain_line_endings(tmp_path):
    (tmp_path / "file").write_bytes("a\r\nb\rc\n".encode("utf-16"))
    assert read_text(tmp_path / "file") == "a\nb\nc\n"
