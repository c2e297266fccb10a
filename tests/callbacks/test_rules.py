"""A callback's address, and what each reply means."""

import pytest

from askrelay_core.callbacks import GIVE_UP_MS, Try, back_off_ms, read_address
from askrelay_core.errors import Invalid
from askrelay_push.retry_after import seconds_to_wait


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("http://localhost:8000", "http://localhost:8000"),
        (" HTTPS://Example.COM/\n", "https://example.com"),
        ("https://me:s3cret@x@example.com/", "https://example.com"),
        ("https://example.com/s3cret", "https://example.com/…"),
        ("https://example.com?key=s3cret", "https://example.com/…"),
        ("http://[::1]:80/s3cret", "http://[::1]:80/…"),
        ("http://my_service/s3cret", "http://my_service/…"),
        ("https://bücher.example/s3cret", "https://bücher.example/…"),
    ],
)
def test_an_address_is_kept_whole_and_shown_without_its_secrets(typed, label):
    assert read_address(typed) == (typed.strip(), label)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "must start with http://"),
        ("localhost:8000/s3cret", "must start with http://"),
        ("file:///s3cret", "must start with http://"),
        ("http:///s3cret", "valid host"),
        ("http://a..b/s3cret", "valid host"),
        ("http://[::1/s3cret", "valid host"),
        ("http://me:s3cret/x@example.com", "valid host"),
        ("http://example.com:0/s3cret", "valid host"),
        ("http://example.com:70000/s3cret", "valid host"),
        ("http://a\\@example.com/s3cret", "valid host"),
        ("http://example.com/s3cret two", "a space"),
        ("http://example.com/s3cret\r\nX:y", "invisible"),
        ("http://example.com/\ud800s3cret", "invisible"),
        ("http://example.com/#s3cret", "%23"),
        ("http://example.com/" + "s3cret" * 400, "2,000 characters"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause_and_is_not_quoted(typed, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        read_address(typed)
    assert "s3cret" not in refusal.value.message


@pytest.mark.parametrize("status", [None, 301, 308, 400, 401, 404, 410, 429, 500])
def test_anything_but_a_2xx_is_tried_again_for_three_days(status):
    assert [Try(status).result(waited) for waited in (0, GIVE_UP_MS - 1, GIVE_UP_MS)] == [*["retrying"] * 2, "failed"]
    assert Try(202).result(GIVE_UP_MS) == "delivered"


def test_the_back_off_doubles_up_to_five_minutes():
    assert [back_off_ms(tries) // 1000 for tries in (0, 1, 2, 8, 9, 5000)] == [1, 2, 4, 256, 300, 300]


@pytest.mark.parametrize(
    ("header", "pause_ms"),
    [
        *((text, None) for text in (None, "", "0", "-5", "soon", "Wed, 21 Oct 2015 07:28:00 GMT")),
        ("Fri, 1 Jan 99999999999999999999 00:00:00 GMT", None),
        (" 120", 120_000),
        ("9" * 400, 3_600_000),
        ("Fri, 01 Jan 2999 00:00:00 GMT", 3_600_000),
    ],
)
def test_retry_after_is_heeded_up_to_an_hour(header, pause_ms):
    assert Try(429, retry_after_seconds=seconds_to_wait(header)).pause_ms == pause_ms
