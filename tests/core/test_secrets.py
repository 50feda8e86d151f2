from hypothesis import given, settings
from hypothesis import strategies as st

from briefd.core.secrets import mask, mask_credentials, register, seal, unseal

SECRET = 'core/pass "9f8e"'


def test_a_secret_is_masked_however_it_is_echoed():
    register(SECRET, "CORE_TEST_PASSWORD")
    assert mask(f'{SECRET} core%2Fpass%20%229f8e%22 core/pass \\"9f8e\\"') == "*** *** ***"


def test_a_password_in_an_address_is_masked_without_being_known():
    assert mask("postgresql://me:unheard@host/db") == "postgresql://me:***@host/db"


def test_a_short_value_would_match_ordinary_words_and_is_no_secret():
    register("tide")
    assert mask("The tide") == "The tide"


@settings(derandomize=True)
@given(st.lists(st.sampled_from([SECRET, "[secret:", "CORE_TEST_PASSWORD", "]", "[", " 汉字"])).map("".join))
def test_sealed_text_holds_no_secret_and_comes_back_exactly(text):
    register(SECRET, "CORE_TEST_PASSWORD")
    sealed = seal({text: [text, 1, None]})
    assert "9f8e" not in repr(sealed)
    assert unseal(sealed) == {text: [text, 1, None]}


def test_secrets_that_overlap_are_hidden_as_one():
    register("7Qk2core9Zt4overlap")
    register("corekey=7Q")
    text = "?corekey=7Qk2core9Zt4overlap&a=b"
    assert mask(text) == mask_credentials(text) == "?***&a=b"
    assert "Zt4" not in seal(text) and unseal(seal(text)) == text
