import pytest
from django.utils import timezone

from accounts.models import Account
from tests.factories import AccountFactory

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("any_batch_size")]


def test_every_column_is_stored(run_import):
    result = run_import(
        "accounts",
        "id,name,avatar_url,private,data\n"
        'asha,Asha,https://example.com/a.png,t,"{""n"": 1.50}"\n'
        "bram,,,,\n",
    )

    assert (result.summary, result.error) == (
        "2 added, 0 already present, 0 skipped, 0 refused",
        None,
    )
    stored = Account.objects.order_by("handle")
    assert list(stored.values_list("handle", "name", "avatar_url", "private", "data")) == [
        ("asha", "Asha", "https://example.com/a.png", True, '{"n": 1.50}'),
        ("bram", "", None, False, "{}"),
    ]


def test_ids_stay_text_and_each_account_has_its_own_version(run_import):
    run_import("accounts", "id\n007\n7\n7.0\n")

    assert set(Account.objects.values_list("handle", flat=True)) == {"007", "7", "7.0"}
    assert len(set(Account.objects.values_list("version"))) == 3


def test_an_existing_account_is_left_as_it_is(run_import):
    run_import("accounts", "id,name\nasha,First\n")

    result = run_import("accounts", "id,name\nasha,Second\nbram,First\nbram,Second\n")

    assert result.summary == "1 added, 2 already present, 0 skipped, 0 refused"
    assert set(Account.objects.values_list("name", flat=True)) == {"First"}


def test_running_again_uses_up_no_account_numbers(run_import):
    run_import("accounts", "id\nasha\n")
    run_import("accounts", "id\nasha\nbram\n")

    assert Account.objects.get(handle="bram").pk == Account.objects.get(handle="asha").pk + 1


def test_an_erased_account_is_not_brought_back(run_import):
    AccountFactory(handle="gone", erased_at=timezone.now())

    result = run_import("accounts", "id,name\ngone,Back\n")

    assert result.refusals == ["line 2: Account 'gone' was erased."]
    assert Account.objects.get().name == ""


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a b,,,,", "`id` must be"),
        ("1.23457E+18,,,,", "spreadsheet has rounded"),
        (f"a,{'x' * 201},,,", "`name` has 201 characters"),
        ("a,x\0y,,,", "NUL"),
        ("a,,javascript:run(),,", "`avatar_url` must be an http"),
        ("a,,,maybe,", "neither true nor false"),
        ("a,,,,[1]", "`data` must be a JSON object"),
        ("a,,,,{oops", "`data`: This is not valid JSON"),
    ],
)
def test_a_bad_row_is_refused_and_the_rest_are_kept(run_import, row, cause):
    result = run_import("accounts", f"id,name,avatar_url,private,data\nasha\n{row}\nbram\n")

    [refusal] = result.refusals
    assert refusal.startswith("line 3: ")
    assert cause in refusal
    assert result.error
    assert Account.objects.count() == 2


def test_a_private_row_for_a_public_account_is_refused(run_import):
    run_import("follows", "a b\n")

    result = run_import("accounts", "id,private\na,t\nb,f\nc,f\nc,t\nd,t\nd,t\nd,f\n")

    assert result.summary == "2 added, 3 already present, 0 skipped, 2 refused"
    assert [refusal[:19] for refusal in result.refusals] == [
        "line 2: Account 'a'",
        "line 5: Account 'c'",
    ]
    assert "PUT /v1/accounts/{id}" in result.refusals[0]
    assert Account.objects.get(private=True).handle == "d"
